"""Links that lead somewhere for their author, and nowhere or elsewhere for another reader."""

from collections.abc import Iterator

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.names import PUBLIC, NotePath, Seat
from teaparty_site.graph.links import Links
from teaparty_site.notes.document import Ref
from teaparty_site.view import Note


def audience_findings(views: WorkspaceViews) -> Iterator[Finding]:
    # note, line, what was typed, where it leads in the whole, and where for these seats
    seats: dict[tuple[str, int, str, str, str | None], list[Seat]] = {}
    for seat in views.seats:
        links = views.seen_by(seat)
        for note, ref, line, meant, reached in _differences(views, links):
            key = note.path, line, ref.target, meant, reached
            if seat not in seats.setdefault(key, []):
                seats[key].append(seat)
        if links.resolver is not views.whole.resolver:
            links.forget()  # or every seat's table of names would stay in memory
    for (path, line, typed, meant, reached), who in seats.items():
        names = ", ".join(who)
        if reached:
            message = f"{quoted(typed)} means {meant}, but leads to {reached} for {names}"
            yield Finding(
                path,
                line,
                "link-moves",
                message,
                "add a folder to the link",
                about=f"{typed}|{names}",
            )
        else:
            yield Finding(
                path,
                line,
                "names-hidden-note",
                f"this names {meant}, which {names} may not read",
                "move it into a `> [!private]` callout, share its target, or remove it",
                level="error" if PUBLIC in who else None,
                about=f"{typed}|{names}",
            )


def _differences(
    views: WorkspaceViews, links: Links
) -> Iterator[tuple[Note, Ref, int, str, str | None]]:
    whole, notes = views.whole, links.view.notes
    everything = whole.view.notes
    # Hiding other files never moves a link whose own target is a note that stays as it is.
    safe = {None, *(path for path, note in notes.items() if note.source is everything[path].source)}
    for path, note in notes.items():
        if path in safe and safe.issuperset(whole.targets(everything[path])):
            continue
        for ref, line, _ in note.placed_refs():
            if not (meant := whole.find(path, ref)) or meant.path in safe:
                continue
            reached = (found := links.find(path, ref)) and found.path
            if meant.path != reached:
                yield note, ref, line, meant.path, reached
            elif ref.anchor and (seen := notes.get(NotePath(meant.path))):
                anchor = views.parts.anchor
                if anchor(everything[seen.path], ref.anchor) and not anchor(seen, ref.anchor):
                    yield note, ref, line, f"a private passage of {meant.path}", None

"""Links that lead somewhere for their author, and nowhere or elsewhere for another reader."""

from collections.abc import Iterator

from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.names import PUBLIC, NotePath, Seat
from teaparty_site.checks.survey import Survey
from teaparty_site.graph.links import Links
from teaparty_site.markup.document import Ref
from teaparty_site.view import Note

_LARGE = 5_000  # notes, past which keeping every seat's links costs more than finding them again


def audience_findings(survey: Survey) -> Iterator[Finding]:
    # note, line, what was typed, where it leads in the whole, and where for these seats
    seats: dict[tuple[str, int, str, str, str | None], list[Seat]] = {}
    for seat in survey.seats:
        links = survey.seen_by(seat)
        for note, ref, meant, reached in _differences(survey, links):
            key = note.path, note.source.line_in_file(ref.line), ref.target, meant, reached
            if seat not in seats.setdefault(key, []):
                seats[key].append(seat)
        if links.resolver is not survey.whole.resolver and len(links.view.notes) > _LARGE:
            links.resolver.forget()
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


def _differences(survey: Survey, links: Links) -> Iterator[tuple[Note, Ref, str, str | None]]:
    whole, notes = survey.whole, links.view.notes
    everything = whole.view.notes
    for note in notes.values():
        refs = note.document.refs
        if everything[note.path] is note:
            if links.resolver is whole.resolver and not any(ref.anchor for ref in refs):
                continue
            meant = whole.targets(note)
        else:
            found = (whole.find(note.path, ref) for ref in refs)
            meant = tuple(target.path if target else None for target in found)
        for ref, wanted, reached in zip(refs, meant, links.targets(note), strict=True):
            if not wanted:
                continue
            if wanted != reached:
                yield note, ref, wanted, reached
            elif ref.anchor and (seen := notes.get(NotePath(wanted))):
                full = everything[seen.path]
                anchor = survey.parts.anchor
                if seen is not full and anchor(full, ref.anchor) and not anchor(seen, ref.anchor):
                    yield note, ref, f"a private passage of {wanted}", None

"""Links that lead nowhere, or to more than one place, in the whole workspace."""

from collections.abc import Container, Iterator
from functools import cached_property

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.lookup import Lookup
from teaparty_site.base.names import NotePath, ending_of, folder_of, is_html, stem_of
from teaparty_site.checks.suggestions import Suggestions
from teaparty_site.graph.embeds import Expansion
from teaparty_site.notes.document import Document, Ref
from teaparty_site.view import Note


def link_findings(views: WorkspaceViews, only: Container[str] | None = None) -> Iterator[Finding]:
    checker = _Checker(views)
    for note in views.whole.view.notes.values():
        if only is not None and note.path not in only:
            continue
        for ref, line, in_property in note.placed_refs():
            if ref.kind != "tag" and (problem := checker.problem(note, ref)):
                code, message, remedy = problem
                if in_property and code not in ("ambiguous-link", "unlisted-page"):
                    code = "broken-property-link"
                about = f"{ref.target}#{ref.anchor}"
                yield Finding(note.path, line, code, message, remedy, about=about)
        yield from checker.embed_limits(note)


class _Checker:
    def __init__(self, views: WorkspaceViews) -> None:
        self._views, self._links = views, views.whole
        self._notes = views.whole.view.notes
        self._headings: dict[Note, Suggestions] = {}

    def problem(self, note: Note, ref: Ref) -> tuple[str, str, str] | None:
        found = self._links.find(note.path, ref)
        if found is None:
            return self._missing(note, ref)
        if found.ties:
            message = f"{quoted(ref.target)} could be {' or '.join((found.path, *found.ties))}"
            return "ambiguous-link", message, f"add a folder, as in `[[{found.path}]]`"
        target = self._notes.get(NotePath(found.path))
        # What follows a base's `#` is a view, and a hand-made page's script may read its own.
        if ending_of(found.path) == "base" or is_html(found.path):
            return None
        if target and ref.anchor and not self._views.parts.anchor(target, ref.anchor):
            return self._no_anchor(target, ref)
        return None

    def embed_limits(self, note: Note) -> Iterator[Finding]:
        embed = next((ref for ref in note.document.refs if ref.kind == "embed"), None)
        if embed:
            expansion = Expansion(note.path)
            self._expand(note, note.document, expansion)
            if expansion.exceeded:
                line = note.source.line_in_file(embed.line)
                message = f"{expansion.exceeded}; the rest are shown as links"
                yield Finding(note.path, line, "over-limit", message, "link instead of embedding")

    def _expand(self, note: Note, document: Document, expansion: Expansion) -> None:
        for ref in document.refs:
            found = self._links.find(note.path, ref) if ref.kind == "embed" else None
            if (
                found
                and not expansion.exceeded
                and (target := self._notes.get(NotePath(found.path)))
            ):
                anchor = self._views.parts.anchor(target, ref.anchor) if ref.anchor else None
                if anchor or not ref.anchor:
                    part = self._views.parts.document(target, anchor)
                    if expansion.enter((target.path, anchor.id if anchor else ""), part):
                        self._expand(target, part, expansion)
                        expansion.open.pop()

    def _missing(self, note: Note, ref: Ref) -> tuple[str, str, str] | None:
        # A script or a spreadsheet exists, though no site holds it.
        if other := self._other_files.find(ref.target, folder_of(note.path)):
            if is_html(other.path):
                remedy = f"add `pages: [{other.path}]` to site.yml, or its folder if it has assets"
                return "unlisted-page", f"{quoted(other.path, 120)} is not published", remedy
            return None
        near = self._names.nearest(stem_of(ref.target))
        remedy = f"did you mean `{near}`?" if near else "create it, or remove the link"
        if elsewhere := self._links.lookup.every(stem_of(ref.target)):
            remedy = f"did you mean `{elsewhere[0]}`?"
        return "broken-link", f"no note or file is called {quoted(ref.target, 120)}", remedy

    def _no_anchor(self, target: Note, ref: Ref) -> tuple[str, str, str]:
        document = target.document
        if target not in self._headings:
            names = []  # where a callout is private, a suggestion might repeat it
            if not self._views.workspace.notes[target.path].passages:
                names = [document.plain(heading.text) for heading in document.headings]
                names += [f"^{block}" for block in document.blocks]
            self._headings[target] = Suggestions(names)
        near = self._headings[target].nearest(ref.anchor)
        kind = "block" if ref.anchor.startswith("^") else "heading"
        remedy = f"did you mean {quoted(near)}?" if near else "link to the whole note instead"
        return "broken-anchor", f"{target.path} has no {kind} {quoted(ref.anchor)}", remedy

    @cached_property
    def _other_files(self) -> Lookup:
        others = self._views.workspace.files.keys() - self._notes.keys()
        return Lookup(others, {})

    @cached_property
    def _names(self) -> Suggestions:
        aliases = (alias for note in self._notes.values() for alias in note.shown.aliases)
        return Suggestions([*map(stem_of, self._views.workspace.files), *aliases])

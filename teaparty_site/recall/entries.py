"""A view's notes and facts as entries: all that the index knows of each."""

import marshal
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from teaparty_site.base.names import digest, fold, nfc, stem_of
from teaparty_site.notes.document import SECTION_MARK
from teaparty_site.notes.properties import value_text
from teaparty_site.recall.hits import Kind
from teaparty_site.view import Fact, Note, View

if TYPE_CHECKING:
    from teaparty_site.graph.links import Links

FACTS_PATH = "vault/facts.jsonl"
FIELDS = ("names", "text")


class Section(NamedTuple):
    heading: str  # "" for what comes before the first heading
    line: int  # in the note's file; 0 for a fact, whose row number no output may depend on
    text: str  # begins with the heading


class IndexEntry(NamedTuple):
    """Complete in itself, so that a segment can be rewritten without parsing its notes."""

    kind: Kind
    path: str
    id: str
    stamp: str  # a digest of everything that the entry was made from
    title: str
    names: str  # title, aliases and file name, or a fact's subject
    about: str  # description and the properties that the seat sees
    tags: tuple[str, ...]
    date: str
    projects: tuple[str, ...]  # folded; what `project:` finds it by
    superseded_by: tuple[str, ...]
    sections: tuple[Section, ...]

    @property
    def body(self) -> str:
        return "\n".join(section.text for section in self.sections)

    @property
    def fields(self) -> tuple[str, str]:
        """The text of each of `FIELDS`."""
        return self.names, "\n".join((self.body, self.about, *self.tags))


class _LinksOnDemand:
    def __init__(self, view: View) -> None:
        self._view = view
        self._links: Links | None = None

    def __call__(self) -> "Links":
        from teaparty_site.graph.links import Links

        self._links = self._links or Links(self._view)
        return self._links


def entries_of(view: View) -> dict[str, Callable[[], IndexEntry]]:
    """A function to make each entry, by stamp. No note is parsed until its entry is made."""
    links = _LinksOnDemand(view)
    # Under `redact`, the words of a link depend on whether it resolves.
    targets = _targets_stamp(view) if view.settings.dialect.redact else ""
    makers: dict[str, Callable[[], IndexEntry]] = {}
    for note in view.notes.values():
        projects = _projects(view, note.path)
        stamp = _stamp(note, projects, targets)
        makers[stamp] = partial(_note_entry, note, stamp, projects, links)
    for fact in view.facts.values():
        projects = projects_of(view, fact)
        stamp = digest(marshal.dumps((*fact, projects), 2))
        makers[stamp] = partial(_fact_entry, fact, stamp, projects)
    return makers


def _stamp(note: Note, projects: tuple[str, ...], targets: str) -> str:
    """A digest of all that the note's entry is made from, kept since every seat asks for it."""
    kept = note.memo.get("recall")
    if kept is None or kept[0] != (projects, targets):
        has_links = "[" in note.source.text or "<" in note.source.text or note.property_refs
        values = [(found.key, value_text(found.value, repr)) for found in note.other_properties]
        context = (targets if has_links else ""), values
        made_from = (note.path, *note.shown, *note.dialect, *note.source, projects, context)
        # Quicker than `repr`. Version 2, as later ones can give equal values different bytes.
        kept = note.memo["recall"] = (projects, targets), digest(marshal.dumps(made_from, 2))
    return str(kept[1])


def projects_of(view: View, item: Note | Fact) -> tuple[str, ...]:
    """What `project:` finds a note or a fact by."""
    if isinstance(item, Note):
        return _projects(view, item.path)
    return *_projects(view, item.source or ""), fold(item.subject)


def _projects(view: View, path: str) -> tuple[str, ...]:
    """The projects that hold a note: by a protocol that the seat reads, or by its path alone."""
    names = [p.id for p in view.projects if path.startswith(p.folder.rstrip("/") + "/")]
    top, *rest = path.split("/", 2)
    if len(rest) == 2 and top.lower() == "projects":
        names.append(rest[0])
    return tuple(dict.fromkeys(map(fold, names)))


def _targets_stamp(view: View) -> str:
    """A digest of all that decides whether a link finds a target."""
    notes = [(path, note.shown.title, note.shown.aliases) for path, note in view.notes.items()]
    files = [(path, file.scope) for path, file in view.attachments.items()]
    return digest(repr((notes, files, list(view.scopes.items()), view.projects)))


def _note_entry(
    note: Note, stamp: str, projects: tuple[str, ...], links: Callable[[], "Links"]
) -> IndexEntry:
    shown = note.shown
    names = dict.fromkeys((note.title, *shown.aliases, stem_of(note.path)))
    about = (shown.description, *links().property_texts(note))
    return IndexEntry(
        kind="note",
        path=note.path,
        id="",
        stamp=stamp,
        title=note.title,
        names="\n".join(names),
        about="\n".join(filter(None, about)),
        tags=note.tags,
        date=note.date,
        projects=projects,
        superseded_by=(),
        sections=tuple(_sections(note, partial(links().plain, note))),
    )


def _sections(note: Note, plain: Callable[[str], str]) -> Iterator[Section]:
    headings = note.document.headings
    for number, part in enumerate(note.document.text.split(SECTION_MARK)):
        if not (text := nfc(plain(part)).strip()):
            continue
        if 0 < number <= len(headings):
            heading = headings[number - 1]
            yield Section(plain(heading.text), note.source.line_in_file(heading.line), text)
        else:
            yield Section("", note.source.line_in_file(1), text)


def _fact_entry(fact: Fact, stamp: str, projects: tuple[str, ...]) -> IndexEntry:
    return IndexEntry(
        kind="fact",
        path=fact.source or FACTS_PATH,
        id=fact.id,
        stamp=stamp,
        title=fact.subject or fact.id,
        names=fact.subject,
        about="",
        tags=fact.tags,
        date=fact.date,
        projects=projects,
        superseded_by=fact.superseded_by,
        sections=(Section("", 0, nfc(fact.text)),),
    )

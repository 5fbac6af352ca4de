"""What one seat may read, and nothing else.

Graph, recall and site are functions of a `View`. It has no way back to its workspace.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from teaparty_site.base.names import PUBLIC, NotePath, Seat, fold, stem_of
from teaparty_site.notes.document import Dialect, Document, Ref, Source
from teaparty_site.notes.properties import DATING_KEYS, NAMING_KEYS, Property, refs_in

if TYPE_CHECKING:
    from teaparty_site.notes.canvas import Canvas
    from teaparty_site.notes.outline import Block
    from teaparty_site.notes.tree import Tree


def interface_language(tag: str) -> str:
    """The language of the controls round a text in this language."""
    return "zh" if tag.partition("-")[0] == "zh" else "en"


class Shown(NamedTuple):
    """The part of a header that a reader of the note may see."""

    title: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    description: str = ""
    created: str = ""  # "2026-05-18"
    updated: str = ""
    fields: tuple[tuple[str, tuple[str, ...]], ...] = ()  # what a protocol's board draws
    css_classes: tuple[str, ...] = ()
    lang: str = ""  # a language tag, such as "zh-CN"
    translation_of: str = ""  # a link's target as typed. It may name a hidden note: never show it
    permalink: str = ""
    redirect_from: tuple[str, ...] = ()

    def values(self, key: str) -> tuple[str, ...] | None:
        """A field's items, or its one text. None if the header lacks the key."""
        return next((values for name, values in self.fields if name == key), None)

    def field(self, key: str) -> str:
        return ", ".join(self.values(key) or ())


@dataclass(frozen=True, eq=False)
class Note:
    """A note as it reads with its hidden passages cut. Seats that read it alike share it."""

    path: NotePath
    shown: Shown
    source: Source
    dialect: Dialect
    properties: tuple[Property, ...] = ()  # those that its reader sees
    canvas: "Canvas | None" = None

    def __getstate__(self) -> dict[str, Any]:
        """A spawned worker is sent the document, and works out the bulkier parts for itself."""
        return {k: v for k, v in vars(self).items() if k not in ("tree", "outline", "memo")}

    @property
    def refs(self) -> tuple[Ref, ...]:
        """The refs of its text, and after them those of its properties."""
        return self.document.refs + self.property_refs

    @cached_property
    def property_refs(self) -> tuple[Ref, ...]:
        """Each has its property's key as its `relation`, and its line in the file as its `line`."""
        return tuple(
            ref._replace(relation=found.key, line=found.line)
            for found in self.properties
            for ref in refs_in(found.value)
        )

    def placed_refs(self) -> Iterator[tuple[Ref, int, bool]]:
        """Each of `refs` with its line in the file, and whether it stands in a property."""
        yield from ((ref, self.source.line_in_file(ref.line), False) for ref in self.document.refs)
        yield from ((ref, ref.line, True) for ref in self.property_refs)

    @property
    def other_properties(self) -> list[Property]:
        """The properties that `shown` does not give in full: all but its names and dates."""
        dates = self.shown.created, self.shown.updated
        return [
            found
            for found in self.properties
            if found.key not in NAMING_KEYS
            and not (found.key in DATING_KEYS and str(found.value) in dates)
        ]

    @cached_property
    def document(self) -> Document:
        """Parsed on first use, so that a command pays only for the notes it looks into."""
        from teaparty_site.notes.render import document_of

        return document_of(self.source.text, self.dialect)

    @cached_property
    def tree(self) -> "Tree":
        """A tree is many times the size of its text, so `document` does not keep its own."""
        from teaparty_site.notes.parse import parse

        return parse(self.source.text)

    @cached_property
    def outline(self) -> "list[Block]":
        from teaparty_site.notes.outline import blocks_of

        return list(blocks_of(self.tree, self.document, self.dialect.redact))

    @cached_property
    def title(self) -> str:
        return self.shown.title or self.document.title or stem_of(self.path)

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """The header's tags and then the text's, each once."""
        first: dict[str, str] = {}
        for tag in (*self.shown.tags, *self.document.tags):
            first.setdefault(fold(tag), tag)
        return tuple(first.values())

    @cached_property
    def relations(self) -> tuple[tuple[int, str], ...]:
        """The place and type of each ref that states a relation."""
        return tuple((i, ref.relation) for i, ref in enumerate(self.document.refs) if ref.relation)

    @cached_property
    def memo(self) -> dict[object, Any]:
        """For what depends on this note alone, and so is the same for all who read it alike."""
        return {}

    @property
    def date(self) -> str:
        return self.shown.updated or self.shown.created


class Scope(NamedTuple):
    """The files that one folder's access statement governs.

    A note may bring such a file to a reader who cannot read the file's folder, but only if the
    note has that scope itself. So a note in one project cannot publish another project's files.
    """

    folder: str | None  # None: the files that no folder's statement governs


@dataclass(frozen=True)
class Attachment:
    """A file that may reach the site, if a readable passage uses it."""

    path: str
    scope: Scope | None  # None: the seat reads its folder, so any note may use it
    open: Callable[[], BinaryIO] = field(compare=False)


class Fact(NamedTuple):
    id: str  # its own, else made from its content; unique in the view
    text: str
    subject: str = ""
    date: str = ""
    tags: tuple[str, ...] = ()
    source: NotePath | None = None  # a note of the view
    supersedes: tuple[str, ...] = ()  # ids of facts of the view
    superseded_by: tuple[str, ...] = ()


class End(NamedTuple):
    kind: str  # "note", "fact" or "subject"
    name: str  # a note's path, a fact's id, or a subject as the view spells it


class Relation(NamedTuple):
    """A row of `links.jsonl` whose two ends are in the view."""

    start: End
    end: End
    type: str


class Project(NamedTuple):
    """A project whose protocol the seat reads. Declared paths may name hidden or missing files."""

    id: str
    folder: str
    protocol: NotePath
    source_idea: str = ""
    required: tuple[str, ...] = ()  # as workspace paths, in declared order
    related: tuple[str, ...] = ()


class Gate(NamedTuple):
    """Who is let into a published site."""

    kind: str  # "access" or "password"
    team: str = ""
    audiences: tuple[str, ...] = ()
    emails: tuple[str, ...] = ()
    service_tokens: tuple[str, ...] = ()


@dataclass(frozen=True)
class Theme:
    options: Mapping[str, object] = field(default_factory=dict)  # for MkDocs' `theme:`
    css: tuple[str, ...] = ()  # names among `files`
    files: Mapping[str, bytes] = field(default_factory=dict)  # assets and template overrides


class Redirect(NamedTuple):
    """An entry of `redirects:` in `site.yml`."""

    address: str
    target: str  # a note's path, or a web address


class Hosting(NamedTuple):
    """What a site holds for the sake of its host, and of links to where it stood before."""

    old_addresses: str = ""  # the tool whose addresses redirect
    redirects: tuple[Redirect, ...] = ()
    root_files: tuple[tuple[str, bytes], ...] = ()  # each with its path in the site
    disk_ignores_case: bool = False


class SampleVerdict(NamedTuple):
    """Who reads a note of the guide's fictional workspace."""

    path: str
    readers: tuple[str, ...]
    because: tuple[tuple[str, str, str], ...]  # each rule's kind, file and words


@dataclass(frozen=True)
class Settings:
    """What `site.yml` says of this seat's site."""

    name: str = "TeaParty"
    language: str = "en"
    today: str = "1970-01-01"  # only a query may depend on it
    seat_title: str = ""
    is_plain_vault: bool = False  # its one seat has no name of its own, so no page speaks of seats
    home: str = ""
    dashboard: bool = True  # whether counts and panels stand around the home note
    badge: bool = True  # whether each page's header names the seat
    url: str = ""
    dialect: Dialect = field(default_factory=Dialect)
    gate: Gate | None = None
    protocol_pages: bool = False
    recall_model: str = ""  # the name or folder of the model for meaning; "" if that is off
    sample: tuple[SampleVerdict, ...] = ()
    hosting: Hosting = field(default_factory=Hosting)
    theme: Theme = field(default_factory=Theme)
    order: tuple[str, ...] = ()  # paths as typed, which may name what the seat does not read


@dataclass(frozen=True, eq=False)
class View:
    """Every mapping and tuple here is in an order that depends on its content alone."""

    seat: Seat
    settings: Settings
    notes: Mapping[NotePath, Note]
    attachments: Mapping[str, Attachment] = field(default_factory=dict)
    scopes: Mapping[NotePath, tuple[Scope, ...]] = field(default_factory=dict)
    facts: Mapping[str, Fact] = field(default_factory=dict)
    relations: tuple[Relation, ...] = ()
    projects: tuple[Project, ...] = ()
    # Of the notes that the seat owns. Those of a base or canvas are not told.
    readers: Mapping[NotePath, tuple[Seat, ...]] = field(default_factory=dict)
    # Hand-made pages and their assets. Each page also stands in `notes`, as its text.
    page_files: Mapping[str, Attachment] = field(default_factory=dict)

    @property
    def is_public(self) -> bool:
        return self.seat == PUBLIC

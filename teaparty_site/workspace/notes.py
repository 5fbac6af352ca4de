"""A note's file, read: its statement, what of its header is shown, and its hidden passages."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from teaparty_site.base import limits
from teaparty_site.base.data import Table, Value, as_list, as_text
from teaparty_site.base.dates import is_ambiguous, read_date
from teaparty_site.base.decoding import decode
from teaparty_site.base.findings import Problem, quoted
from teaparty_site.base.names import NotePath, fold, nfc
from teaparty_site.notes.access_keys import PROJECT_RIGHTS, RIGHTS
from teaparty_site.notes.bounds import excess
from teaparty_site.notes.comments import cut_comments
from teaparty_site.notes.document import Dialect, Source
from teaparty_site.notes.encoding import encoding_problems
from teaparty_site.notes.excalidraw import as_drawing, is_excalidraw, without_data
from teaparty_site.notes.header import cut_misplaced_header, split_header
from teaparty_site.notes.inline import plain_words, uncommented
from teaparty_site.notes.private import Passage, cut_passages, find_passages
from teaparty_site.notes.properties import CREATED, STYLING_KEYS, UPDATED, Property
from teaparty_site.notes.stray_keys import key_outside_header
from teaparty_site.registry import header_keys
from teaparty_site.view import Note, Shown, interface_language
from teaparty_site.workspace.address_keys import read_former_addresses, read_permalink
from teaparty_site.workspace.languages import read_language, read_original
from teaparty_site.workspace.properties import is_listed, read_properties, without_keys
from teaparty_site.workspace.statement import Statement, access_entries, statement_of

if TYPE_CHECKING:
    from teaparty_site.notes.canvas_text import CanvasTexts

_PROJECT_POLICY = ("project", "owner", "owner_seats", "context")
_DATED_NAME = re.compile(r"(?:^|/)(\d{4}-\d\d-\d\d)[^/]*$")


@dataclass(eq=False)
class NoteFile:
    path: NotePath
    statement: Statement | None = None
    shown: Shown = field(default_factory=Shown)
    source: Source = field(default_factory=lambda: Source(""))  # comments cut, callouts whole
    passages: tuple[Passage, ...] = ()
    problems: tuple[Problem, ...] = ()
    readable: bool = True  # False when the file could not be read at all
    properties: tuple[Property, ...] = ()  # all but those under `hide_properties:`
    released: tuple[Property, ...] = ()  # what every reader of the note sees of them
    canvas: "CanvasTexts | None" = None
    _variants: dict[object, Note] = field(default_factory=dict)

    def without(
        self, hidden: tuple[Passage, ...], dialect: Dialect, seen: Collection[str] = ()
    ) -> Note:
        """The note for a reader from whom these passages are hidden, and who sees these keys."""
        extra = tuple(p.key for p in self.unreleased if is_listed(p.key, seen)) if seen else ()
        if self.shown.lang:
            dialect = dialect._replace(language=interface_language(self.shown.lang))
        key = hidden, dialect, extra
        if key not in self._variants and self.canvas:
            canvas, source = self.canvas.without(hidden)
            self._variants[key] = Note(self.path, self.shown, source, dialect, canvas=canvas)
        elif key not in self._variants:
            source = cut_passages(self.source, hidden) if hidden else self.source
            properties = self._seen(set(extra)) if extra else self.released
            self._variants[key] = Note(self.path, self.shown, source, dialect, properties)
        return self._variants[key]

    @cached_property
    def unreleased(self) -> tuple[Property, ...]:
        """The properties that a seat sees only if it is given their keys."""
        return tuple(found for found in self.properties if found not in self.released)

    def _seen(self, extra: Collection[str]) -> tuple[Property, ...]:
        released = {found.key: found for found in self.released}
        seen = (p if p.key in extra else released.get(p.key) for p in self.properties)
        return tuple(filter(None, seen))


def is_protocol(path: str) -> bool:
    return fold(path[-22:]) == "/.teaparty/protocol.md"


def read_note(
    path: NotePath, data: bytes, hidden_keys: tuple[str, ...], redact: bool, publish_key: str = ""
) -> NoteFile:
    decoded = decode(data)
    header, body, problems = split_header(decoded.text)
    if publish_key and publish_key in decoded.text.lower():
        problems = _stray_publish_key(decoded.text, publish_key, problems)
    problems += encoding_problems(data, decoded)
    if is_drawing := is_excalidraw(path, header):
        body = without_data(body)
    if too_much := excess(body):
        return NoteFile(path, problems=(too_much,), readable=False)
    body, comment_problems = cut_comments(body)
    if body.lines and (too_much := excess(body)):  # a cut joins what stood apart
        return NoteFile(path, problems=(too_much,), readable=False)
    body, header_problems = cut_misplaced_header(body, after_header=body.first_line > 1)
    if any(problem.code == "unclear-access" for problem in problems):
        header_problems = []  # an unclosed header would be reported again, as a second one
    if is_drawing:
        body = as_drawing(body)
    passages, passage_problems = find_passages(body)
    unhidden = without_keys(header, hidden_keys)
    fields = _fields(header, header_keys(fold(path)), redact)  # protocols cannot work without them
    shown = _shown(path, unhidden, redact, problems)._replace(fields=fields)
    access = access_entries(header, publish_key)
    statement = statement_of(access, PROJECT_RIGHTS if is_protocol(path) else RIGHTS, publish_key)
    if is_protocol(path):  # its policy is no property either, and may name hidden files
        access += [entry for entry in header if entry.key.partition(".")[0] in _PROJECT_POLICY]
    properties, released = read_properties(unhidden, access, shown, redact)
    return NoteFile(
        path=path,
        statement=statement,
        shown=shown,
        source=body,
        passages=passages,
        problems=(*problems, *comment_problems, *header_problems, *passage_problems),
        properties=properties,
        released=released,
    )


def _stray_publish_key(text: str, publish_key: str, problems: list[Problem]) -> list[Problem]:
    """The doubts that `publish: false` would raise in this key's place; else `problems`."""
    key = rf"(?i)(?<![\w-]){re.escape(publish_key)}(?=\W*(?:false|no)\b)"
    respelt, count = re.subn(key, "publish", text)
    _, body, found = split_header(respelt)
    if count and not excess(body):
        found += key_outside_header(cut_comments(body)[0])
    return [problem for problem in found if problem.code == "unclear-access"][:1] or problems


def _without_comments(value: Value) -> Value:
    """Before a list is split, since a comment may hold commas and spaces, and so span items."""
    if not isinstance(value, list):
        return uncommented(as_text(value))
    return [*uncommented("\0".join(map(as_text, value))).split("\0")]


def read_tags(value: Value) -> tuple[str, ...]:
    value = _without_comments(value)
    items = value if isinstance(value, list) else [value]
    names = [name for item in items for name in as_list(item)]
    if not isinstance(value, list) and len(names) == 1:
        names = names[0].split()  # `tags: tea ops`
    tags = (re.sub(r"\s+", "-", nfc(name).strip("#/[] ")) for name in names)
    return tuple(
        dict.fromkeys(re.sub("/+", "/", tag)[: limits.TAG_CHARACTERS] for tag in tags if tag)
    )


def date_in(table: Table, keys: tuple[str, ...], code: str, problems: list[Problem]) -> str:
    for key in keys:
        if entry := table.find(key):
            typed = as_text(entry.value)
            if date := read_date(typed):
                return date
            if is_ambiguous(typed):
                message = f"the date {quoted(typed)} reads two ways, and is left out"
                problems.append(Problem(entry.line, code, message, "write it as YYYY-MM-DD"))
    return ""


def _shown(path: str, header: Table, redact: bool, problems: list[Problem]) -> Shown:
    dated = _DATED_NAME.search(path)
    aliases = as_list(_without_comments(header.get("aliases", "alias")))
    return Shown(
        title=" ".join(plain_words(header.text("title"), redact).split()),
        aliases=tuple(filter(None, (nfc(plain_words(alias, redact)) for alias in aliases))),
        tags=read_tags(header.get("tags", "tag")),
        description=plain_words(header.text("description"), redact),
        created=date_in(header, CREATED, "bad-header", problems)
        or (read_date(dated[1]) if dated else ""),
        updated=date_in(header, UPDATED, "bad-header", problems),
        permalink=read_permalink(header),
        redirect_from=read_former_addresses(header),
        css_classes=_css_classes(header),
        lang=read_language(header, problems),
        translation_of=read_original(header),
    )


def _css_classes(header: Table) -> tuple[str, ...]:
    """The theme's own classes are left out: with one, a note could cover the page."""
    typed = " ".join(as_list(_without_comments(header.get(*STYLING_KEYS))))
    names = typed.replace(",", " ").split()
    return tuple(name for name in names if re.fullmatch(r"(?!tp-|md-)[\w-]+", name))


def _fields(
    header: Table, keys: tuple[str, ...], redact: bool
) -> tuple[tuple[str, tuple[str, ...]], ...]:
    fields: dict[str, tuple[str, ...]] = {}
    for entry in header if keys else ():
        if (key := entry.key.replace("-", "_").replace(" ", "_")) in keys:
            items = entry.value if isinstance(entry.value, list) else [entry.value]
            texts = (plain_words(as_text(item), redact) for item in items)
            fields.setdefault(key, tuple(filter(None, texts)))
    return tuple(fields.items())

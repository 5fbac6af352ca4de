"""`.teaparty/site.yml`: the policy and the settings. Anything unclear in it stops the command."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.data import Entry, Table, as_plain, as_text
from teaparty_site.base.decoding import Decoded, decode
from teaparty_site.base.disk import typed_path
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import Finding, Level, quoted
from teaparty_site.base.names import (
    PUBLIC,
    SITE_YML,
    Seat,
    digest,
    fold,
    note_path,
    word,
)
from teaparty_site.base.patterns import Matcher, matcher
from teaparty_site.notes.access_keys import ACCESS_KEYS, PUBLIC_FLAGS, RIGHTS, misspelt
from teaparty_site.notes.document import Dialect
from teaparty_site.notes.encoding import SAVE_AS_UTF8, not_utf8
from teaparty_site.recall.meaning import DEFAULT_MODEL
from teaparty_site.registry import finding_codes
from teaparty_site.view import Hosting, Theme
from teaparty_site.workspace.hosting import read_hosting, read_root_files
from teaparty_site.workspace.order import read_order
from teaparty_site.workspace.page_list import PageEntry, read_pages
from teaparty_site.workspace.properties import EVERY_KEY
from teaparty_site.workspace.seat_names import SeatNames
from teaparty_site.workspace.seat_settings import SeatConfig, known_name, read_keys, read_readers
from teaparty_site.workspace.settings import SettingsReader
from teaparty_site.workspace.statement import Statement, read_statement
from teaparty_site.workspace.theme import read_theme

SETTINGS = {
    "name": "The name that every site shows.",
    "language": "The language of the interface: `en` (the default) or `zh`.",
    "owner": "The seat or group that owns what nothing else covers. Required with several seats.",
    "seats": "The seats, as a list of names or a table of their settings.",
    "groups": "Names for several seats at once. A group may hold other groups.",
    "retired": "Former seats. Each is still a known name, but reads nothing and has no site.",
    "folders": "Who reads each folder by default, in the same words as a note's header.",
    "deny": "Gitignore patterns that are closed to the given seats, and always to `public`.",
    "projects": "Project folders outside the workspace. Each appears as `projects/<id>/`.",
    "exclude": "Gitignore patterns for files that are not read at all.",
    "attachments": "File endings that count as attachments, beside images, audio, video and PDF.",
    "pages": "Hand-made HTML files, or folders of them with their assets, to publish as they are.",
    "properties": 'The header keys that every seat sees, or `"*"`. Default: owners see all.',
    "hide_properties": "Header keys that no seat sees.",
    "publish_key": "A further header key that means `publish`, such as `dg-publish`.",
    "old_addresses": "`publish`, `quartz` or `digital-garden`: that tool's addresses redirect.",
    "redirects": "Former addresses, each with the note or web address that it now leads to.",
    "unresolved_links": "`text` (the default) shows an unresolved link's words; `redact`, a mark.",
    "order": "Notes and folders that come first among their siblings, in this order.",
    "strict_line_breaks": "`true` joins a paragraph's lines, as CommonMark does.",
    "protocol_pages": "`true` puts the drawn guide to the protocol in every site.",
    "recall": "`{semantic: true}` makes recall search by meaning too; `model` names the model.",
    "theme": "Logo, palette, style sheets and template overrides, as in MkDocs.",
    "extra_css": "The same as `extra_css` under `theme`, where MkDocs has it.",
    "checks": "A level for each finding code: `error`, `warn` or `ignore`.",
}
_FOLDER_KEYS = (
    *ACCESS_KEYS,
    *PUBLIC_FLAGS,
    "owner",
    *(f"access.{key}" for key in (*RIGHTS, "deny")),
)
_LEVELS: dict[str, Level] = {
    "error": "error",
    "warn": "warn",
    "warning": "warn",
    "ignore": "ignore",
}
_LANGUAGES = {"zh": "zh", "cn": "zh", "中文": "zh", "chinese": "zh", "en": "en", "english": "en"}


class FolderEntry(NamedTuple):
    path: str
    statement: Statement


class Deny(NamedTuple):
    pattern: str
    matches: Matcher
    seats: frozenset[Seat]  # `public` among them
    line: int
    names: tuple[str, ...]  # as the rule gives them: groups are not replaced by their seats


@dataclass(frozen=True)
class Config:
    name: str = "TeaParty"
    language: str = "en"
    owner: Seat = Seat("owner")  # noqa: RUF009
    names: SeatNames = field(default_factory=SeatNames)
    seat_configs: Mapping[Seat, SeatConfig] = field(default_factory=dict)
    folders: tuple[FolderEntry, ...] = ()
    denies: tuple[Deny, ...] = ()
    projects: tuple[tuple[str, int], ...] = ()  # each with its line
    excluded: Matcher = field(default_factory=lambda: matcher([]))
    attachments: frozenset[str] = frozenset()
    pages: tuple[PageEntry, ...] = ()
    properties: tuple[str, ...] | None = None  # None: a note's owners see all, others none
    hidden_properties: tuple[str, ...] = ()
    publish_key: str = ""
    dialect: Dialect = field(default_factory=Dialect)
    order: tuple[tuple[str, int], ...] = ()  # each with its line
    protocol_pages: bool = False
    recall_model: str = ""  # "" unless recall searches by meaning
    hosting: Hosting = field(default_factory=Hosting)
    root_files: Mapping[Seat, tuple[tuple[str, bytes], ...]] = field(default_factory=dict)
    levels: Mapping[str, Level] = field(default_factory=dict)
    theme: Theme = field(default_factory=Theme)
    has_file: bool = True
    findings: tuple[Finding, ...] = ()  # about the file itself
    digest: str = ""  # of everything that this was read from

    @property
    def seats(self) -> tuple[Seat, ...]:
        """The seats that read: never `public`, nor a retired seat."""
        return self.names.seats

    @property
    def groups(self) -> Mapping[str, tuple[str, ...]]:
        """Each group's direct members. `names.seats_of` gives its seats."""
        return self.names.groups

    @property
    def retired(self) -> tuple[Seat, ...]:
        return self.names.retired

    @cached_property
    def owners(self) -> frozenset[Seat]:
        """The seats that `owner` stands for, since it may name a group."""
        return self.names.with_retired([self.owner])

    def keys_seen(self, seat: Seat, is_owner: bool) -> tuple[str, ...]:
        """The keys that a seat is given of a note's header, beyond those that all readers see."""
        own = self.seat_configs.get(seat)
        keys = own.properties if own and own.properties is not None else self.properties
        return keys if keys is not None else (EVERY_KEY,) if is_owner else ()


def decode_config(root: Path, data: bytes, seat_folders: Iterable[str]) -> Config:
    """As `read_config`, from the file's bytes."""
    decoded = decode(data)
    if decoded.damaged:
        raise UsageError(f"{SITE_YML}:1: some bytes fit no encoding\n  help: {SAVE_AS_UTF8}")
    config = read_config(root, decoded.text, seat_folders)
    if not re.search(r"^\s*[^\s#.-]", decoded.text, re.MULTILINE):
        message = "this file holds no settings, so only the notes' headers say who reads them"
        remedy = "if it once held a policy, restore that before you publish; else delete it"
        empty = Finding(SITE_YML, 1, "bad-file", message, remedy)
        return replace(config, findings=(empty,), digest=digest(config.digest + "empty"))
    if not decoded.guessed:
        return config
    _refuse_misread_paths(root, decoded)
    findings = (*config.findings, *(problem.at(SITE_YML) for problem in not_utf8(decoded)))
    return replace(config, findings=findings, digest=digest(config.digest + decoded.encoding))


def _refuse_misread_paths(root: Path, decoded: Decoded) -> None:
    """A misread path matches no file, so its rule would stop hiding anything."""
    reader = SettingsReader(SITE_YML)
    names = fold("/".join(name for _, folders, files in os.walk(root) for name in folders + files))
    for entry in reader.document(decoded.text, SETTINGS):
        if entry.key in ("folders", "deny", "exclude"):
            rules = json.dumps(as_plain(entry.value), ensure_ascii=False)
            for part in re.findall(r"[^\x00-\x7f，、；]+", rules):
                if fold(part) not in names:
                    problem = f"read as {decoded.encoding}, {quoted(part)} is in no file's name"
                    reader.report(entry.line, problem, SAVE_AS_UTF8)
    reader.raise_problems()


def read_config(root: Path, text: str, seat_folders: Iterable[str]) -> Config:
    """Raises UsageError with every problem in the file."""
    reader = SettingsReader(SITE_YML)
    top = reader.document(text, SETTINGS)
    names, owner, seat_configs, findings = read_readers(reader, top, seat_folders)
    language = re.split("[-_]", word(top.text("language") or "en"))[0]
    if (entry := top.find("language")) and language not in _LANGUAGES:
        reader.report(entry.line, f"no interface speaks {quoted(language)}", "choose `zh` or `en`")
    config = Config(
        name=reader.text(top.find("name")) or "TeaParty",
        language=_LANGUAGES.get(language, "en"),
        owner=owner,
        names=names,
        seat_configs=seat_configs,
        folders=_folders(reader, top.find("folders"), names),
        denies=_denies(reader, top.find("deny"), names),
        projects=tuple((p, e.line) for e in top if e.key == "projects" for p in reader.texts(e)),
        excluded=_patterns(reader, top.find("exclude")),
        attachments=frozenset(word(e).lstrip("*.") for e in reader.texts(top.find("attachments"))),
        properties=read_keys(reader, top.find("properties")),
        pages=read_pages(reader, top.find("pages")),
        hidden_properties=read_keys(reader, top.find("hide_properties")) or (),
        publish_key=_publish_key(reader, top.find("publish_key")),
        dialect=Dialect(
            language=_LANGUAGES.get(language, "en"),
            strict_line_breaks=reader.flag(top.find("strict_line_breaks")),
            redact=reader.choice(top.find("unresolved_links"), ("text", "redact")) == "redact",
        ),
        order=read_order(reader, top.find("order"), text),
        protocol_pages=reader.flag(top.find("protocol_pages")),
        recall_model=_recall_model(reader, top.find("recall"), root),
        hosting=read_hosting(reader, top, root),
        levels=_levels(reader, top.find("checks")),
        theme=(theme := read_theme(reader, top, root)),
        findings=findings,
        digest=digest(repr((text, names.seats, theme))),
    )
    files = {
        seat: read_root_files(
            reader, own.root_files, root, [d.matches for d in config.denies if seat in d.seats]
        )
        for seat, own in seat_configs.items()
        if own.root_files and seat not in names.retired
    }
    reader.raise_problems()
    return replace(config, root_files=files, digest=digest(config.digest + repr(files)))


def _recall_model(reader: SettingsReader, entry: Entry | None, root: Path) -> str:
    """A folder is given from the workspace's root, wherever the command is run."""
    table = reader.table(entry, ("semantic", "model"))
    name = reader.text(table.find("model")).strip() or DEFAULT_MODEL
    folder = root / typed_path(name)
    is_folder = name.startswith((".", "~")) or os.path.isdir(folder)
    model = os.path.abspath(folder) if is_folder else name
    return model if reader.flag(table.find("semantic")) else ""


def _publish_key(reader: SettingsReader, entry: Entry | None) -> str:
    key = word(reader.text(entry))
    if entry and key != "publish" and (key in (*ACCESS_KEYS, "owner") or misspelt(key)):
        problem = f"{quoted(key)} has a meaning of its own"
        reader.report(entry.line, problem, "name another key, such as `dg-publish`")
    return key


def _folders(
    reader: SettingsReader, entry: Entry | None, names: SeatNames
) -> tuple[FolderEntry, ...]:
    folders: dict[str, FolderEntry] = {}
    for folder in reader.table(entry, None):
        path = note_path(folder.typed_key.strip())
        path = note_path(path.removesuffix("/**"))
        statement = read_statement(reader.table(folder, _FOLDER_KEYS), lone_owner=True)
        if fold(path) in folders or ".." in path.split("/") or "*" in path:
            remedy = "give each folder once, by its plain path from the workspace's root"
            reader.report(folder.line, f"{quoted(path)} is repeated, or is no plain path", remedy)
        if statement is None:
            if folder.value is None or (
                isinstance(folder.value, Table) and not folder.value.entries
            ):
                remedy = "add `visibility: shared`, or whatever is meant"
                reader.report(folder.line, f"{quoted(path)} says nothing", remedy)
            continue
        for problem in (*statement.doubts, *statement.warnings):
            reader.report(problem.line, problem.message, problem.help)
        for name, line in statement.named:
            known_name(reader, name, line, names)
        folders[fold(path)] = FolderEntry(path, statement._replace(line=folder.line))
    return tuple(folders.values())


def _denies(reader: SettingsReader, entry: Entry | None, names: SeatNames) -> tuple[Deny, ...]:
    if not entry:
        return ()
    denies = []
    for item in entry.value if isinstance(entry.value, list) else [entry.value]:
        rule = Table()
        if isinstance(item, str):
            rule.add("path", item, entry.line)
        else:
            rule = reader.table(entry._replace(value=item), ("path", "seats"))
        path, named = rule.find("path"), rule.find("seats")
        patterns = reader.texts(path, split=False)
        if not path or not patterns or any(pattern.startswith("!") for pattern in patterns):
            line = rule.entries[0].line if rule.entries else entry.line
            remedy = 'write `- {path: "folder/", seats: [seat]}`; a deny has no `!` exceptions'
            reader.report(line, "this deny has no usable `path`", remedy)
            continue
        given: tuple[str, ...] = names.seats  # a deny that names no seat is for all of them
        if named:
            typed = (name for name in reader.texts(named) if word(name) != PUBLIC)
            given = tuple(known_name(reader, name, named.line, names) for name in typed)
        closed = names.seats_of(given) | {PUBLIC}
        for pattern in patterns:
            matches = _patterns(reader, path._replace(value=[pattern]))
            denies.append(Deny(pattern, matches, closed, path.line, given))
    return tuple(denies)


def _patterns(reader: SettingsReader, entry: Entry | None) -> Matcher:
    try:
        return matcher(reader.texts(entry))
    except (ValueError, re.error):
        problem = f"{quoted(as_text(entry.value) if entry else '')} is no gitignore pattern"
        reader.report(entry.line if entry else 1, problem, "write it like `**/health/**`")
        return matcher([])


def _levels(reader: SettingsReader, entry: Entry | None) -> dict[str, Level]:
    levels: dict[str, Level] = {}
    for code in reader.table(entry, finding_codes()):
        levels[code.key] = _LEVELS.get(reader.choice(code, tuple(_LEVELS)), "error")
        if code.key == "unclear-access" and levels[code.key] != "error":
            reader.report(code.line, "`unclear-access` is always an error", "remove this line")
    return levels

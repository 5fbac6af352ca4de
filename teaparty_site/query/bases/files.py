"""Files, their properties and links to them, as a base sees them."""

import re
from collections.abc import Callable

from teaparty_site.base.names import fold, name_of
from teaparty_site.notes.document import Ref
from teaparty_site.notes.wikilinks import WIKILINK, wikilink
from teaparty_site.query.values import Link, Value, WebLink
from teaparty_site.query.vault import File, Vault

_URL = re.compile(r"[a-z][a-z0-9+.-]{0,30}://|mailto:|tel:", re.IGNORECASE)


class Tag(str):
    """Equals a text whatever its letter case, with or without `#`."""

    __slots__ = ()


class Properties(dict[str, Value]):
    """A file's properties. `named` ignores letter case, and knows the keys that all readers see."""

    def __init__(self, file: File) -> None:
        super().__init__(file.properties)
        self.folded = {fold(name): value for name, value in self.items()}
        if file.note:
            shown = file.note.shown
            seen = {"title": shown.title, "description": shown.description}
            seen_lists = {"aliases": list(shown.aliases)}
            self.folded = {k: v for k, v in (seen | seen_lists).items() if v} | self.folded
            if shown.tags:
                self.folded["tags"] = [Tag(tag) for tag in shown.tags]

    def named(self, name: str) -> Value:
        return self[name] if name in self and name != "tags" else self.folded.get(fold(name))


def properties_of(file: File) -> Properties:
    memo, key = file.vault.memo, (Properties, file.path)
    if key not in memo:
        memo[key] = Properties(file)
    found: Properties = memo[key]
    return found


def has_property(file: File, name: str) -> bool:
    """Spares resolving the links of all its properties, since it is asked of every file."""
    name = fold(name)
    if name in ("title", "description", "aliases", "tags"):
        return name in properties_of(file).folded
    return file.note is not None and any(fold(one.name) == name for one in file.note.properties)


def link_to(vault: Vault, target: Value, typed_in: str = "") -> Link | WebLink | None:
    """A file, a link, a URL, a name or `[[a name]]` as a link."""
    if isinstance(target, File):
        return Link(target.path)
    if not isinstance(target, str) or not target.strip():
        return target if isinstance(target, Link | WebLink) else None
    if _URL.match(target):
        return WebLink(target)
    if target in vault.files and "/" in target:
        return Link(target)
    found = WIKILINK.fullmatch(target.removeprefix("!"))
    name, _, anchor = target.strip().partition("#")
    ref = (found and wikilink(found, embed=False)) or Ref("link", name, anchor)
    return vault.link(ref, typed_in)


def file_of(vault: Vault, target: Value) -> File | None:
    link = link_to(vault, target)
    return vault.files.get(link.path) if isinstance(link, Link) and link.exists else None


FIELDS: dict[str, Callable[[File], Value]] = {
    "backlinks": lambda file: file.backlinks,
    "basename": lambda file: name_of(file.path).rpartition(".")[0] or file.name,
    "ctime": lambda file: file.created,
    "embeds": lambda file: [link for link in file.links if link.embed],
    "ext": lambda file: file.ending,
    "extension": lambda file: file.ending,
    "file": lambda file: file,
    "folder": lambda file: file.folder,
    "fullname": lambda file: name_of(file.path),
    "links": lambda file: file.links,
    "mtime": lambda file: file.modified,
    "name": lambda file: file.name,
    "path": lambda file: file.path,
    "properties": properties_of,
    "size": lambda file: file.size,
    "tags": lambda file: [Tag(tag) for tag in file.tags],
}

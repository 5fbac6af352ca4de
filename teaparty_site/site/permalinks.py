"""Addresses that people type: which a site can use, and which note gets each `permalink`."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import unquote

from teaparty_site.base.names import fold, folders_above, note_path
from teaparty_site.site.slugs import TOP_LEVEL, WINDOWS

_ORIGIN = re.compile(r"https?://[^/]*", re.IGNORECASE)
_OWN_FILES = re.compile(
    r"-|_headers|_redirects|_worker\.js|_routes\.json|404\.html|graph\.json|robots\.txt|feed\.xml"
    r"|llms\.txt|sitemap(\.\d+)?\.xml|\.teaparty.*|\.wrangler"
)
_NEVER_A_FOLDER = {"index.html", "node_modules", ".git"}
# A note's URL is written into pages as it is, so it holds nothing that needs escaping.
_PLAIN_PART = re.compile(r"(?!-\d+$)[\w~+@,=-][\w~+@,=.-]*(?<!\.)")
_PART_BYTES, _ADDRESS_BYTES = 240, 700


class Permalinks(NamedTuple):
    urls: dict[str, str]  # by the note's path
    refused: dict[str, str]  # by the note's path, each with the reason


def address_of(typed: str) -> str:
    """`a/b`, from `/a/b/`, `a/b/index.html` or `https://host/a/b`. The site's root is ""."""
    if origin := _ORIGIN.match(typed):
        typed = re.split("[?#]", typed[origin.end() :])[0]
    return f"/{note_path(unquote(typed))}".removesuffix("/index.html")[1:]


def why_unusable(address: str) -> str:
    """Why nothing may stand at an address; "" if something may."""
    parts = fold(address).split("/")
    if ".." in parts or not address.isprintable():
        return "is no plain path inside the site"
    if _OWN_FILES.fullmatch(parts[0]) or parts[0] in TOP_LEVEL or _NEVER_A_FOLDER & {*parts}:
        return "is reserved for the site's own files or for its host"
    if len(address.encode()) > _ADDRESS_BYTES or max(len(p.encode()) for p in parts) > _PART_BYTES:
        return "is too long"
    return ""


def fits_any_disk(address: str) -> bool:
    return not re.search(r'[:*?"<>|]|[. ](/|$)', address) and not any(
        part.partition(".")[0] in WINDOWS for part in fold(address).split("/")
    )


def grant_permalinks(
    typed: Mapping[str, str], by_path: Mapping[str, str], files: Iterable[str]
) -> Permalinks:
    """`by_path` gives every note's URL without permalinks, and `files` the site's root files.

    A note that stands at its path's address keeps it. Of other rivals, the first by path wins.
    """
    urls: dict[str, str] = {}
    refused: dict[str, str] = {}
    if not typed:
        return Permalinks(urls, refused)
    root_files = set(map(fold, files))
    spellings = {fold(f): f for url in by_path.values() for f in folders_above(url)}
    for path in sorted(typed):
        if not (address := address_of(typed[path]).removesuffix(".html")):
            continue  # `/` asks for the home page
        if reason := _why_no_permalink(address, root_files):
            refused[path] = reason
        else:
            urls[path] = _respelt(address, spellings) + "/"
    # A refused note returns to its path's address, which may displace another note in turn.
    while True:
        holders = {url: path for path, url in by_path.items() if urls.get(path, url) == url}
        losers = [path for path, url in urls.items() if holders.setdefault(url, path) != path]
        if not losers:
            return Permalinks(urls, refused)
        for path in losers:
            refused[path] = f"is the address of `{holders[urls.pop(path)]}`"


def _why_no_permalink(address: str, root_files: set[str]) -> str:
    if reason := why_unusable(address):
        return reason
    if not all(map(_PLAIN_PART.fullmatch, address.split("/"))) or not fits_any_disk(address):
        return "is not safe on every host and disk"
    if root_files.intersection(folders_above(fold(address) + "/")):
        return "is taken by one of `root_files`"
    return ""


def _respelt(address: str, spellings: dict[str, str]) -> str:
    """In the letter case of the folders that the site has, since some disks would merge the two."""
    known = ""
    for part in address.split("/"):
        longer = f"{known}/{part}" if known else part
        known = spellings.setdefault(fold(longer), longer)
    return known

"""Names as parts of a URL: readable, distinct, and safe on any disk and host."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from teaparty_site.base.names import (
    digest,
    ending_of,
    fold,
    folder_of,
    folders_above,
    has_no_header,
    is_html,
    name_of,
)

_NOT_A_WORD = re.compile(r"[\W_]+")
_MOST_BYTES = 96
_MOST_PATH_BYTES = 600
WINDOWS = {"con", "prn", "aux", "nul", *(f"{d}{n}" for d in ("com", "lpt") for n in range(10))}
# Cloudflare neither uploads the first nor serves the second.
TOP_LEVEL = {"functions", "cdn-cgi"}


def slug(name: str) -> str:
    """Lower-case letters and digits of any script, joined by `-`. It may be empty."""
    plain = name if name.isascii() else unicodedata.normalize("NFKC", name)
    joined = _NOT_A_WORD.sub("-", fold(plain)).strip("-")
    if len(joined) > _MOST_BYTES // 4:
        joined = joined.encode()[:_MOST_BYTES].decode(errors="ignore").rstrip("-")
    return joined


def distinct_slugs(names: Iterable[str], reserved: Collection[str] = ()) -> dict[str, str]:
    """A slug for each name. In a clash, the name spelt like the slug wins, else the first."""
    rivals: dict[str, list[str]] = {}
    for name in sorted(names):
        rivals.setdefault(slug(name.removesuffix(".md")), []).append(name)
    slugs = {}
    for wanted, group in rivals.items():
        keeper = next((n for n in group if n.removesuffix(".md") == wanted), group[0])
        free = wanted and wanted not in reserved and wanted not in WINDOWS
        for name in group:
            # No plain slug holds `_`, so a marked one cannot meet it.
            slugs[name] = (
                wanted if free and name == keeper else f"{wanted or 'n'}_{digest(name, 8)}"
            )
    return slugs


def tree_urls(leaves: Iterable[str]) -> tuple[dict[str, str], dict[str, str]]:
    """URLs such as `a/b/` for the leaves of a tree of paths, and for the folders above them."""
    children: dict[str, list[str]] = {}
    for leaf in leaves:
        children.setdefault(folder_of(leaf), []).append(name_of(leaf))
    inner: dict[str, set[str]] = {}
    for folder in {above for parent in children for above in folders_above(parent + "/")} - {""}:
        inner.setdefault(folder_of(folder), set()).add(name_of(folder))
    folders = {"": ""}
    for parent in sorted(inner):
        folders |= _below(parent, folders[parent], inner[parent])
    urls: dict[str, str] = {}
    for parent, names in children.items():
        urls |= _below(parent, folders[parent], names)
    return urls, folders


def note_urls(paths: Collection[str]) -> tuple[dict[str, str], dict[str, str]]:
    """As `tree_urls`, but no base, canvas or page moves a Markdown note or a folder that holds one.

    `Books.base` stands at `books.base/`, which no slug can be.
    """
    others = sorted(filter(has_no_header, paths))
    if not others:
        return tree_urls(paths)
    urls, folders = tree_urls(path for path in paths if not has_no_header(path))
    taken = set(folders.values())
    for folder in sorted({above for path in others for above in folders_above(path)} - {*folders}):
        parent, name = folder_of(folder), name_of(folder)
        url = _below(parent, folders[parent], [name])[folder]
        folders[folder] = f"{url[:-1]}_{digest(name, 8)}/" if url in taken else url
        taken.add(folders[folder])
    for path in others:
        parent, stem = folder_of(path), name_of(path).rpartition(".")[0]
        [url] = _below(parent, folders[parent], [stem]).values()
        # Hosts take a name that ends in `.html` for a file.
        url = f"{url[:-1]}.{'page' if is_html(path) else ending_of(path)}/"
        urls[path] = f"{url[:-1]}_{digest(path, 8)}/" if url in taken else url
        taken.add(urls[path])
    return urls, folders


def _below(parent: str, url: str, names: Iterable[str]) -> dict[str, str]:
    if len(url.encode()) > _MOST_PATH_BYTES:
        url = f"deep_{digest(parent, 16)}/"
    prefix = f"{parent}/" if parent else ""
    slugs = distinct_slugs(names, () if parent else TOP_LEVEL)
    return {prefix + name: f"{url}{part}/" for name, part in slugs.items()}

"""The kinds of name in a workspace, and how two names are compared."""

import hashlib
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NewType

Seat = NewType("Seat", str)  # as declared: "work_k"
NotePath = NewType("NotePath", str)  # inside the workspace, in NFC: "projects/amber/map.md"

PUBLIC = Seat("public")
SITE_YML = ".teaparty/site.yml"


def nfc(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """The form in which names are compared: letter case and Unicode form are ignored."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFC", text).casefold())


@lru_cache(maxsize=1024)
def word(text: str) -> str:
    """Fold a key, value or seat name, forgiving stray spaces and full-width letters too."""
    if text.isascii():
        return text.strip().lower()
    plain = unicodedata.normalize("NFKC", text)
    if not plain.isprintable():
        plain = "".join(c for c in plain if unicodedata.category(c) != "Cf")
    return fold(plain).strip()


def note_path(typed: str) -> NotePath:
    """A workspace path from what a person typed or a disk returned."""
    parts = nfc(typed).replace("\\", "/").split("/")
    return NotePath("/".join(part for part in parts if part not in ("", ".")))


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def stem_of(path: str) -> str:
    """A note's file name without `.md`; any other file's whole name."""
    name = name_of(path)
    return name[:-3] if name[-3:].lower() == ".md" else name


def ending_of(path: str) -> str:
    """A file's ending in lower case, without the dot."""
    _, dot, ending = name_of(path).rpartition(".")
    return ending.lower() if dot else ""


def is_base_or_canvas(path: str) -> bool:
    """These stand among the notes, though they are not Markdown and have no header."""
    return path[-7:].lower().endswith((".base", ".canvas"))


def is_html(path: str) -> bool:
    """Among notes, this is a hand-made page: only those under `pages:` are read."""
    return path[-5:].lower().endswith((".html", ".htm"))


def has_no_header(path: str) -> bool:
    """Whether a path among the notes is anything but Markdown."""
    return is_base_or_canvas(path) or is_html(path)


def folders_above(path: str) -> Iterator[str]:
    """Every folder that holds `path`, deepest first, ending with the root ("")."""
    while path:
        path = folder_of(path)
        yield path


def digest(data: str | bytes, length: int = 32) -> str:
    raw = data.encode("utf-8", "surrogatepass") if isinstance(data, str) else data
    return hashlib.sha256(raw).hexdigest()[:length]


def edit_distance(a: str, b: str) -> int:
    """Letters to add, drop, change or swap to turn one word into the other."""
    before: list[int] = []
    above = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b, 1):
            cost = min(above[j] + 1, row[-1] + 1, above[j - 1] + (x != y))
            if i > 1 and j > 1 and x == b[j - 2] and y == a[i - 2]:
                cost = min(cost, before[j - 2] + 1)
            row.append(cost)
        before, above = above, row
    return above[-1]


def closest(typed: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known name that `typed` was most likely meant to be."""
    from difflib import get_close_matches

    by_fold = {fold(name): name for name in sorted(known)}
    found = get_close_matches(fold(typed)[:200], by_fold, n=1, cutoff=cutoff)
    return by_fold[found[0]] if found else None


def suggest(typed: str, known: Iterable[str]) -> str:
    """A remedy for an unknown name: the nearest known one, or else all of them."""
    names = sorted(known)
    if near := closest(typed, names):
        return f"did you mean `{near}`?"
    return "choose from " + ", ".join(f"`{name}`" for name in names)

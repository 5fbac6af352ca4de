"""Whether two lanes may write the same file, be it there yet or not."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile

from teaparty_site.base.names import fold
from teaparty_site.protocols.lanes.registry import Lane

_WILD = re.compile(r"[*?\[]")
_LETTER = re.compile(r"\[[^\]]+\]|.")


def overlaps(lanes: Sequence[Lane]) -> Iterator[tuple[Lane, str, Lane, str]]:
    """Each lane's glob that meets one of an earlier lane, with the first such lane and glob."""
    at: dict[tuple[str, ...], list[tuple[Lane, str]]] = defaultdict(list)
    below: dict[tuple[str, ...], list[tuple[Lane, str]]] = defaultdict(list)
    for lane in lanes:
        for glob in lane.scope:
            stem = tuple(takewhile(lambda part: not _WILD.search(part), _parts(glob)))
            above = [stem[:depth] for depth in range(len(stem))]
            for other, theirs in (*below[stem], *(one for top in above for one in at[top])):
                if fold(other.id) != fold(lane.id) and globs_meet(glob, theirs):
                    yield lane, glob, other, theirs
                    break
            at[stem].append((lane, glob))
            for top in (*above, stem):
                below[top].append((lane, glob))


def globs_meet(one: str, other: str) -> bool:
    return _meet(_parts(one), _parts(other), "**", _names_meet)


def _parts(glob: str) -> list[str]:
    parts = [part for part in fold(glob).split("/") if part not in ("", ".")]
    is_folder = not parts or not (_WILD.search(parts[-1]) or "." in parts[-1][1:])
    return [*parts, "**"] if is_folder else parts


def _names_meet(one: str, other: str) -> bool:
    return _meet(_LETTER.findall(one), _LETTER.findall(other), "*", _letters_meet)


def _letters_meet(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return "?" in (one, other) or len(short) > 1 or fnmatchcase(short, long)


def _meet(a: list[str], b: list[str], star: str, alike: Callable[[str, str], bool]) -> bool:
    """Walk both patterns at once: can they reach their ends on one and the same text?"""
    seen, waiting = set(), [(0, 0)]
    while waiting:
        i, j = place = waiting.pop()
        if place in seen or i > len(a) or j > len(b):
            continue
        seen.add(place)
        if [star] in (a[i : i + 1], b[j : j + 1]):
            waiting += [(i + 1, j), (i, j + 1)]
        elif i < len(a) and j < len(b) and alike(a[i], b[j]):
            waiting.append((i + 1, j + 1))
    return (len(a), len(b)) in seen

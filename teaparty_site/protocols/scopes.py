"""Whether two lanes, or two parts of a team, may write the same file, be it there yet or not."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import NamedTuple

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold, note_path

_WILD = re.compile(r"[*?\[]")
_LETTER = re.compile(r"\[[^\]]+\]|.")


class WriteClaim(NamedTuple):
    owner: str
    glob: str
    line: int


def overlaps(claims: Iterable[WriteClaim]) -> Iterator[tuple[WriteClaim, WriteClaim]]:
    """Each claim that meets an earlier one of another owner, with the first such."""
    at: dict[tuple[str, ...], list[WriteClaim]] = defaultdict(list)
    below: dict[tuple[str, ...], list[WriteClaim]] = defaultdict(list)
    for claim in claims:
        stem = tuple(takewhile(lambda part: not _WILD.search(part), _parts(claim.glob)))
        above = [stem[:depth] for depth in range(len(stem))]
        for other in (*below[stem], *(one for top in above for one in at[top])):
            if fold(other.owner) != fold(claim.owner) and globs_meet(claim.glob, other.glob):
                yield claim, other
                break
        at[stem].append(claim)
        for top in (*above, stem):
            below[top].append(claim)


def clash(claim: WriteClaim, other: WriteClaim) -> str:
    mine, theirs = (f"{quoted(one.glob)} of {quoted(one.owner)}" for one in (claim, other))
    return f"{mine} overlaps {theirs}"


def globs_meet(one: str, other: str) -> bool:
    return _meet(_parts(one), _parts(other), "**", _names_meet)


def _parts(glob: str) -> list[str]:
    parts = [part for part in fold(note_path(glob)).split("/") if part]
    is_folder = (
        not parts or glob.endswith("/") or not (_WILD.search(parts[-1]) or "." in parts[-1][1:])
    )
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

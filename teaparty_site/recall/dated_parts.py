"""A log or a list of decisions as its parts, each with a date of its own."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from teaparty_site.recall.entries import IndexEntry, Section

LEAD = 16  # characters of a line that may stand before its date

_DAY = re.compile(r"(?<!\d)(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
# What `session end` writes over an entry ("14:05 · amber") or under a decision ("2026-05-18 · k").
_STAMP = re.compile(r"(?:\d\d:\d\d|\d{4}-\d\d-\d\d)(?: · \S+)*")
DECIDING = re.compile(
    r"\b(?:decid(?:e[ds]?|ing)|decisions?|agreed?)\b|决定|决策|决议|定下来?|敲定|商定|拍板|定了",
    re.I,
)


class Part(NamedTuple):
    section: Section
    date: str  # its own, else its note's; may be empty
    is_decision: bool


def day_in(text: str, lead: int | None = None) -> str:
    """The first day that is written year first, if it starts within `lead` characters."""
    found = _DAY.search(text if lead is None else text[: lead + 16])
    if not found or (lead is not None and found.start() > lead):
        return ""
    try:
        return date(*map(int, found.groups())).isoformat()
    except ValueError:
        return ""


def parts_of(entry: IndexEntry) -> list[Part]:
    name = entry.path.rpartition("/")[2]
    about = entry.tags if entry.id else (name, entry.title, *entry.tags)
    all_decided = any(map(DECIDING.search, about))
    if entry.id:
        decided = all_decided or bool(DECIDING.search(entry.body))
        return [Part(entry.sections[0], entry.date[:10], decided)]
    day = day_in(name) or entry.date[:10]
    parts: list[Part] = []
    for section in entry.sections:
        day = day_in(section.heading) or day  # it holds until the next dated heading
        parts += _split(section, day, all_decided)
    return parts


def _split(section: Section, day: str, all_decided: bool) -> Iterator[Part]:
    """A line that starts with a date starts a part, as does each line under "Decided"."""
    heading = section.heading
    lines = section.text.removeprefix(heading).strip().split("\n")
    is_list = bool(DECIDING.fullmatch(heading.strip(" :：")))
    decided = all_decided or bool(DECIDING.search(heading))
    days = [day_in(line, LEAD) for line in lines]
    if _STAMP.fullmatch(section.text):
        return
    if heading and len(lines) == 1 and _STAMP.fullmatch(lines[0]):
        yield Part(section._replace(text=heading), days[0] or day, decided)
        return
    if not is_list and not any(days[1:]):
        if lines[0] or not all_decided or not DECIDING.search(heading):  # not a bare title
            yield Part(section, days[0] or day, decided)
        return
    before = _cells_before_date(lines, days)
    days = days[before:] + [""] * before
    starts = [n for n, own in enumerate(days) if own or is_list or n == 0]
    for start, end in pairwise([*starts, len(lines)]):
        if text := "\n".join(lines[start:end]).strip():
            yield Part(section._replace(text=text), days[start] or day, decided)


def _cells_before_date(lines: list[str], days: list[str]) -> int:
    """A table's text has a line for each cell, so its dates stand alone and evenly apart."""
    places = [n for n, day in enumerate(days) if day and _DAY.fullmatch(lines[n])]
    widths = {below - above for above, below in pairwise(places)}
    if len(widths) != 1:
        return 0
    width = widths.pop()
    return max(0, places[-1] + width - len(lines)) if places[0] >= width else 0


def days_of(entry: IndexEntry) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The dates of its parts, and of those that are decisions. An undated part gives ""."""
    parts = parts_of(entry)
    days = {part.date for part in parts} or {entry.date[:10]}
    return tuple(sorted(days)), tuple(sorted({part.date for part in parts if part.is_decision}))

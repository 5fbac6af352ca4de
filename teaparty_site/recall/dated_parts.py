"""A log or a list of decisions as its parts, each with a date of its own."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from teaparty_site.recall.entries import IndexEntry, Section

LEAD = 16  # characters of a line that may stand before its date

_DAY = re.compile(r"(?<!\d)(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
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
    if not is_list and not any(days[1:]):
        if lines[0] or not all_decided or not DECIDING.search(heading):  # not a bare title
            yield Part(section, days[0] or day, decided)
        return
    starts = [n for n, own in enumerate(days) if own or is_list or n == 0]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        if text := "\n".join(lines[start:end]).strip():
            yield Part(section._replace(text=text), days[start] or day, decided)


def days_of(entry: IndexEntry) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The dates of its parts, and of those that are decisions. An undated part gives ""."""
    parts = parts_of(entry)
    days = {part.date for part in parts} or {entry.date[:10]}
    return tuple(sorted(days)), tuple(sorted({part.date for part in parts if part.is_decision}))

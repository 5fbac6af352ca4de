"""What a person typed, as words, phrases and filters. What is not clearly syntax is words.

`web/src/search/query.ts` is its twin in the browser.
"""

import re
from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from teaparty_site.base.names import fold, folder_of
from teaparty_site.recall.manifest import EntrySummary
from teaparty_site.recall.tokens import RUN, normalised, query_tokens

MOST_TERMS = 512  # distinct terms of one query
FILTERS = ("tag", "folder", "project", "kind", "since", "until")

_LETTER = "[A-Za-z0-9]"
_QUOTED = f'(?<!{_LETTER})["“][^"“”]+["”](?!{_LETTER})'
NARROWING = (
    rf"(?<!\S)(?P<denied>-)?(?P<filter>(?i:{'|'.join(FILTERS)}))[:：](?P<value>{_QUOTED}|\S+)"
    rf"|(?<!\S)-(?P<without>{_QUOTED}|[^\W\d_]\S*)"
)
_SYNTAX = re.compile(f"{NARROWING}|(?P<phrase>{_QUOTED})")
_DATE = re.compile(r"([0-9]{4})(?:[-/.]([0-9]{1,2})(?:[-/.]([0-9]{1,2}))?)?")


class Phrase:
    """Words in this very order and form, whatever their case and the marks between them."""

    def __init__(self, text: str) -> None:
        self.terms = query_tokens(text)
        runs = RUN.findall(normalised(text))
        self.is_word = len(runs) == len(self.terms) == 1
        self._pattern, before = "", None
        for run, word in runs:
            gap = "" if before is None else r"[\W_]+" if before and word else r"[\W_]*"
            self._pattern += gap + re.escape(run or word)
            before = word

    def find(self, folded: str) -> int:
        """Where it starts in a normalised text, or -1."""
        # The ends are checked here, since a pattern that names `CJK` takes ages to compile.
        for found in re.finditer(self._pattern, folded) if self._pattern else ():
            if not any(inside_word(folded, end) for end in found.span()):
                return found.start()
        return -1


def inside_word(text: str, place: int) -> bool:
    word = RUN.fullmatch(text, place - 1, place + 1) if 0 < place < len(text) else None
    return bool(word and word[2])


class Filter(NamedTuple):
    name: str  # one of FILTERS
    value: str
    wanted: bool = True

    def admits(self, row: EntrySummary) -> bool:
        return self._holds(row) == self.wanted

    def _holds(self, row: EntrySummary) -> bool:
        value = self.value
        match self.name:
            case "tag":
                return any(f"{tag}/".startswith(f"{value}/") for tag in row.tags)
            case "folder":
                return not row.id and f"/{value}/" in f"/{_unquoted(fold(folder_of(row.path)))}/"
            case "project":
                return value in row.projects
            case "kind":
                return value == ("fact" if row.id else "note")
            case "since":
                return row.date >= value
            case _:
                return bool(row.date) and row.date[: len(value)] <= value


def filter_of(name: str, typed: str, wanted: bool = True) -> Filter | None:
    """None if the value makes no sense for this filter."""
    value = fold(typed.strip().strip('"“”'))
    if name == "tag":
        value = value.strip("#/")
    elif name == "folder":
        value = _unquoted(value).strip("/")
    elif name == "kind":
        value = value.removesuffix("s") if value in ("note", "notes", "fact", "facts") else ""
    elif name in ("since", "until"):
        value = _period(value)
    return Filter(name, value, wanted) if value else None


def _unquoted(name: str) -> str:
    """A query has no way to write a quotation mark inside a name."""
    return re.sub('["“”]', "", name)


def _period(typed: str) -> str:
    """A year, a month or a day, as the start of an ISO date."""
    if not (found := _DATE.fullmatch(typed)):
        return ""
    try:
        day = date(*(int(part or 1) for part in found.groups()))
    except ValueError:
        return ""
    return day.isoformat()[: 1 + 3 * (found.lastindex or 1)]


def last_day_of(typed: str) -> str:
    """The last day of a year, a month or a day; "" if it is none of them."""
    if not (period := _period(typed.strip())) or len(period) == len("2026-05-18"):
        return period
    year, month = int(period[:4]), int(period[5:] or 12)
    return date(year, month, monthrange(year, month)[1]).isoformat()


@dataclass(frozen=True)
class Query:
    typed: str
    words: str  # all that is looked for, the phrases' words included
    phrases: tuple[Phrase, ...]
    without: tuple[Phrase, ...]
    filters: tuple[Filter, ...]
    today: str = ""  # what "yesterday" counts from, if not the current day
    as_of: str = ""  # the last day that counts, which then stands for today

    @property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(query_tokens(self.words)))[:MOST_TERMS]

    @property
    def is_question(self) -> bool:
        return self.words.rstrip().endswith(("?", "？"))

    def admits(self, row: EntrySummary) -> bool:
        if self.as_of and row.days[0] > self.as_of:
            return False
        return all(one.admits(row) for one in self.filters)

    def narrowed(self, *filters: Filter) -> "Query":
        return replace(self, filters=self.filters + filters)


def parse(typed: str) -> Query:
    """Never fails."""
    phrases: list[Phrase] = []
    without: list[Phrase] = []
    filters: list[Filter] = []
    # With a quotation mark astray, nothing tells which two of them belong together.
    paired = sum(map(typed.count, '"“”')) % 2 == 0

    def take(found: re.Match[str]) -> str:
        if found["filter"]:
            if known := filter_of(normalised(found["filter"]), found["value"], not found["denied"]):
                filters.append(known)
                return " "
        elif found["without"]:
            without.append(Phrase(found["without"]))
            return " "
        elif paired:
            phrases.append(Phrase(found["phrase"]))
        return found[0]

    words = _SYNTAX.sub(take, typed)
    return Query(
        typed,
        words,
        tuple(phrase for phrase in phrases if phrase.terms),
        tuple(phrase for phrase in without if phrase.terms),
        tuple(filters),
    )

"""What a question asks for besides its words: a time, decisions, or how things stood on a day."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cache

from teaparty_site.base.today import current_day
from teaparty_site.recall.dated_parts import DECIDING, Part, parts_of
from teaparty_site.recall.entries import IndexEntry, Section
from teaparty_site.recall.hits import Hit
from teaparty_site.recall.manifest import EntrySummary
from teaparty_site.recall.periods import periods_in
from teaparty_site.recall.protocol_texts import ProtocolTexts
from teaparty_site.recall.query import MOST_TERMS, Query
from teaparty_site.recall.tokens import RUN, query_tokens, tokens

DATED = 1.0  # what an entry's score gains, as a share of itself, for being dated in the period
DECIDED = 0.5  # the same, for holding a decision when decisions are asked for
LONGEST_QUESTION = 1000  # characters that are searched for dates

_PLAIN_WORDS = frozenset(
    query_tokens(
        "what which when how do does did done doing i me my we our us you they the a an is are was"
        " were be been have has had on in at of to from for about and between since during over"
        " any anything all there that happen work make made take taken get got go up s show list"
        " tell thing note wrote write written log session new"
    )
)
_PLAIN_CHARACTERS = frozenset(
    "我们咱你都做干了过的有是在些哪什么啥事情儿发生吗呢吧出作工一下以来到至记录写"
)


class Intent:
    def __init__(self, query: Query, rows: Sequence[EntrySummary]) -> None:
        self._rows, self._as_of = rows, query.as_of
        self._protocol_texts = ProtocolTexts(query.words)
        self._fit = cache(self._fit_of)
        today = date.fromisoformat(query.as_of or query.today or current_day())
        self._periods, rest = periods_in(query.words[:LONGEST_QUESTION], today)
        rest += query.words[LONGEST_QUESTION:]
        self._wants_decisions = bool(DECIDING.search(rest))
        self.terms = query.terms
        # The entries to list, if the question has no subject, as "what did I do today?" has none.
        self._listed: dict[int, str] = {}
        asks_all = self._wants_decisions and len(self.terms) > 1
        if (self._periods or asks_all) and not query.phrases and not _has_subject(rest):
            for number, row in enumerate(rows):
                days = row.decision_days if self._wants_decisions else row.days
                if fitting := [day for day in days if self._is_meant(day)]:
                    self._listed[number] = fitting[-1]
        if self._periods and all(period.is_relative for period in self._periods):
            others = list(dict.fromkeys(query_tokens(rest)))[:MOST_TERMS]
            if others and any(self._is_meant(day) for row in rows for day in row.days):
                self.terms = others

    def factor(self, number: int) -> float:
        """What an entry's score is multiplied by."""
        row = self._rows[number]
        factor = 1.0 if row.id else self._protocol_texts.factor(row.path)
        if self._periods:
            factor *= 1 + DATED * max(map(self._fit, row.days))
        if self._wants_decisions and any(map(self._is_meant, row.decision_days)):
            factor *= 1 + DECIDED
        return factor

    def weigh(self, scores: dict[int, float]) -> None:
        for number in scores:
            scores[number] *= self.factor(number)

    def put_listed_first(self, scores: dict[int, float]) -> None:
        """The newest first, whatever words they have. A day's session log leads that day."""
        top = max(scores.values(), default=0.0) + 1
        ranks = {day: rank for rank, day in enumerate(sorted(set(self._listed.values())))}
        for number, day in self._listed.items():
            if self._protocol_texts.factor(self._rows[number].path) == 1:
                in_its_day = _is_log(self._rows[number].path) + scores.get(number, 0.0) / top
                scores[number] = top + ranks[day] + in_its_day / 2

    def is_too_late(self, number: int, entry: Callable[[int], IndexEntry]) -> bool:
        """Whether all that matches in an entry was added after the day of `as_of`."""
        if not self._as_of or self._rows[number].days[-1] <= self._as_of or number in self._listed:
            return False
        known = tokens("\n".join(entry(number).fields))
        return bool(self.terms) and set(self.terms).isdisjoint(known)

    def listed_parts(self, number: int, entry: IndexEntry) -> list[Part]:
        """The decisions, or the parts of a session log, that are each a hit of their own."""
        is_split = self._wants_decisions or _is_log(entry.path)
        return self.parts(entry) if is_split and number in self._listed else []

    def without_repeats(self, hits: Iterable[Hit]) -> Iterator[Hit]:
        """`session end` writes a decision to the log and to the project: list it once."""
        seen: set[tuple[str, str]] = set()
        for hit in hits:
            if not (self._listed and self._wants_decisions and (hit.date, hit.snippet) in seen):
                seen.add((hit.date, hit.snippet))
                yield hit

    def focused(self, number: int, entry: IndexEntry, terms: Iterable[str]) -> IndexEntry:
        """With only the parts that are asked for, unless the subject is found only in others."""
        parts = self.parts(entry)
        if not parts or len(parts) == len(parts_of(entry)):
            return entry
        if number not in self._listed:
            subject = set(terms) - _PLAIN_WORDS - set(tokens(entry.names))
            inside = tokens("\n".join(f"{p.section.heading}\n{p.section.text}" for p in parts))
            if subject.isdisjoint(inside) and not subject.isdisjoint(tokens(entry.body)):
                return entry
        return entry._replace(sections=tuple(part.section for part in parts), about="")

    def date_shown(self, entry: IndexEntry, section: Section) -> str:
        """The date of the part that a hit shows, if the question is about time."""
        days = (part.date for part in self.parts(entry) if part.section.text == section.text)
        return next(days, entry.date)

    def parts(self, entry: IndexEntry) -> list[Part]:
        """The parts that are asked for, the newest first. Empty if none is singled out."""
        if not (self._periods or self._wants_decisions):
            return []
        parts = [part for part in parts_of(entry) if self._is_meant(part.date)]
        if self._wants_decisions:
            parts = [part for part in parts if part.is_decision] or parts * bool(self._periods)
        return sorted(parts, key=lambda part: part.date, reverse=True)

    def as_it_stood(self, entry: IndexEntry, successors: Sequence[int]) -> IndexEntry:
        """Without the parts that came later, and superseded by these entries alone."""
        if not self._as_of:
            return entry
        parts = parts_of(entry)
        earlier = [part for part in parts if part.date <= self._as_of]
        if len(earlier) < len(parts) or entry.date[:10] > self._as_of:
            day = max((part.date for part in earlier), default="")
            entry = entry._replace(date=day, sections=tuple(part.section for part in earlier))
        return entry._replace(superseded_by=tuple(self._rows[new].id for new in successors))

    def successors(self, every: Mapping[int, Sequence[int]]) -> Mapping[int, Sequence[int]]:
        """A fact that was superseded later counts as current."""
        if not self._as_of:
            return every
        known = {
            old: [new for new in later if self._rows[new].date[:10] <= self._as_of]
            for old, later in every.items()
        }
        return {old: later for old, later in known.items() if later}

    def _is_meant(self, day: str) -> bool:
        if self._as_of and day > self._as_of:
            return False
        return not self._periods or self._fit(day) == 1

    def _fit_of(self, day: str) -> float:
        with suppress(ValueError):
            return max(period.fit(date.fromisoformat(day)) for period in self._periods)
        return 0.0


def _is_log(path: str) -> bool:
    return "/.teaparty/sessions/" in path


def _has_subject(words: str) -> bool:
    return any(
        set(run) - _PLAIN_CHARACTERS or set(query_tokens(word)) - _PLAIN_WORDS
        for run, word in RUN.findall(DECIDING.sub(" ", words))
    )

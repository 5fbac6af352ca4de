"""The place in an entry where a query's terms stand closest together."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

from teaparty_site.recall.entries import IndexEntry, Section
from teaparty_site.recall.query import Phrase, inside_word
from teaparty_site.recall.tokens import RUN, normalised, term_of

REACH = 140  # characters from a passage's first match to its last
MOST_MATCHES = 200  # weighed for each term

_REWRITTEN_ENDING = re.compile("(?<=.)(ie|le|[eiy])$")  # "happi" is not how "happy" begins


class Match(NamedTuple):
    start: int
    end: int
    term: str


class Passage(NamedTuple):
    section: Section
    start: int  # in the section's text
    weight: float  # of its distinct terms
    is_exact: bool  # it has the phrase


def best_passage(entry: IndexEntry, weights: Mapping[str, float], phrase: Phrase | None) -> Passage:
    """In the body if that has any term, else in the description, else the opening."""
    opening = entry.sections[0] if entry.sections else Section("", 1, entry.about)
    for sections in (entry.sections, (opening._replace(text=entry.about),)):
        # The gap keeps a passage or a phrase from running on into the next section.
        gap = f" {'0' * REACH} "
        folded = gap.join(fold_in_place(section.text) for section in sections)
        if found := matches(folded, weights):
            place, weight = _densest(found, weights)
            exact = phrase.find(folded) if phrase else -1
            if exact >= 0 and phrase and not phrase.is_word:
                place, weight = exact, max(weight, weight_of(phrase.terms, weights))
            starts = [0, *accumulate(len(section.text) + len(gap) for section in sections)]
            number = bisect_right(starts, place) - 1
            return Passage(sections[number], place - starts[number], weight, exact >= 0)
    return Passage(opening, 0, 0.0, False)


def matches(folded: str, weights: Mapping[str, float]) -> list[Match]:
    return sorted(found for term in weights for found in islice(_find(folded, term), MOST_MATCHES))


def fold_in_place(text: str) -> str:
    """The text normalised as far as can be without moving any character."""
    if len(lower := text.lower()) == len(text):
        return lower if lower.isascii() else _CHANGEABLE.sub(_fold_run, lower)
    return "".join(map(_fold_character, text))


# Full-width commas and the like are left: they are in every Chinese line, and in no term.
_CHANGEABLE = re.compile("[^\x00-\x7f\u4e00-\u9fff，。、：；！？（）“”]+")


def _fold_run(found: re.Match[str]) -> str:
    run = found[0]
    return run if unicodedata.is_normalized("NFKC", run) else "".join(map(_fold_character, run))


@lru_cache(maxsize=1 << 14)
def _fold_character(character: str) -> str:
    return normalised(character)[:1] or character


def _find(folded: str, term: str) -> Iterator[Match]:
    """Where a term stands. Looking for its first letters spares stemming the whole text."""
    cjk = (run := RUN.match(term)) and run[1]
    start = term if cjk else _REWRITTEN_ENDING.sub("", term)
    place = folded.find(start)
    while place >= 0:
        if cjk:
            yield Match(place, place + len(term), term)
        elif not inside_word(folded, place):
            word = RUN.match(folded, place)
            if word and term_of(word[0]) == term:
                yield Match(place, word.end(), term)
        place = folded.find(start, place + 1)


def _densest(found: list[Match], weights: Mapping[str, float]) -> tuple[int, float]:
    """The first match from which a passage reaches the most weight, and that weight."""
    reached: dict[str, int] = {}
    best, most, end = found[0].start, 0.0, 0
    for place, _, term in found:
        before = len(reached)
        while end < len(found) and found[end].start < place + REACH:
            reached[found[end].term] = reached.get(found[end].term, 0) + 1
            end += 1
        if len(reached) > before and (weight := weight_of(reached, weights)) > most:
            best, most = place, weight
        reached[term] -= 1
        if not reached[term]:
            del reached[term]
    return best, most


def weight_of(terms: Container[str], weights: Mapping[str, float]) -> float:
    return sum(weight for term, weight in weights.items() if term in terms)

"""The place in an entry where a query's terms stand closest together."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from teaparty_site.recall.entries import IndexEntry, Section
from teaparty_site.recall.query import Phrase, inside_word
from teaparty_site.recall.sentences import SENTENCE_END
from teaparty_site.recall.tokens import INNER_WORD, RUN, normalised, term_of, unaccented
from teaparty_site.recall.words import other_forms

REACH = 140  # characters from a passage's first match to its last
PAIR = 1.5  # what two terms gain, of the lighter one's weight, for following each other as asked
PAIR_GAP = 6  # characters between those two: room for "the" or "my"
MOST_MATCHES = 200  # weighed for each term

_REWRITTEN_ENDING = re.compile("(?<=.)(ie|le|[eiy])$")  # "happi" is not how "happy" begins


class Match(NamedTuple):
    start: int
    end: int
    term: str


class _Sentence(NamedTuple):
    start: int  # of its first match
    terms: set[str]  # with those of its heading, so a sentence that adds one beats the heading


class Passage(NamedTuple):
    section: Section
    start: int  # in the section's text
    weight: float  # of its distinct terms, and more if they follow each other as in the query
    is_exact: bool  # it has the phrase


def best_passage(entry: IndexEntry, weights: Mapping[str, float], phrase: Phrase | None) -> Passage:
    """In the body if that has any term, else in the description, else the opening.

    `weights` has the terms in the order of the query.
    """
    opening = entry.sections[0] if entry.sections else Section("", 1, entry.about)
    for sections in (entry.sections, (opening._replace(text=entry.about),)):
        # The gap keeps a passage or a phrase from running on into the next section.
        gap = f" {'0' * REACH} "
        folded = gap.join(fold_in_place(section.text) for section in sections)
        if found := matches(folded, weights, gap.join(section.text for section in sections)):
            starts = [0, *accumulate(len(section.text) + len(gap) for section in sections)]
            densest, weight = _densest(found, weights)
            place = _best_sentence(_by_sentence(found, sections, starts), weights, densest)
            exact = phrase.find(folded) if phrase else -1
            if exact >= 0 and phrase and not phrase.is_word:
                place, weight = exact, max(weight, weight_of(phrase.terms, weights))
            weight += PAIR * _pairs(found, weights)
            number = bisect_right(starts, place) - 1
            return Passage(sections[number], place - starts[number], weight, exact >= 0)
    return Passage(opening, 0, 0.0, False)


def matches(folded: str, weights: Mapping[str, float], written: str) -> list[Match]:
    """`folded` is `fold_in_place(written)`."""
    plain = unaccented(folded)
    inner = (Match(*word.span(), term_of(word[0].lower())) for word in INNER_WORD.finditer(written))
    whole = (
        Match(start, end, term)
        for term in weights
        for form in (term, *other_forms(term))
        for start, end in islice(_find(plain, form), MOST_MATCHES)
    )
    return sorted((*whole, *islice((one for one in inner if one.term in weights), MOST_MATCHES)))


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


def _find(folded: str, term: str) -> Iterator[tuple[int, int]]:
    """Where a term stands. Looking for its first letters spares stemming the whole text."""
    cjk = (run := RUN.match(term)) and run[1]
    start = term if cjk else _REWRITTEN_ENDING.sub("", term)
    place = folded.find(start)
    while place >= 0:
        if cjk:
            yield place, place + len(term)
        elif not inside_word(folded, place):
            word = RUN.match(folded, place)
            if word and term_of(word[0]) == term:
                yield place, word.end()
        place = folded.find(start, place + 1)


def _by_sentence(
    found: list[Match], sections: Sequence[Section], starts: list[int]
) -> list[_Sentence]:
    """The sentences that have matches. Matches out of each other's reach never share one."""
    sentences: list[_Sentence] = []
    number, last = -1, 0
    for match in found:
        if is_new_section := match.start >= starts[number + 1]:
            number = bisect_right(starts, match.start) - 1
            in_heading: set[str] = set()
        section, place = sections[number], match.start - starts[number]
        is_apart = is_new_section or place - last > REACH
        if is_apart or SENTENCE_END.search(section.text, last, place + 1):
            sentences.append(_Sentence(match.start, set(in_heading)))
        if place < len(section.heading) and section.text.startswith(section.heading):
            in_heading.add(match.term)
        sentences[-1].terms.add(match.term)
        last = place
    return sentences


def _best_sentence(sentences: list[_Sentence], weights: Mapping[str, float], densest: int) -> int:
    """The first match of the weightiest one. Of equals, the nearest to the densest place wins."""
    return max(
        sentences, key=lambda one: (weight_of(one.terms, weights), -abs(one.start - densest))
    ).start


def _pairs(found: list[Match], weights: Mapping[str, float]) -> float:
    """The weight of the query's neighbouring terms that are neighbours in the text too."""
    met = {(a.term, b.term) for a, b in pairwise(found) if 0 <= b.start - a.end <= PAIR_GAP}
    return _weight_of_pairs(met, weights)


def _weight_of_pairs(met: Container[tuple[str, str]], weights: Mapping[str, float]) -> float:
    return sum(min(weights[a], weights[b]) for a, b in pairwise(weights) if (a, b) in met)


def name_weight(name: list[str], weights: Mapping[str, float]) -> float:
    """What the terms of a name weigh as a passage of their own."""
    met = set(pairwise(term for term in name if term in weights))
    return weight_of(name, weights) + PAIR * _weight_of_pairs(met, weights)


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

"""The stretch of a text that best shows why it was found."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from teaparty_site.recall.tokens import CJK, RUN, normalised, term_of

WIDTH = 180  # characters
LEAD = 40  # of them before the first match
MOST_MATCHES = 200  # weighed for each term

_IS_CJK = re.compile(f"[{CJK}]")
_REWRITTEN_ENDING = re.compile("(?<=.)(ie|le|[eiy])$")  # "happi" is not how "happy" begins
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def snippet(texts: Sequence[str], weights: Mapping[str, float]) -> str:
    """One line around the weightiest terms of the first text that has any, else an opening."""
    for text in texts:
        if matches := _matches(text, weights):
            return _excerpt(text, _best_start(matches, weights))
    return _excerpt(next(filter(None, texts), ""), 0)


def _matches(text: str, weights: Mapping[str, float]) -> list[tuple[int, str]]:
    folded = _fold_in_place(text)
    return sorted(
        (place, term) for term in weights for place in islice(_places(folded, term), MOST_MATCHES)
    )


def _fold_in_place(text: str) -> str:
    """The text normalised as far as can be without moving any character."""
    if unicodedata.is_normalized("NFKC", text) and len(lower := text.lower()) == len(text):
        return lower
    return "".join(map(_fold_character, text))


@lru_cache(maxsize=1 << 14)
def _fold_character(character: str) -> str:
    return normalised(character)[:1] or character


def _places(folded: str, term: str) -> Iterator[int]:
    """Where a term stands. Looking for its first letters spares stemming the whole text."""
    cjk = _IS_CJK.match(term)
    start = term if cjk else _REWRITTEN_ENDING.sub("", term)
    place = folded.find(start)
    while place >= 0:
        if cjk:
            yield place
        elif not _inside_word(folded, place):
            word = RUN.match(folded, place)
            if word and term_of(word[0]) == term:
                yield place
        place = folded.find(start, place + 1)


def _inside_word(text: str, place: int) -> bool:
    pair = text[place - 1 : place + 1] if place else ""
    return len(pair) == 2 and pair.isalnum() and not _IS_CJK.search(pair)


def _best_start(matches: list[tuple[int, str]], weights: Mapping[str, float]) -> int:
    """The first match from which one snippet reaches the most weight in distinct terms."""
    reached: Counter[str] = Counter()
    best, most, end = 0, 0.0, 0
    for place, term in matches:
        while end < len(matches) and matches[end][0] < place + WIDTH - 2 * LEAD:
            reached[matches[end][1]] += 1
            end += 1
        weight = sum(weights[found] for found in sorted(reached))
        if weight > most:
            best, most = place, weight
        reached[term] -= 1
        if not reached[term]:
            del reached[term]
    return best


def _excerpt(text: str, match: int) -> str:
    start = max(0, min(match - LEAD, len(text) - WIDTH))
    end = min(len(text), start + WIDTH)
    start = next((at for at in range(start, match) if not _inside_word(text, at)), match)
    end = next((at for at in range(end, end - 20, -1) if not _inside_word(text, at)), end)
    line = " ".join(_CONTROLS.sub(" ", text[start:end]).split())
    return f"{'…' if start else ''}{line}{'…' if end < len(text) else ''}"

"""“Did you mean”, from the words of one seat's own entries."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from teaparty_site.base.names import edit_distance
from teaparty_site.recall.entries import IndexEntry
from teaparty_site.recall.query import NARROWING
from teaparty_site.recall.tokens import MARKS, RUN, normalised, query_tokens

MOST_GUESSES = 4  # for one query
LONG_WORD = 8  # from this many letters, two slips are forgiven
MOST_ADDED = 6  # letters, to complete a word

_PIECE = re.compile(rf"{NARROWING}|[\w{MARKS}]+")


def words_of(entry: IndexEntry) -> set[str]:
    """Chinese has no spaces to tell its words by, so only its names are offered."""
    names, text = map(normalised, entry.fields)
    found = {run or word for run, word in RUN.findall(names)}
    found.update(word for _, word in RUN.findall(text))
    return {word for word in found if 3 <= len(word) <= 32 and word.isalpha()}


class Vocabulary:
    def __init__(self, words: Callable[[], Iterable[str]], spread: Callable[[str], int]) -> None:
        """`spread` says how many entries have a term."""
        self._words, self._spread = words, spread
        self._by_length: dict[int, list[str]] = defaultdict(list)

    def respelt(self, typed: str) -> str | None:
        """The query with known words in place of unknown ones. Filters and exclusions stay."""
        guesses: dict[str, str | None] = {}

        def mend(found: re.Match[str]) -> str:
            word = normalised(found[0])
            is_word = word.isalpha() and (3 if found[1] else 4) <= len(word) <= 32
            if is_word and len(guesses) < MOST_GUESSES and not self._commonness(word):
                guesses[word] = self._nearest(word)
            return guesses.get(word) or found[0]

        def mend_words(piece: re.Match[str]) -> str:
            return piece[0] if piece.lastindex else RUN.sub(mend, piece[0])

        mended = _PIECE.sub(mend_words, typed)
        return mended if any(guesses.values()) else None

    def _commonness(self, word: str) -> int:
        return min(map(self._spread, query_tokens(word)), default=0)

    def _nearest(self, typed: str) -> str | None:
        if not self._by_length:
            for word in set(self._words()):
                self._by_length[len(word)].append(word)
        slips, letters = 1 + (len(typed) >= LONG_WORD), set(typed)
        near = [
            (distance, -commonness, word)
            for length in range(len(typed) - slips, len(typed) + slips + 1)
            for word in self._by_length[length]
            if (word[0] == typed[0] or word[-1] == typed[-1])
            and len(letters.difference(word)) <= slips
            and len(set(word) - letters) <= slips
            and (distance := edit_distance(typed, word)) <= slips
            and (commonness := self._commonness(word))
        ]
        # A word that was broken off is one slip from its whole.
        near += [
            (1, -self._commonness(word), word)
            for length in range(len(typed) + 2, len(typed) + MOST_ADDED + 1)
            for word in self._by_length[length]
            if word.startswith(typed)
        ]
        return min(near)[2] if near else None

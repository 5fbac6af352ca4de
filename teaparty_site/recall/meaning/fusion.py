"""What nearness in meaning adds to an entry's score by words."""

from collections.abc import Mapping
from typing import NamedTuple

from teaparty_site.recall.entries import IndexEntry
from teaparty_site.recall.meaning.sentences import sentences_of
from teaparty_site.recall.passages import Passage

UNRELATED = 0.2  # a cosine up to this adds nothing
ALONE = 0.35  # the cosine that makes a hit of an entry with none of the query's words
WEIGHT = 18.0  # the score for each unit of cosine over `UNRELATED`
FOREIGN = 100.0  # added to that weight when no entry has any of the query's terms
WHOLE = 0.4  # how far the entry as a whole counts, against its nearest sentence
_LEAST = 0.001  # so that no hit scores nothing


class Near(NamedTuple):
    """The sentence of an entry that is nearest to a query."""

    cosine: float
    sentence: int  # its place in `sentences_of` the entry
    whole: float  # the cosine with the mean of all the entry's sentences

    def passage(self, entry: IndexEntry) -> Passage:
        """One whose excerpt opens with the sentence."""
        section, start, _ = sentences_of(entry)[self.sentence]
        return Passage(section._replace(text=section.text[start:]), 0, 0.0, False)


def fuse(scores: dict[int, float], nearness: Mapping[int, Near], known: float) -> dict[int, Near]:
    """Raise the scores. Gives the entries that owe more to their meaning than to their words.

    Scores are added, not ranks: a rare word that matches still outweighs a vague likeness, and the
    stray word that a question shares with a note in another language does not. `known` is the
    share of the query's terms that some entry has.
    """
    # The power keeps one or two unknown words from changing the balance.
    weight = WEIGHT + FOREIGN * (1 - known) ** 4
    by_meaning = {}
    for number, near in nearness.items():
        if number in scores or near.cosine >= ALONE:
            likeness = (1 - WHOLE) * near.cosine + WHOLE * near.whole
            words, gain = scores.get(number, 0.0), weight * max(likeness - UNRELATED, _LEAST)
            scores[number] = words + gain
            if gain > words:
                by_meaning[number] = near
    return by_meaning

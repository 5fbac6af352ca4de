"""Decide which shared runs of words are copies of hidden text, and where each starts and ends."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teaparty_site.access.policy import Seats
from teaparty_site.base.names import fold, stem_of
from teaparty_site.checks import shingles
from teaparty_site.checks.places import Place
from teaparty_site.checks.shingles import SHINGLE, Indexes, changes, common_length

_MOST_PLACES = 5  # what stands in more places is boilerplate
_WORD, _CHARACTER, _NUMBER = 8, 5, 2
_PASSAGE = 190  # 24 words or 38 CJK characters
_EDIT = 6  # tokens that may be changed inside one run
_FEWEST_DISTINCT = 12  # tokens; with fewer it is a table's frame or a filler
_TEMPLATES = re.compile(r"(?:^|/)[\W\d_]*(?:templates?|templater|模板|模版)/", re.IGNORECASE)
# Two notes that cite one page or show one picture have not copied each other.
_ADDRESS = re.compile(r"https?://[!-(*-~]+|\]\([^()\s]+\)|!\[\[[^\[\]\n]+\]\]|</?[a-z][^<>\n]*>")
# Editors' plugins write these blocks, much alike from note to note.
_PLUGIN_BLOCK = re.compile(
    r"```(?:yaml:dbfolder|dataview(?:js)?|tasks|query|button)\b(?:[^`]|`(?!``))*+"
)


class Spot(NamedTuple):
    place: Place
    newlines: int  # before it, in the place's text
    words: str


class Run(NamedTuple):
    copy: Spot
    source: Spot
    gain: Seats


class _Seed(NamedTuple):
    position: int
    source: int
    source_position: int
    gain: Seats


@dataclass
class _Match:
    start: int
    end: int
    source: int
    source_start: int
    gain: Seats


class _Text:
    def __init__(self, place: Place) -> None:
        self.place = place
        self.tokens = shingles.tokenize(place.text)

    @cached_property
    def _starts(self) -> Indexes:
        return self.tokens.starts()

    @cached_property
    def _newlines(self) -> Indexes:
        return np.flatnonzero(self._bytes == ord("\n"))

    @cached_property
    def _bytes(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.place.text.encode("ascii", "replace"), np.uint8)

    def weights(self, boilerplate: Indexes) -> Indexes:
        ends = self.tokens.ends
        weights = np.where(self.tokens.kinds[ends] == shingles.CJK, _CHARACTER, _WORD)
        last = self._bytes[ends]
        weights[(last >= ord("0")) & (last <= ord("9"))] = _NUMBER
        text = self.place.text
        spans = [
            found.span() for kind in (_ADDRESS, _PLUGIN_BLOCK) for found in kind.finditer(text)
        ]
        for start, end in ends.searchsorted(spans).tolist():
            weights[start:end] = 0
        weights[boilerplate[:, None] + np.arange(SHINGLE)] = 0
        return weights

    def spot(self, start: int, end: int) -> Spot:
        offset = self._starts[start]
        words = self.place.text[offset : self.tokens.ends[end - 1] + 1]
        return Spot(self.place, int(self._newlines.searchsorted(offset)), words)


def copied_runs(places: Sequence[Place]) -> Iterator[Run]:
    rows = shingles.repeats([place.text for place in places])
    if not len(rows.group):
        return
    holds = changes(rows.group) | changes(rows.text)  # a place counts once for a fingerprint
    is_template = np.array([bool(_TEMPLATES.search(place.path)) for place in places])
    common = np.bincount(rows.group[holds]) > _MOST_PLACES
    common[rows.group[is_template[rows.text]]] = True
    boilerplate = np.flatnonzero(common[rows.group])
    boilerplate = boilerplate[rows.text[boilerplate].argsort()]
    bounds = rows.text[boilerplate].searchsorted(np.arange(len(places) + 1))
    text_of = lru_cache(64)(lambda index: _Text(places[index]))

    for index, seeds in sorted(_seeds(places, rows, holds, common).items()):
        copy = text_of(index)
        matches: list[_Match] = []
        for seed in sorted(seeds):
            if not matches or seed.position + SHINGLE > matches[-1].end:
                _grow(matches, seed, copy, text_of(seed.source))
            else:
                matches[-1].gain |= seed.gain
        matches = [m for m in matches if (m.end - m.start) * _WORD >= _PASSAGE]
        if not matches:
            continue
        weights = copy.weights(rows.position[boilerplate[bounds[index] : bounds[index + 1]]])
        for match in matches:
            own = weights[match.start : match.end]
            counted = copy.tokens.hashes[match.start : match.end][own > 0]
            if own.sum() >= _PASSAGE and len(set(counted.tolist())) >= _FEWEST_DISTINCT:
                source = text_of(match.source)
                origin = source.spot(match.source_start, match.source_start + SHINGLE)
                gain = match.gain - source.place.readers
                yield Run(copy.spot(match.start, match.end), origin, gain)


def _seeds(
    places: Sequence[Place],
    rows: shingles.Repeats,
    holds: NDArray[np.bool_],
    common: NDArray[np.bool_],
) -> dict[int, list[_Seed]]:
    """For each place, the fingerprints that it shows to seats from whom they are hidden."""
    numbers: dict[Seats, int] = {}
    audience = np.array([numbers.setdefault(place.readers, len(numbers)) for place in places])
    mixed = np.zeros(len(common), np.bool_)
    mixed[rows.group[changes(audience[rows.text]) & ~changes(rows.group)]] = True
    keep = (mixed & ~common)[rows.group]
    texts, positions = rows.text[keep].tolist(), rows.position[keep].tolist()
    firsts = holds[keep].tolist()
    judge = cache(lambda holders: _judge(places, holders))
    seeds: dict[int, list[_Seed]] = defaultdict(list)
    cuts = np.flatnonzero(changes(rows.group[keep])).tolist()
    for start, end in pairwise([*cuts, len(texts)]):
        first = {texts[row]: positions[row] for row in range(start, end) if firsts[row]}
        verdicts = judge(tuple(first))
        for row in range(start, end):
            if verdict := verdicts.get(texts[row]):
                source, gain = verdict
                seeds[texts[row]].append(_Seed(positions[row], source, first[source], gain))
    return seeds


def _judge(places: Sequence[Place], holders: tuple[int, ...]) -> dict[int, tuple[int, Seats]]:
    """Which holders of the same words are copies, each with its source and the seats who gain."""
    sources = [i for i in holders if not any(_quotes(places[i], places[j]) for j in holders)]
    verdicts = {}
    for index in holders:
        readers = places[index].readers
        hidden = [i for i in sources if readers - places[i].readers]
        narrower = [i for i in hidden if places[i].readers < readers]
        if not narrower and any(readers < places[i].readers for i in holders):
            continue  # an original: the finding belongs to the wider place
        gain = readers.difference(*(places[i].readers for i in hidden))
        if hidden and gain:
            verdicts[index] = min(hidden, key=lambda i: len(places[i].readers)), gain
    return verdicts


def _quotes(fact: Place, note: Place) -> bool:
    """A fact that repeats its source, or a property that repeats its note, hides nothing of it."""
    if fact.kind == "property":
        return fact.path == note.path and note.kind in ("note", "header")
    if not fact.record or note.record:
        return False
    names = (fact.record.source, *fact.record.source_notes)
    return any(fold(stem_of(name)) == fold(stem_of(note.path)) for name in names)


def _grow(matches: list[_Match], seed: _Seed, copy: _Text, source: _Text) -> None:
    """Add all that agrees on both sides of a seed, joined to the last match if that is near."""
    ours, theirs = copy.tokens.hashes, source.tokens.hashes
    here, there = seed.position, seed.source_position
    after = common_length(ours[here:], theirs[there:])
    if after < SHINGLE:
        return  # two fingerprints collided
    last = matches[-1] if matches else None
    before = common_length(ours[last.end if last else 0 : here][::-1], theirs[:there][::-1])
    if last and last.source == seed.source and here - before <= last.end + _EDIT:
        last.end = here + after
        last.gain |= seed.gain
    else:
        matches.append(_Match(here - before, here + after, seed.source, there - before, seed.gain))

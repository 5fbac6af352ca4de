"""One query put to one index: match, narrow, look closely at the best, and cite."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from teaparty_site.recall.entries import IndexEntry
from teaparty_site.recall.hits import Hit
from teaparty_site.recall.intent import Intent
from teaparty_site.recall.meaning.fusion import Near, fuse
from teaparty_site.recall.passages import Passage, best_passage, name_weight, weight_of
from teaparty_site.recall.query import Phrase, Query
from teaparty_site.recall.ranking import Ranker
from teaparty_site.recall.snippets import excerpt, highlights
from teaparty_site.recall.succession import rank_under_successors
from teaparty_site.recall.tokens import normalised, query_tokens
from teaparty_site.recall.words import FUNCTION_WORDS
from teaparty_site.view import End

FINALISTS = 20  # hits that are scored closely; fixed, so that a limit never changes the order
PASSAGE_TERMS = 32  # the weightiest
LONGEST_PHRASE = 300  # characters of a query that can match exactly
PASSAGE = 0.3  # what the weight of the best passage counts for
EXACT = 0.5  # of all terms' weight, for the query as a phrase in the text, and again as a name
NAMED = 1.0  # of the weight of a name's terms, by how much of that name they are
NEIGHBOUR = 0.5  # of the score of the last direct hit

Neighbours = Callable[[End], Iterable[End]]


def search(
    ranker: Ranker,
    query: Query,
    limit: int,
    neighbours: Neighbours | None,
    nearness: Mapping[int, Near],
) -> list[Hit]:
    hits = _Search(ranker, query, nearness).hits(max(limit, 0), neighbours)
    if not hits and query.phrases and query.is_question:
        # A quotation in a question may be misremembered, so try its words alone.
        return search(ranker, replace(query, phrases=()), limit, neighbours, nearness)
    return hits


class _Search:
    def __init__(self, ranker: Ranker, query: Query, nearness: Mapping[int, Near]) -> None:
        self._ranker, self._query, self._rows = ranker, query, ranker.rows
        self._intent = Intent(query, self._rows)
        self._successors = self._intent.successors(ranker.successors)
        self._scores, weights = ranker.scores(self._intent.terms)
        known = len(weights) / max(len(self._intent.terms), 1)
        self._by_meaning = fuse(self._scores, nearness, known)
        self._intent.weigh(self._scores)
        self._weights = dict(sorted(weights.items(), key=lambda item: -item[1])[:PASSAGE_TERMS])
        # Words of grammar are everywhere: finding them all is slow, and shows nothing.
        found = [term for term in self._intent.terms if term in self._weights]
        telling = [term for term in found if term not in FUNCTION_WORDS] or found
        self._in_passages = {term: ranker.passage_weight(term) for term in telling}
        self._whole = Phrase(query.words[:LONGEST_PHRASE])
        self._required = [(phrase, ranker.having(phrase.terms)) for phrase in query.phrases]
        self._excluded = [(phrase, ranker.having(phrase.terms)) for phrase in query.without]
        self._entries: dict[int, IndexEntry] = {}
        self._passages: dict[int, Passage] = {}
        self._admitted: dict[int, bool] = {}

    def hits(self, limit: int, neighbours: Neighbours | None) -> list[Hit]:
        scores, rows = self._scores, self._rows
        if self._query.terms:
            for number in self._best(FINALISTS):
                scores[number] += self._bonus(number) * self._intent.factor(number)
            self._intent.put_listed_first(scores)
        elif self._query.filters or self._query.as_of:
            days = sorted({row.date for row in rows if self._query.admits(row)})
            ranks = {day: rank / len(days) for rank, day in enumerate(days, 1)}
            scores |= {n: ranks[row.date] for n, row in enumerate(rows) if row.date in ranks}
        rank_under_successors(scores, self._successors)
        best = self._best(limit)
        found = (hit for number in best for hit in self._hits_in(number))
        hits = [*self._intent.without_repeats(found)][:limit]
        if neighbours and best:
            hits += islice(self._around(best, neighbours), min(limit, len(rows)))
        return hits

    def _best(self, most: int) -> list[int]:
        scores, rows = self._scores, self._rows
        order = sorted(scores, key=lambda n: (-scores[n], rows[n].path, rows[n].id))
        return list(islice(filter(self._admits, order), min(most, len(order))))

    def _admits(self, number: int) -> bool:
        if number not in self._admitted:
            self._admitted[number] = self._is_allowed(number) and all(
                number in holders and self._has(number, phrase)
                for phrase, holders in self._required
            )
        return self._admitted[number]

    def _is_allowed(self, number: int) -> bool:
        if not self._query.admits(self._rows[number]):
            return False
        return not self._intent.is_too_late(number, self._entry) and not any(
            number in holders and (phrase.is_word or self._has(number, phrase))
            for phrase, holders in self._excluded
        )

    def _has(self, number: int, phrase: Phrase) -> bool:
        return any(phrase.find(normalised(text)) >= 0 for text in self._entry(number).fields)

    def _bonus(self, number: int) -> float:
        passage, total = self._passage(number), sum(self._weights.values())
        entry = self._entry(number)
        names = [query_tokens(name) for name in entry.names.split("\n")]
        # Any number of facts may have a subject; the note that bears its name goes before them.
        is_named = entry.kind == "note" and self._whole.terms in names
        exact = passage.is_exact and not self._whole.is_word
        # A name is a passage too, or a mention would outrank the note that bears the name.
        near = max(passage.weight, *(name_weight(name, self._in_passages) for name in names))
        named = max(map(self._naming, names))
        return PASSAGE * near + NAMED * named + EXACT * total * ((exact or is_named) + is_named)

    def _naming(self, name: list[str]) -> float:
        """The weight of the terms that a name has, by how much of the name they are."""
        shared = sum(term in self._weights for term in name)
        return weight_of(name, self._weights) * shared / len(name) if shared else 0.0

    def _around(self, best: list[int], neighbours: Neighbours) -> Iterator[Hit]:
        seen, score = set(best), NEIGHBOUR * self._scores[best[-1]]
        for number in best:
            start = self._rows[number].end
            for end in sorted(set(neighbours(start))):
                near = self._ranker.numbers.get(end)
                if near is not None and near not in seen and self._is_allowed(near):
                    seen.add(near)
                    yield replace(self._hit(near, score), via=start.name)

    def _entry(self, number: int) -> IndexEntry:
        if number not in self._entries:
            entry, later = self._ranker.entry(number), self._successors.get(number, ())
            self._entries[number] = self._intent.as_it_stood(entry, later)
        return self._entries[number]

    def _passage(self, number: int) -> Passage:
        if number not in self._passages:
            phrase = self._query.phrases[0] if self._query.phrases else self._whole
            entry = self._intent.focused(number, self._entry(number), self._weights)
            self._passages[number] = best_passage(entry, self._in_passages, phrase)
        return self._passages[number]

    def _hits_in(self, number: int) -> Iterator[Hit]:
        """One hit, or one for each part where the question asks for a list of them."""
        parts = self._intent.listed_parts(number, self._entry(number))
        passages = [Passage(part.section, 0, 0.0, False) for part in parts]
        for passage in passages or [self._shown(number)]:
            yield self._hit(number, self._scores[number], passage)

    def _shown(self, number: int) -> Passage:
        """The sentence nearest in meaning, unless the words or the time asked for say more."""
        entry, passage = self._entry(number), self._passage(number)
        if number not in self._by_meaning or passage.is_exact or self._query.phrases:
            return passage
        is_whole = self._intent.focused(number, entry, self._weights) == entry
        return self._by_meaning[number].passage(entry) if is_whole else passage

    def _hit(self, number: int, score: float, passage: Passage | None = None) -> Hit:
        entry, passage = self._entry(number), passage or self._passage(number)
        text = excerpt(passage, self._in_passages, entry.sections)
        return Hit(
            kind=entry.kind,
            path=entry.path,
            title=entry.title,
            snippet=text,
            score=score,
            id=entry.id,
            heading=passage.section.heading,
            line=passage.section.line,
            highlights=highlights(text, self._in_passages),
            date=self._intent.date_shown(entry, passage.section),
            superseded_by=entry.superseded_by,
        )

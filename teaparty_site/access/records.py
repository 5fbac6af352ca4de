"""The records that a seat may read, joined up inside its view."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial

from teaparty_site.base.lookup import Lookup
from teaparty_site.base.names import NotePath, digest, fold
from teaparty_site.view import End, Fact, Note, Relation
from teaparty_site.workspace.records import Record


class Ends:
    """What the end of a link may name: a note, a fact's id or a fact's subject."""

    def __init__(self, lookup: Lookup, facts: Mapping[str, Fact]) -> None:
        self._lookup, self._facts = lookup, facts

    @cached_property
    def _ids(self) -> dict[str, str]:
        return {fold(name): name for name in reversed(list(self._facts))}

    @cached_property
    def _subjects(self) -> dict[str, str]:
        subjects = (fact.subject for fact in self._facts.values())
        return {fold(subject): subject for subject in subjects}

    def fact(self, name: str) -> str | None:
        return name if name in self._facts else self._ids.get(fold(name))

    def find(self, name: str) -> End | None:
        # A path is taken from the root: if its note is hidden, no namesake may stand in for it.
        if found := self._lookup.find(f"/{name}" if name.lower().endswith(".md") else name):
            return End("note", found.path)
        if fact := self.fact(name):
            return End("fact", fact)
        subject = self._subjects.get(fold(name))
        return End("subject", subject) if subject else None


def note_lookup(notes: Mapping[NotePath, Note]) -> Lookup:
    return Lookup(notes, {path: note.shown.aliases for path, note in notes.items()})


def facts_and_relations(
    records: Sequence[Record], notes: Mapping[NotePath, Note]
) -> tuple[dict[str, Fact], tuple[Relation, ...]]:
    """Facts, newest first, and links. No order or id depends on a row's place in its file."""
    if not records:
        return {}, ()
    facts, _, ends = _joined_facts(records, note_lookup(notes))
    relations = {
        Relation(start, end, record.type)
        for record in records
        if record.ends
        and (start := ends.find(record.ends[0]))
        and (end := ends.find(record.ends[1]))
    }
    return facts, tuple(sorted(relations))


def facts_with_rows(
    records: Sequence[Record], notes: Mapping[NotePath, Note]
) -> tuple[dict[str, Fact], dict[str, list[Record]]]:
    """The facts of `facts_and_relations`, and for each id the rows that it stands for."""
    return _joined_facts(records, note_lookup(notes if records else {}))[:2]


def _joined_facts(
    records: Sequence[Record], lookup: Lookup
) -> tuple[dict[str, Fact], dict[str, list[Record]], Ends]:
    find_source = cache(partial(source_note, lookup))
    rows: dict[Fact, list[Record]] = {}
    for record in records:
        if not record.ends:
            rows.setdefault(_fact(record, find_source), []).append(record)
    facts: dict[str, Fact] = {}
    origins: dict[str, list[Record]] = {}
    spelling: dict[str, str] = {}
    for fact, saying_it in sorted(rows.items(), key=lambda row: _order(row[0]), reverse=True):
        name = fact.id
        if not name or name in facts:
            name = f"{name or 'fact'}-{digest(repr(fact), 10)}"
        subject = spelling.setdefault(fold(fact.subject), fact.subject)
        if name != fact.id or subject != fact.subject:
            fact = fact._replace(id=name, subject=subject)
        facts[name], origins[name] = fact, saying_it
    ends = Ends(lookup, facts)
    _join_successors(facts, origins, ends)
    return facts, origins, ends


def source_note(lookup: Lookup, name: str, exact: bool) -> NotePath | None:
    """With `exact`, a path is taken from the root, so no namesake stands in for a hidden note."""
    if exact and (name.lower().endswith(".md") or "/" in name or "\\" in name):
        found = lookup.find("/" + name)
        return NotePath(found.path) if found else None
    named = lookup.every(name)
    return NotePath(named[0]) if named else None


def _order(fact: Fact) -> tuple[str, str, str, str, tuple[str, ...], str]:
    return fact.date, fact.id, fact.text, fact.subject, fact.tags, fact.source or ""


def _fact(record: Record, find_source: Callable[[str, bool], NotePath | None]) -> Fact:
    # Whoever reads a record that follows its source also reads every note that it could mean.
    follows = record.source_notes and not (record.statement and record.statement.audiences)
    source = find_source(record.source, not follows) if record.source else None
    return Fact(record.id, record.text, record.subject, record.date, record.tags, source)


def _join_successors(facts: dict[str, Fact], origins: dict[str, list[Record]], ends: Ends) -> None:
    pairs: set[tuple[str, str]] = set()  # old, new
    for name, records in origins.items():
        for record in records:
            if not (record.supersedes or record.superseded_by):
                continue
            pairs |= {(old, name) for typed in record.supersedes if (old := ends.fact(typed))}
            pairs |= {(name, new) for typed in record.superseded_by if (new := ends.fact(typed))}
    for old, new in sorted(pairs):
        if old != new:
            facts[old] = facts[old]._replace(superseded_by=(*facts[old].superseded_by, new))
            facts[new] = facts[new]._replace(supersedes=(*facts[new].supersedes, old))

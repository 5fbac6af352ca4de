"""The tags and subjects of a view, with what stands under each."""

from dataclasses import dataclass, field
from functools import lru_cache

from teaparty_site.base.names import fold, folders_above
from teaparty_site.view import Fact, Note, View


@dataclass
class Tag:
    name: str  # as first spelt in the view
    notes: list[Note] = field(default_factory=list)  # those of nested tags too
    facts: list[Fact] = field(default_factory=list)


@lru_cache(maxsize=1 << 15)
def _with_parents(names: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    return tuple({fold(n): n for name in names for n in folders_above(name + "/") if n}.items())


def tags_of(view: View) -> dict[str, Tag]:
    """By folded name, in order. `a/b` implies `a`."""
    tags: dict[str, Tag] = {}
    for note in view.notes.values():
        for key, name in _with_parents(note.tags):
            (tags.get(key) or tags.setdefault(key, Tag(name))).notes.append(note)
    for fact in view.facts.values():
        for key, name in _with_parents(fact.tags):
            (tags.get(key) or tags.setdefault(key, Tag(name))).facts.append(fact)
    return dict(sorted(tags.items()))


def subjects_of(view: View) -> dict[str, list[Fact]]:
    subjects: dict[str, list[Fact]] = {}
    for fact in view.facts.values():
        if fact.subject:
            subjects.setdefault(fact.subject, []).append(fact)
    return dict(sorted(subjects.items()))

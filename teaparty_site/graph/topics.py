"""The tags and subjects of a view, with what stands under each."""

from dataclasses import dataclass, field

from teaparty_site.base.lazy import Lazy
from teaparty_site.base.names import fold, folders_above
from teaparty_site.view import Fact, Note, View


@dataclass(eq=False)
class Tag:
    name: str  # as first spelt in the view
    notes: list[Note] = field(default_factory=list)  # those of nested tags too
    facts: list[Fact] = field(default_factory=list)


def tags_of(view: View) -> dict[str, Tag]:
    """By folded name, in order. `a/b` implies `a`."""
    tags: dict[str, Tag] = {}

    def implied_by(name: str) -> list[Tag]:
        return [tags.setdefault(fold(n), Tag(n)) for n in folders_above(name + "/") if n]

    implied = Lazy(implied_by)
    for note in view.notes.values():
        for tag in {tag for name in note.tags for tag in implied[name]}:
            tag.notes.append(note)
    for fact in view.facts.values():
        for tag in {tag for name in fact.tags for tag in implied[name]}:
            tag.facts.append(fact)
    return dict(sorted(tags.items()))


def subjects_of(view: View) -> dict[str, list[Fact]]:
    subjects: dict[str, list[Fact]] = {}
    for fact in view.facts.values():
        if fact.subject:
            subjects.setdefault(fact.subject, []).append(fact)
    return dict(sorted(subjects.items()))

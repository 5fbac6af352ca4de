"""How each query that ran in a view came out, so that the checks need not run it again."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from teaparty_site.notes.document import Fence
from teaparty_site.query.results import Failure, Result
from teaparty_site.view import View


class Call(NamedTuple):
    """All that a result depends on, apart from the view."""

    language: str
    code: str
    this: str
    view_name: str

    @property
    def fence(self) -> Fence:
        return Fence(self.language, self.code, 1)


class Outcome(NamedTuple):
    """Small and plain, so that a worker can hand it back."""

    failures: tuple[Failure, ...]
    empty: tuple[int, ...]  # the places of the answers that have no rows

    @classmethod
    def of(cls, answers: Sequence[Result | Failure]) -> "Outcome":
        return cls(
            tuple(answer for answer in answers if isinstance(answer, Failure)),
            tuple(n for n, answer in enumerate(answers) if is_empty(answer)),
        )


Outcomes = dict[Call, Outcome]
_outcomes: "WeakKeyDictionary[View, Outcomes]" = WeakKeyDictionary()


def outcomes_in(view: View) -> Outcomes:
    """For findings only. No page may be made from these."""
    return _outcomes.setdefault(view, {})


def is_empty(answer: Result | Failure) -> bool:
    if isinstance(answer, Failure):
        return False
    if answer.kind == "value":
        return answer.groups[0].rows[0].cells[0] is None
    return not any(group.rows for group in answer.groups)

"""The limit on a query's work. It counts steps and not time, so every machine gives one result."""

from teaparty_site.base import limits


class QueryError(Exception):
    """Why a query has no result, in words for its author."""

    def __init__(self, problem: str, remedy: str = "", line: int = 0) -> None:
        """`line` counts from 1 within the query's own text; 0 stands for the whole query."""
        super().__init__(problem)
        self.problem, self.remedy, self.line = problem, remedy, line


class TooMuchWork(QueryError):
    """Ends the whole query, even in a language that passes over a row's errors."""


class Work:
    def __init__(self) -> None:
        self.left = limits.QUERY_STEPS
        self._paid: set[object] = set()

    def spend(self, steps: int = 1) -> None:
        """Call it before making something large, with about the number of its items."""
        self.left -= steps
        if self.left < 0:
            raise TooMuchWork(
                f"it takes more than {limits.QUERY_STEPS:,} steps",
                "let it look at fewer notes, or make fewer rows",
            )

    def spend_once(self, on: object, steps: int) -> None:
        if on not in self._paid:
            self._paid.add(on)
            self.spend(steps)

    def spend_on_text(self, characters: int) -> None:
        self.spend(1 + characters // 20)

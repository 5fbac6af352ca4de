"""Progress reports from long-running work."""

from collections.abc import Collection, Iterator
from typing import TypeVar

T = TypeVar("T")


class Progress:
    """Reports nothing. The command line has a subclass that shows progress."""

    def begin(self, step: str, total: int | None = None) -> None:
        pass

    def advance(self, done: int = 1) -> None:
        pass

    def over(self, step: str, items: Collection[T]) -> Iterator[T]:
        self.begin(step, len(items))
        for item in items:
            yield item
            self.advance()

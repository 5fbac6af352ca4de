"""Where code and quotations stand in a Markdown text, as a real parser sees them."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import Any

Range = tuple[int, int]  # UTF-8 byte offsets, the end excluded


@cache
def _parser() -> Any:
    from pyromark import Markdown, Options

    return Markdown(options=Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES)


def _starts(data: bytes) -> Iterator[tuple[dict[str, Any], Range]]:
    for event, where in _parser().events_with_range(data.decode()):
        if isinstance(event, dict):
            start = event.get("Start", event)
            if isinstance(start, dict):
                yield start, (where["start"], where["end"])


class Code:
    """The fenced blocks and code spans of a text.

    Indented code is left out on purpose: people indent prose, and what they hid must stay hidden.
    """

    def __init__(self, data: bytes) -> None:
        self.ranges: list[Range] = []
        if b"`" in data or b"~~~" in data:
            self.ranges = sorted(
                where
                for event, where in _starts(data)
                if "Code" in event or isinstance(event.get("CodeBlock"), dict)
            )

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self.ranges, offset, key=lambda where: where[0])
        return index > 0 and offset < self.ranges[index - 1][1]


def quotations(data: bytes) -> list[Range]:
    return [where for event, where in _starts(data) if "BlockQuote" in event]

"""A quick guess at where code stands, for the few things that must be found before parsing.

The guess knows nothing of containers, math or HTML. Whoever relies on it must either have the
tree confirm it, as `comments.py` does, or do no harm when it is wrong, as `masks.py` does.
"""

import re
from functools import lru_cache

LINE_START = r"(?:[ \t>]|(?:[-+*]|[0-9]{1,9}[.)])[ \t])*+"  # indents, `>` and list markers
# Each branch starts with a plain character, which lets the search skip ahead.
_MARK = re.compile(r"\\[\\`]|``*+|~~~++")
_BEFORE_A_FENCE = re.compile(LINE_START)
_LONGEST_INDENT = 200


class CodeGuess:
    """Reads a text once, from the start. Ask about rising offsets only."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._read = 0  # how far we have read; the end of the code, while inside some
        self._prose_fence_ends: set[int] = set()

    def covers(self, offset: int) -> bool:
        while self._read <= offset:
            mark = _MARK.search(self._text, self._read, offset)
            if not mark:
                self._read = offset
                return False
            self._read = self._end_of_code(mark)
        return True

    def resume_at(self, offset: int) -> None:
        """Pass over a stretch whose backticks mean nothing, such as a comment."""
        self._read = offset

    def _end_of_code(self, mark: re.Match[str]) -> int:
        text, (start, end) = self._text, mark.span()
        if mark[0][0] == "\\" or end in self._prose_fence_ends:
            return end
        if len(mark[0]) >= 3 and self._starts_line(start):
            line_end = text.find("\n", end) % (len(text) + 1)
            if mark[0][0] == "~" or text.find("`", end, line_end) < 0:
                closing = _closing_fence(mark[0]).search(text, line_end)
                if not text.startswith("ad-", end):  # such a fence is a callout, and holds prose
                    return closing.end() if closing else len(text)
                self._prose_fence_ends.add(closing.end() if closing else 0)
                return end
        if mark[0][0] == "`":
            closing = _closing_ticks(len(mark[0])).search(text, end)
            if closing and closing[0][0] == "`":
                return closing.end()
        return end

    def _starts_line(self, offset: int) -> bool:
        earliest = max(offset - _LONGEST_INDENT, 0)
        line = self._text.rfind("\n", earliest, offset) + 1 or earliest
        return _BEFORE_A_FENCE.fullmatch(self._text, line, offset) is not None


@lru_cache(maxsize=32)
def _closing_fence(fence: str) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t>]*+{fence[0]}{{{len(fence)},}}+(?=[ \t]*(?:\n|\Z))")


@lru_cache(maxsize=32)
def _closing_ticks(count: int) -> re.Pattern[str]:
    """As many backticks again, or else the end of the paragraph."""
    next_block = r"[ \t>]*+(?:\n|[-+*#]++[ \t]|[0-9]++[.)][ \t]|```|~~~|\|)"
    return re.compile(rf"(?<!`)`{{{count}}}(?!`)|\n{next_block}")

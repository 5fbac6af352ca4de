"""Where a comment ends, if it holds marks like its own."""

import re
from bisect import bisect_right
from functools import cached_property

_HTML_MARK = re.compile("<!--|-->")
_FENCE_LINE = re.compile(r"^[ \t>]*+(```++|~~~++)([^`\n]*+)$", re.MULTILINE)
_LONE_MARK = re.compile(r"^[ \t>]*+%%[ \t]*$", re.MULTILINE)


class CommentEnds:
    def __init__(self, text: str) -> None:
        self._text = text

    def of(self, start: int, closer: int) -> int:
        """The end of the comment that opens at `start`, given its first closing mark."""
        text = self._text
        if text.startswith("<", start):
            nests = text.find("<!--", start + 4, closer) >= 0
            return max(self._html_ends.get(start, 0) if nests else 0, closer + 3)
        position = start
        while (end := self._fence_end(position, closer)) and (later := text.find("%%", end)) >= 0:
            position, closer = end, later
        return closer + 2

    @cached_property
    def _html_ends(self) -> dict[int, int]:
        ends, opened = {}, []
        for mark in _HTML_MARK.finditer(self._text):
            if mark[0] == "<!--":
                opened.append(mark.start())
            elif opened:
                ends[opened.pop()] = mark.end()
        return ends

    @cached_property
    def _fence_lines(self) -> list[re.Match[str]]:
        return list(_FENCE_LINE.finditer(self._text))

    def _fence_end(self, start: int, mark: int) -> int:
        """The end of a whole fence that opens after `start` and holds `mark`; else 0."""
        inside = self._text[start:mark]
        if "\n" not in inside or not ("```" in inside or "~~~" in inside):
            return 0
        lines = self._fence_lines
        opening: re.Match[str] | None = None
        for index in range(bisect_right(lines, start, key=re.Match.start), len(lines)):
            line = lines[index]
            closes = opening and line[1].startswith(opening[1]) and not line[2].strip()
            if line.start() > mark:
                # Beside a `%%` on a line of its own, the comment held only half a fence.
                whole = (
                    opening
                    and closes
                    and not _LONE_MARK.search(self._text, opening.end(), line.end())
                )
                return line.end() if whole else 0
            opening = None if closes else opening or line
        return 0

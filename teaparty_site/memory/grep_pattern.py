"""A pattern with ripgrep's meanings, which is refused if it takes too long."""

import re
from collections.abc import Sequence
from math import prod
from time import thread_time

import regex

from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted

Span = tuple[int, int]

SECONDS = 5.0  # of processor time, for all the matching of one search
_MOST_COPIES = 100_000
_ESCAPE = re.compile(r"\\[pPNxuU]\{[^}]*\}|\\[pP].|\\.|\(\?P?<\w+>")
_REPEAT = re.compile(r"(\))?\{(\d+)")


class Pattern:
    """Any of several patterns. Make a new one for each search: it keeps count of the time."""

    def __init__(
        self,
        patterns: Sequence[str],
        *,
        ignore_case: bool,
        smart_case: bool,
        fixed: bool,
        word: bool,
        whole_line: bool,
        seconds: float,
    ) -> None:
        if smart_case and not ignore_case:
            typed = "".join(p if fixed else _ESCAPE.sub("", p) for p in patterns)
            ignore_case = typed == typed.lower()
        flags = regex.IGNORECASE if ignore_case else 0
        sources = [regex.escape(p) if fixed else p for p in patterns]
        for source in sources:  # alone first, or `a)(b` would pass inside our own brackets
            _compiled(source, flags)
        either = "|".join(f"(?:{source})" for source in sources)
        # `(?|` numbers each pattern's groups from 1, so that its own `\1` keeps its meaning.
        either = f"(?|{either})" if sources else "(?!)"
        if whole_line:
            either = rf"\A{either}\Z"
        elif word:
            either = rf"(?<!\w){either}(?!\w)"
        self._regex = _compiled(either, flags, checked=True)
        self._seconds = self._left = seconds

    def spans(self, lines: Sequence[str]) -> dict[int, tuple[Span, ...]]:
        """For the index of each line that matches, where it does."""
        found = {}
        search, every = self._regex.search, self._regex.finditer
        deadline = thread_time() + self._left
        try:
            for index, line in enumerate(lines):
                if (left := deadline - thread_time()) <= 0:
                    raise TimeoutError
                if search(line, timeout=left):
                    found[index] = tuple([match.span() for match in every(line, timeout=left)])
        except (TimeoutError, MemoryError):
            raise UsageError(
                f"the pattern is too costly: stopped within {self._seconds:g} s of matching\n"
                "  help: take out nested repeats such as `(a+)+`, or search fewer paths"
            ) from None
        self._left = deadline - thread_time()
        return found


def _compiled(source: str, flags: int, checked: bool = False) -> "regex.Pattern[str]":
    try:
        if not checked and _copies(source) > _MOST_COPIES:
            raise UsageError(
                f"the pattern {quoted(source)} repeats too much\n"
                "  help: lower the numbers in `{…}`"
            )
        return regex.compile(source, flags)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise UsageError(
            f"{quoted(source)} is not a regular expression: {error}\n"
            "  help: put `\\` before a special character, or search for fixed text with -F"
        ) from None


def _copies(source: str) -> int:
    """Estimate how far counted repeats multiply a pattern, since compiling it has no timeout."""
    repeats = _REPEAT.findall("".join(source.split()))
    nested = prod(max(1, int(count)) for group, count in repeats if group)
    return nested * max(1, sum(int(count) for group, count in repeats if not group))

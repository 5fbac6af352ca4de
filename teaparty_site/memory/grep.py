"""Find a pattern, line by line, in what one seat may read."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from teaparty_site.memory.grep_pattern import SECONDS, Pattern, Span
from teaparty_site.memory.grep_texts import KINDS, NO_LINE, Text, texts
from teaparty_site.view import View


class Line(NamedTuple):
    path: str  # a note's path, or "fact:" and an id
    line: int  # in the file; 0 for a header value or a fact
    text: str
    kind: str  # "note", "header" or "fact"
    match: bool  # False for a line of context
    spans: tuple[Span, ...]  # where the pattern matches, in characters


def grep(
    view: View,
    pattern: str | Sequence[str],
    *,
    paths: Sequence[str] = (),
    globs: Sequence[str] = (),
    kinds: Collection[str] = KINDS,
    ignore_case: bool = False,
    smart_case: bool = False,
    fixed: bool = False,
    word: bool = False,
    whole_line: bool = False,
    invert: bool = False,
    max_count: int | None = None,
    before: int = 0,
    after: int = 0,
    seconds: float = SECONDS,
) -> Iterator[Line]:
    """The matching lines and their context, by path and line.

    While iterating, raises UsageError for a bad or too costly pattern, or a path that names
    nothing in the view.
    """
    compiled = Pattern(
        [pattern] if isinstance(pattern, str) else pattern,
        ignore_case=ignore_case,
        smart_case=smart_case,
        fixed=fixed,
        word=word,
        whole_line=whole_line,
        seconds=seconds,
    )
    for text in texts(view, paths, globs, kinds):
        spans = compiled.spans(text.lines)
        chosen = (i for i in range(len(text.lines)) if i not in spans) if invert else spans
        if not (matches := list(islice(chosen, max_count))):
            continue
        matching = set(matches)
        near = _within(text, matching, -1, before) | _within(text, matching, 1, after)
        for index in sorted(matching | near):
            number = text.numbers[index]
            kind = "header" if text.kind == "note" and number == NO_LINE else text.kind
            where = spans[index] if index in matching and not invert else ()
            yield Line(text.path, number, text.lines[index], kind, index in matching, where)


def _within(text: Text, starts: set[int], step: int, reach: int) -> set[int]:
    """Up to `reach` lines on one side of each match, stopping where a passage was cut."""
    near: set[int] = set()
    numbers = text.numbers
    for index in starts:
        for _ in range(reach if numbers[index] != NO_LINE else 0):
            beside = index + step
            if not 0 <= beside < len(numbers) or numbers[beside] != numbers[index] + step:
                break
            if beside in starts or numbers[beside] == NO_LINE:
                break
            near.add(index := beside)
    return near

"""The lines of a text that a protocol's reader takes at their word."""

import re
from collections.abc import Iterator

from teaparty_site.notes.comments import cut_comments
from teaparty_site.notes.document import Source

_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, without comments. A line of fenced code is given as empty."""
    source, fence = cut_comments(Source(text))[0], ""
    for number, line in enumerate(source.text.split("\n"), 1):
        if mark := _FENCE.match(line):
            fence = "" if fence and mark[1].startswith(fence) else fence or mark[1]
        yield source.line_in_file(number), "" if fence or mark else line

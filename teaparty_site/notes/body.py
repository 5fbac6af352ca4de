"""A file's text as its readers' parser sees it, for the commands that read or edit its lines."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from teaparty_site.notes.comments import cut_comments
from teaparty_site.notes.document import Source
from teaparty_site.notes.parse import parse
from teaparty_site.notes.tree import Node

_ITEM_MARKS = re.compile(r"\s*(?:[-*+]|[0-9]+[.)])\s*(?:\[.?\](?:\s+|$))?")


class Item(NamedTuple):
    line: int
    text: str  # the Markdown of its first line, without its marker and checkbox
    ticked: bool


class Body:
    """Comments are cut, and every line that it gives out has its number in the file."""

    def __init__(self, source: Source) -> None:
        self.source, self.tree = source, parse(source.text)

    @cached_property
    def _lines(self) -> list[str]:
        return self.source.text.split("\n")

    def line_of(self, node: Node) -> int:
        return self.source.line_in_file(node.first)

    def lines_of(self, node: Node) -> list[tuple[int, str]]:
        lines = enumerate(self._lines[node.first - 1 : node.last], node.first)
        return [(self.source.line_in_file(number), line) for number, line in lines]

    def prose_lines(self) -> list[tuple[int, str]]:
        """All lines but those of code blocks."""
        code, lines = self.tree.code_lines(), enumerate(self._lines, 1)
        return [(self.source.line_in_file(n), line) for n, line in lines if n not in code]

    def outside_quotations(self) -> Iterator[Node]:
        """The blocks that are the note's own words: at the top, or in lists."""
        pending = self.tree.root.nodes[::-1]
        while pending:
            yield (node := pending.pop())
            if node.kind in ("list", "item"):
                pending += reversed(node.nodes)

    def items_under(self, heading: Node) -> Iterator[Item]:
        """The outermost list items from a top-level heading down to the next one."""
        blocks = self.tree.root.nodes
        for block in blocks[blocks.index(heading) + 1 :]:
            if block.kind == "heading":
                return
            for item in block.nodes if block.kind == "list" else ():
                words = _ITEM_MARKS.sub("", self._lines[item.first - 1], count=1).strip()
                yield Item(self.line_of(item), words, bool(item.text.strip()))

    def fences(self, *languages: str) -> list[Node]:
        """The top-level ones in these languages. One in a list or a quotation is only quoted."""
        return [fence for fence in self.tree.top_level("fence") if fence.language in languages]

    def code_of(self, fence: Node) -> tuple[str, int]:
        """A fence's code, and the line of the file on which that starts."""
        return fence.text, self.source.line_in_file(fence.first + 1)


@lru_cache(maxsize=8)
def read_body(text: str) -> Body:
    """A protocol asks several questions of one file in a row, so the last few are kept."""
    return Body(cut_comments(Source(text))[0])

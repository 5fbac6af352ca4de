"""A note's Markdown once parsed: all that can be known without seeing any other note."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from teaparty_site.base.names import stem_of

# Unicode noncharacters, which parsing strips from its input, so a note cannot forge a slot.
SLOT_OPEN, SLOT_CLOSE, SECTION_MARK = "\ufdd0", "\ufdd1", "\ufdd2"
SLOT = re.compile(f"{SLOT_OPEN}([0-9]+){SLOT_CLOSE}")
# Where the HTML waits for one of a document's `fences`.
FENCE_OPEN = "\ufdd7"
FENCE_SLOT = re.compile(f"{FENCE_OPEN}([0-9]+){SLOT_CLOSE}")
# Stands before each id in the HTML. An embed puts a prefix there, to keep its ids from the page's.
ID_PREFIX = "\ufdd6"
REDACTED = "[…]"


def slot(index: int) -> str:
    return f"{SLOT_OPEN}{index}{SLOT_CLOSE}"


class Dialect(NamedTuple):
    """The settings that change how a text is parsed."""

    strict_line_breaks: bool = False
    redact: bool = False
    language: str = "en"  # of the titles that callouts get when they have none


class Ref(NamedTuple):
    """A link, an embed or a tag as typed. What it leads to depends on the reader."""

    kind: Literal["link", "embed", "tag", "source"]  # source: the `src` of a raw HTML player
    target: str  # "" for a link within the note
    anchor: str = ""  # "Heading", "Outer#Inner" or "^block"
    label: str = ""  # plain text
    line: int = 1  # in the parsed text; `Source.line_in_file` gives the true one
    label_html: str = ""  # a Markdown link's label, which may hold slots
    size: str = ""  # "80" or "80x40"
    relation: str = ""  # `depends_on` in `- depends_on [[X]]`

    @property
    def words(self) -> str:
        """What a reader sees: the label, else the last part of what was typed."""
        if self.kind == "tag":
            return f"#{self.target}"
        if self.label:
            return self.label
        return stem_of(self.target.replace("\\", "/").rstrip("/")) or self.anchor.rpartition("#")[2]


class Heading(NamedTuple):
    level: int
    text: str  # plain text with slots
    id: str
    line: int
    typed: str = ""  # its line of Markdown, for matching links to it; never for output


class Fence(NamedTuple):
    """A fenced block, such as a query, whose result depends on the reader."""

    language: str
    code: str
    line: int


class Document(NamedTuple):
    """Sanitised HTML and plain text, each with a slot wherever one of `refs` stands."""

    html: str
    text: str  # a block to a line; SECTION_MARK stands before each of `headings`
    refs: tuple[Ref, ...]
    headings: tuple[Heading, ...]
    blocks: Mapping[str, tuple[int, int]]  # folded block id -> its first and last line
    title: str  # the level-one heading that opens the text, if one does
    needs: tuple[str, ...]  # "math", "mermaid"
    opening: str  # the first paragraphs of prose, as plain text with slots
    ids: Mapping[str, int]  # other ids that a link may land on, each with its line
    fences: tuple[Fence, ...]

    @property
    def tags(self) -> list[str]:
        return [ref.target for ref in self.refs if ref.kind == "tag"]

    def plain(self, text: str) -> str:
        """`text` with each slot as its words. Never for output: see `Links.plain`."""
        return SLOT.sub(lambda found: self.refs[int(found[1])].words, text)


class Source(NamedTuple):
    """A note's Markdown with its header and its hidden passages cut out."""

    text: str
    first_line: int = 1
    lines: tuple[int, ...] | None = None  # each line's number in the file, if any was cut

    def line_in_file(self, line: int) -> int:
        if not self.lines:
            return self.first_line + line - 1
        return self.lines[min(line, len(self.lines)) - 1]

    def line_at(self, offset: int) -> int:
        """The line of the file on which this offset of the text stands."""
        return self.line_in_file(self.text.count("\n", 0, offset) + 1)

    def without_lines(self, gone: set[int]) -> "Source":
        if not gone:
            return self
        kept = [pair for pair in enumerate(self.text.split("\n"), 1) if pair[0] not in gone]
        numbers = tuple(self.line_in_file(number) for number, _ in kept)
        return Source("\n".join(line for _, line in kept), self.first_line, numbers)

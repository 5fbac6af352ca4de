"""Add to a note's text, or replace a section of it, around what the writer cannot read.

Hidden text is kept, and is no reason to refuse: a refusal would tell that it is there.
"""

import re
from itertools import groupby
from textwrap import dedent

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import NotePath, word
from teaparty_site.graph.links import Links
from teaparty_site.memory.markdown import markdown_of
from teaparty_site.notes.comments import comments_in, split_comments
from teaparty_site.notes.document import Source
from teaparty_site.notes.header import split_header
from teaparty_site.notes.tree import Node
from teaparty_site.view import Note
from teaparty_site.workspace.notes import read_note

_ITEM = re.compile(r"\s*(?:[-*+]|[0-9]+[.)]) ")
_ROW = re.compile(r"\s*\|")
_PROBE = "\n\n# End\n\n> [!private]\n> End\n\n%% End %%\n\nEnd\n"


def numbered(source: Source) -> dict[int, str]:
    """Each line, by its number in the file."""
    return {source.line_in_file(n): line for n, line in enumerate(source.text.split("\n"), 1)}


def refuse_open_ends(text: str) -> None:
    """Refuse a text that would change how a callout or comment below it is read."""
    whole = f"Start\n\n{text}{_PROBE}"
    file = read_note(NotePath("probe.md"), whole.encode(errors="replace"), (), False)
    last = whole.count("\n")
    is_hidden = any(file.source.line_in_file(p.first) == last - 5 for p in file.passages)
    if not (is_hidden and file.source.text.endswith("> End\n\n\nEnd\n")):
        raise TeaPartyError(
            "the text leaves a comment, a code fence or an HTML element open\n"
            "  help: close it; to mention a mark such as %%, put it in backticks"
        )


class NoteText:
    """A file's text, beside the note that the writer reads in it."""

    def __init__(self, text: str, links: Links, note: Note) -> None:
        self._links, self._note, self._read = links, note, numbered(note.source)
        body = split_header(text).body
        uncommented, comments, problems = split_comments(body)
        self._hidden = numbered(uncommented).keys() - self._read.keys()
        # A comment that never closes takes the rest of the note, so new text goes above it.
        left_open = any(problem.code == "unclosed-comment" for problem in problems)
        self._tail = next((c for c in comments if left_open and text.endswith(c)), "")
        self._lines = text.removesuffix(self._tail).split("\n")

    def appended(self, text: str, section: str = "") -> str:
        """With `text` at the end of the note, or of a section."""
        start, end = self._span(self._heading(section)) if section else (0, len(self._lines))
        last = max((n for n, s in self._read.items() if start < n <= end and s.strip()), default=0)
        if last and any(
            kind.match(text) and kind.match(self._read[last]) for kind in (_ITEM, _ROW)
        ):
            below = self._lines[last:end]
            last += next((i for i, s in enumerate(below) if not s[:1].isspace()), len(below))
            above = "\n".join([*self._lines[:last], text])  # it goes on with the list or table
            return self._joined(above, self._from(last))
        return self._joined("\n".join(self._lines[:end]), text, self._from(end))

    def with_section(self, section: str, text: str) -> str:
        """With `text` under a heading, in place of all that the writer reads there."""
        heading = self._heading(section)
        start, end = self._span(heading)
        given = markdown_of(self._links, self._note).split("\n")
        lines = zip(self._read.items(), given, strict=False)
        if any(start < number <= end and typed != shown for (number, typed), shown in lines):
            raise TeaPartyError(
                "the section has links that are redacted for this seat, and would be lost\n"
                "  help: append to it instead"
            )
        title = "\n".join(given[heading.first - 1 : heading.last]).strip()
        text = f"{text}\n".removeprefix(f"{title}\n")  # `read` gives a section with its heading
        above = "\n".join(self._lines[:start])
        return self._joined(above, text, *self._hidden_between(start, end), self._from(end))

    def _heading(self, section: str) -> Node:
        note, typed = self._note, word(section.lstrip("# "))
        nodes = {node.first: node for node in note.tree.top_level("heading")}
        headings = [one for one in note.document.headings if one.line in nodes]
        names = [self._links.plain(note, one.text) for one in headings]
        for name, heading in zip(names, headings, strict=True):
            if typed in (word(name), word(heading.id)):
                return nodes[heading.line]
        known = f"choose from {', '.join(map(quoted, names[:40]))}, or " if names else ""
        raise TeaPartyError(
            f"{note.path} has no section {quoted(section)}\n"
            f"  help: {known}append the text with a new heading"
        )

    def _span(self, heading: Node) -> tuple[int, int]:
        """The file's line on which a heading ends, and the last line of its section."""
        in_file = self._note.source.line_in_file
        ends = (
            in_file(other.first) - 1
            for other in self._note.tree.top_level("heading")
            if other.first > heading.first and other.number <= heading.number
        )
        return in_file(heading.last), next(ends, len(self._lines))

    def _hidden_between(self, start: int, end: int) -> list[str]:
        """The hidden passages and the comments in these lines, in order."""
        runs, is_hidden = [], False
        for number in range(start + 1, end + 1):
            # A line that is neither holds only a comment, and goes with the line above it.
            is_hidden = number in self._hidden or (is_hidden and number not in self._read)
            runs.append((is_hidden, self._lines[number - 1]))
        kept: list[str] = []
        for is_hidden, run in groupby(runs, key=lambda pair: pair[0]):
            text = "\n".join(line for _, line in run)
            kept += [dedent(text)] if is_hidden else comments_in(text)
        return kept

    def _from(self, line: int) -> str:
        return "\n".join(self._lines[line:])

    def _joined(self, first: str, *blocks: str) -> str:
        parts = [first.rstrip("\n"), *(block.strip("\n") for block in blocks)]
        text = "\n\n".join(part for part in parts if part.strip())
        return f"{text}\n\n{self._tail}" if self._tail else f"{text}\n"

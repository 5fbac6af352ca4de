"""An Excalidraw note, reduced to its words. Its data is cut on reading, so nothing can show it."""

import re

from teaparty_site.base.data import Table
from teaparty_site.notes.document import Source

# A drawing's source opens with this empty block, which stands for its picture.
DRAWING_FENCE = "```excalidraw\n```\n"

_DATA = re.compile(
    r"^(?:#{1,2} Drawing\s*?\n```(?:compressed-)?json|```compressed-json)(?s:.*?)(?:^```|\Z)"
    r"|\A\s*\{\s*\"type\"(?s:.*)",  # a bare `.excalidraw` file that was renamed
    re.MULTILINE,
)
_BOOKKEEPING = re.compile(
    r"^==⚠.*EXCALIDRAW VIEW.*"
    r"|^#{1,2} Embedded [Ff]iles *$(?:\n(?!#).*)*"
    r"|^#{1,2} (?:Excalidraw Data|Text Elements|Element Links|Drawing) *$"
    r"|^[\w-]{8}: (?=\[\[|https?:)"  # the id of an element that has a link
    r"| \^[\w-]{8} *$",  # the id of a text element
    re.MULTILINE | re.ASCII,
)


def is_excalidraw(path: str, header: Table) -> bool:
    return path.lower().endswith(".excalidraw.md") or bool(header.find("excalidraw-plugin"))


def without_data(source: Source) -> Source:
    """Call this before comments are cut: the data may be huge, and may hold a comment's marks."""
    return _blanked(source, _DATA)


def as_drawing(source: Source) -> Source:
    """The block that stands for the picture, and then the drawing's words."""
    source = _blanked(source, _BOOKKEEPING)
    lines = source.text.split("\n")
    kept = [i for i, line in enumerate(lines) if line.strip() or (i and lines[i - 1].strip())]
    numbers = [source.first_line] * DRAWING_FENCE.count("\n")
    numbers += (source.line_in_file(i + 1) for i in kept)
    text = DRAWING_FENCE + "\n".join(lines[i] for i in kept)
    return Source(text, source.first_line, tuple(numbers))


def _blanked(source: Source, pattern: re.Pattern[str]) -> Source:
    return source._replace(text=pattern.sub(lambda cut: "\n" * cut[0].count("\n"), source.text))

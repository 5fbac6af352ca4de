"""Ask the tree whether places of a text stand in code, where no mark means anything."""

import re
from collections.abc import Sequence

Range = tuple[int, int]

_PROBE = "\ue000"
_PROBED = re.compile(f"{_PROBE}([0-9]+){_PROBE}")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
# The parser drops these characters, and so joins their neighbours.
_DROPPED = re.compile("[\ufdd0-\ufdef\x00]")


def in_code(text: str, places: Sequence[Range]) -> set[Range]:
    """Those of the rising `places` that stand in a fence or a code span, once all are taken out.

    Indented code and math do not count: people indent prose, and what they hid must stay hidden.
    The parser's columns are not exact in tables and footnotes, so each place gets a numbered
    probe, and we look where that ends up.
    """
    kept = [text[start:end] for start, end in _between(places, len(text))]
    if not any("`" in piece or "~~~" in piece for piece in kept[:-1]):
        return set()
    *before, last = (piece.replace(_PROBE, "_") for piece in kept)
    probed = "".join(f"{piece}{_PROBE}{n}{_PROBE}" for n, piece in enumerate(before)) + last
    if not _may_be_in_code(probed):
        return set()
    from teaparty_site.notes.parse import parse  # most notes are read without the parser

    return {
        places[int(number)]
        for node in parse(probed).root.walk()
        if (node.kind == "code" or ("info" in node.attributes and node.kind == "fence"))
        and "raw" not in node.attributes
        for number in _PROBED.findall(node.text)
    }


def _may_be_in_code(probed: str) -> bool:
    """Whether a probe stands below a fence's mark, or between backticks of its own paragraph."""
    above = probed.rpartition(_PROBE)[0]
    if "```" in above or "~~~" in above:
        return True
    if "$$" in probed or _DROPPED.search(probed):  # a formula may hold blank lines
        return True
    paragraphs = _BLANK_LINE.split(probed)
    return any(_PROBE in text.partition("`")[2].rpartition("`")[0] for text in paragraphs)


def _between(places: Sequence[Range], length: int) -> list[Range]:
    starts = [0, *(end for _, end in places)]
    return list(zip(starts, [*(start for start, _ in places), length], strict=True))

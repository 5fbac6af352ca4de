"""The one place that calls the Markdown library, comrak."""

import re
from functools import cache
from itertools import accumulate
from typing import Any

import comrak

# The library recurses once for each level of nesting, and would overflow the process's stack.
_DEEPEST = 1_000
_XML_TAG = re.compile(r"<(/?)\w[^<>]*+(?<!/)>")


@cache
def _options(addresses: bool) -> tuple[comrak.ExtensionOptions, comrak.ParseOptions]:
    extensions = comrak.ExtensionOptions(
        table=True,
        footnotes=True,
        inline_footnotes=True,
        strikethrough=True,
        tasklist=True,
        highlight=True,
        math_dollars=True,
        cjk_friendly_emphasis=True,
        autolink=addresses,
    )
    parsing = comrak.ParseOptions(relaxed_tasklist_matching=True, leave_footnote_definitions=True)
    return extensions, parsing


def library_tree(text: str) -> Any:
    """The library's tree, or None if it would nest too deeply.

    Its nodes and their parents hold one another where Python's collector cannot see it. Whoever
    takes a tree must set each node's `parent` to None, or its memory is never freed.
    """
    # Looking for bare addresses is a third of the parser's time, and many notes can have none.
    options = _options("://" in text or "www." in text or "@" in text)
    if len(text) > 500_000 or (len(text) > 4_000 and sum(map(text.count, "*_~=[")) > 4_000):
        tags = _XML_TAG.finditer(comrak.markdown_to_xml(text, *options))
        if max(accumulate(-1 if tag[1] else 1 for tag in tags), default=0) > _DEEPEST:
            return None
    return comrak.parse_document(text, *options)


def side_of(alignment: comrak.TableAlignment) -> str:
    """Where a column's text stands: left, center, right, or empty if the table does not say."""
    sides = comrak.TableAlignment
    named = ("left", sides.Left), ("center", sides.Center), ("right", sides.Right)
    return next((name for name, side in named if alignment == side), "")

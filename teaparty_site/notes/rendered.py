"""Where the renderer puts code and quotations, which is not always where CommonMark does.

Math, wikilinks, bare addresses and `<words>` all change what it makes of a backtick or a line.
Hiding asks both, so that nothing which a page draws as hidden is handed to the wrong reader.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

_PROBE = "\ue000"
_PROBED = re.compile(f"{_PROBE}([0-9]+){_PROBE}")
_CODE = re.compile(r"<code\b[^>]*>([^<]*)")
_FOOTNOTE = re.compile(r"\[\^[\w-]+\](?=:)")
_QUOTATION = re.compile(r'<blockquote data-sourcepos="([0-9]+):[0-9]+-([0-9]+):([0-9]+)"')


def rendered_as_code(data: bytes, offsets: Sequence[int]) -> set[int]:
    """Those of the rising byte `offsets` that end up in code. Each must follow ordinary text."""
    if not offsets:
        return set()
    probed = "".join(
        f"{data[start:end].decode().replace(_PROBE, '_')}{_PROBE}{end}{_PROBE}"
        for start, end in pairwise([0, *offsets])
    )
    probed += data[offsets[-1] :].decode().replace(_PROBE, "_")
    # A footnote is only rendered if something refers to it.
    html = _html(f"a {' '.join(_FOOTNOTE.findall(probed))}\n\n{probed}")
    return {int(offset) for code in _CODE.findall(html) for offset in _PROBED.findall(code)}


def rendered_quotations(text: str) -> dict[int, int]:
    """The last line of the innermost quotation that opens on each line."""
    found = _QUOTATION.findall(_html(text))
    return {int(first): int(last) - (column == "0") for first, last, column in found}


def _html(text: str) -> str:
    from teaparty_site.notes.parse import bare_html  # most notes are read without the renderer

    return bare_html(text)

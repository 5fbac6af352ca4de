"""The sentence in which a link stands."""

import re
from functools import lru_cache

from teaparty_site.notes.document import SECTION_MARK, SLOT, SLOT_CLOSE, SLOT_OPEN, slot

_LONG = 20_000  # characters, past which a text is scanned once for all its slots
_REACH = 110  # characters on each side
_STOP = r"[\n。！？.!?](?:(?<=\n)|(?<=[。！？])[”’」』）]?|[\"”’)]? (?![a-z]))"
_FIRST_STOP = re.compile(_STOP)
_LAST_STOP = re.compile(f"(?s:.*){_STOP}")
_CUT_START = re.compile(f"[0-9]*{SLOT_CLOSE}|[A-Za-z]{{0,20}} ")
_CUT_END = re.compile(f"(?:{SLOT_OPEN}[0-9]*| [A-Za-z]{{0,20}})$")
_LONGEST_CUT = 22


def shortened(text: str, most: int) -> str:
    """At most `most` characters and an ellipsis, cut inside neither a slot nor a word."""
    if len(text) <= most:
        return text
    cut = _CUT_END.search(text, max(most - _LONGEST_CUT, 0), most)
    return text[: cut.start() if cut else most] + "…"


def around(text: str, ref: int) -> tuple[str, str]:
    """The sentence before and after one of a text's slots, with the other slots left in."""
    own = slot(ref)
    start = text.find(own) if len(text) < _LONG else _places(text).get(own, -1)
    if start < 0:  # it stands in another link's label
        return "", ""
    edge = max(start - _REACH, 0)
    line = text.rfind("\n", edge, start) + 1
    if stop := _LAST_STOP.match(text, line or edge, start):
        before = text[stop.end() : start]
    elif edge and not line:
        cut = _CUT_START.match(text, edge, start)
        before = "…" + text[cut.end() if cut else edge : start]
    else:
        before = text[line or edge : start]
    after = text[start + len(own) : start + len(own) + _REACH + 1]
    stop = _FIRST_STOP.search(after)
    after = after[: stop.end()] if stop else shortened(after, _REACH)
    return before.lstrip(SECTION_MARK + " "), after.rstrip()


@lru_cache(maxsize=256)
def _places(text: str) -> dict[str, int]:
    return {found[0]: found.start() for found in SLOT.finditer(text)}

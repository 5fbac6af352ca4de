"""The sentence in which a link stands."""

import re

from teaparty_site.markup.document import SECTION_MARK, SLOT, SLOT_CLOSE, SLOT_OPEN
from teaparty_site.view import Note

_FEW = 12  # refs, which are found again sooner than they are worth keeping
_REACH = 110  # characters on each side
_STOP = r"\n|[。！？][”’」』）]?|[.!?][\"”’)]? (?![a-z])"
_FIRST_STOP = re.compile(_STOP)
_LAST_STOP = re.compile(f"(?s:.*)(?:{_STOP})")
_CUT_START = re.compile(f"[0-9]*{SLOT_CLOSE}|[A-Za-z]{{0,20}} ")
_CUT_END = re.compile(f"(?:{SLOT_OPEN}[0-9]*| [A-Za-z]{{0,20}})$")


def shortened(text: str, most: int) -> str:
    """At most `most` characters and an ellipsis, cut inside neither a slot nor a word."""
    return text if len(text) <= most else _CUT_END.sub("", text[:most]) + "…"


class Sentences:
    """A note with many links is scanned only once."""

    def __init__(self) -> None:
        self._spans: dict[Note, dict[str, tuple[int, int]]] = {}

    def around(self, note: Note, ref: int) -> tuple[str, str]:
        """The text before and after one of a note's refs, with slots for its other refs."""
        text = note.document.text
        if (spans := self._spans.get(note)) is None:
            spans = {found[1]: found.span() for found in SLOT.finditer(text)}
            if len(spans) > _FEW:
                self._spans[note] = spans
        if (span := spans.get(str(ref))) is None:  # it stands in another link's label
            return "", ""
        start, end = span
        edge = max(start - _REACH, 0)
        line = text.rfind("\n", edge, start) + 1
        before = text[line or edge : start]
        if stop := before and _LAST_STOP.match(before):
            before = before[stop.end() :]
        elif edge and not line:
            cut = _CUT_START.match(before)
            before = "…" + before[cut.end() if cut else 0 :]
        after = text[end : end + _REACH + 1]
        stop = _FIRST_STOP.search(after)
        after = after[: stop.end()] if stop else shortened(after, _REACH)
        return before.lstrip(SECTION_MARK + " "), after.rstrip()

"""Users' text with no control codes that a terminal would obey."""

import json
import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Each code becomes a space, so that offsets into the text stay valid."""
    return _CONTROL.sub(" ", text)


def json_text(data: object) -> str:
    """JSON with every control code escaped, even those from U+007F on that JSON allows."""
    text = json.dumps(data, ensure_ascii=False, indent=2)
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)

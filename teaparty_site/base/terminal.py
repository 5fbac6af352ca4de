"""Users' text with no control codes that a terminal would obey."""

import json
import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Each code becomes a space, so that places in the text stay where they are."""
    return _CONTROL.sub(" ", text)


def json_text(data: object) -> str:
    """Loses nothing: the codes that JSON allows as they are, from U+007F on, are escaped too."""
    text = json.dumps(data, ensure_ascii=False, indent=2)
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)

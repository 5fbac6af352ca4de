"""Where the sentences of a section's plain text begin and end."""

import re

# A small letter after a full stop or a line's end goes on with the sentence: "e.g. this".
# An initial, as in "J. Smith", ends none.
SENTENCE_END = re.compile(
    r"""[.!?](?<!\b[A-Z]\.)["'”’)]* +(?![a-z ])|[。！？]+[”」』）]*|\n(?![a-z])"""
)


def sentence_at(text: str, place: int, longest: int) -> tuple[int, int] | None:
    """The start and end of the sentence at a place, or None if it is longer than `longest`."""
    start, end = 0, len(text)
    for found in SENTENCE_END.finditer(text, max(0, place - longest - 2), place + longest + 2):
        if found.end() > place:
            end = found.end()
            break
        start = found.end()
    return (start, end) if end - start <= longest else None

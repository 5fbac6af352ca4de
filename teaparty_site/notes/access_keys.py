"""Recognise the keys that say who may read a note, even when misspelt or in a broken header."""

import re
from functools import lru_cache

from teaparty_site.base.data import as_flag
from teaparty_site.base.findings import Problem
from teaparty_site.base.names import edit_distance, word

ACCESS_KEYS = ("visibility", "access", "private", "publish", "draft")
VISIBILITIES = ("public", "shared", "restricted", "private")
RIGHTS = ("read", "write", "share")
PROJECT_RIGHTS = (*RIGHTS, "deploy")

_LINE_START = re.compile(
    r"""^(?P<lead>[ \t\u3000{"'*-]*)(?P<key>[^\W\d_]+)"""
    r"""(?P<colon>["'*]*\s*(?:[:：=]|\.(?=\w)))?(?P<rest>.*)""",
    re.MULTILINE,
)


def doubt(line: int, message: str, remedy: str) -> Problem:
    """A problem that leaves access unclear, and so withholds what it is found in."""
    return Problem(line, "unclear-access", message, remedy)


@lru_cache(maxsize=4096)
def misspelt(key: str) -> str | None:
    """The access key that `key` was probably meant to be."""
    start = re.split(r"[:：=]", key, maxsplit=1)[0].strip()
    if start != key and start.partition(".")[0] in ACCESS_KEYS:
        return start.partition(".")[0]
    start = start.partition(".")[0] if start.endswith(PROJECT_RIGHTS) else start
    for known, slack in (("visibility", 2), ("private", 1), ("access", 1)):
        if abs(len(start) - len(known)) <= slack and 0 < edit_distance(start, known) <= slack:
            return known
    return None


def access_line(text: str, prose: bool = False) -> int | None:
    """The first line (from 0) that starts with an access key, in text that is no sound header.

    Without a colon, a list's item (the tag `- draft`) or a line of what may be `prose` counts only
    if the rest of it is a value that the key could take.
    """
    for found in _LINE_START.finditer(text):
        key, value = word(found["key"]), word(found["rest"].strip(" \"'"))
        closes = key == "published" and as_flag(value) is False
        if not (key in ACCESS_KEYS or closes or misspelt(key)):
            continue
        states = found["colon"] or value in VISIBILITIES or as_flag(value) is not None
        states = states or (key == "visibility" and value.isalpha())
        if states or not (prose or "-" in found["lead"]):
            return text.count("\n", 0, found.start())
    return None

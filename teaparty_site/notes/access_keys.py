"""Recognise the keys that say who may read a note, even when misspelt or in a broken header."""

import re
from functools import lru_cache

from teaparty_site.base.data import Entry, Table, as_flag, as_text
from teaparty_site.base.findings import Problem
from teaparty_site.base.names import edit_distance, word

ACCESS_KEYS = ("visibility", "access", "private", "publish", "draft", "deny")
# Common properties, which are access keys only when they are false.
PUBLIC_FLAGS = ("published", "public")
VISIBILITIES = ("public", "shared", "restricted", "private")
RIGHTS = ("read", "write", "share")
PROJECT_RIGHTS = (*RIGHTS, "deploy")

# A pattern for a key and a value that together take readers away.
HIDING_STATEMENT = (
    r"""(?:visibility{is}(?:private|restricted|shared)["']?|(?:private|draft){is}(?:true|yes)["']?"""
    r"""|(?:publish|published|public){is}(?:false|no)["']?"""
    r"|(?:deny|access\.deny|access\.read){is}(?:\[[^\[\]\n]*+\]|(?-i:[a-z_]++)|(?=\n *+- ))"
    r"|access{is}(?:\{[^\n]*|(?=(?:\n-++)?\n[ \t]++(?:read|deny):)))"
).replace("{is}", r"""[ \t]*+[:：]++[ \t]*+["']?""")
# Each is one letter from a key, and no misspelling of it.
_OTHER_WORDS = ("craft", "kraft", "drift", "graft", "dent", "defy", "publisher", "publishes")
_IN_CHINESE = {"私密": "private", "私有": "private", "保密": "private", "草稿": "draft"}
_PUBLISH_IN_CHINESE = ("公开", "发布")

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
    if start != key and (end := re.split(r"[:：]", key)[-1].strip()) in ACCESS_KEYS:
        return end  # the line break before it was lost
    start = start.partition(".")[0] if start.endswith((*PROJECT_RIGHTS, "deny")) else start
    for known, slack in (("visibility", 2), ("private", 1), ("access", 1)):
        if is_near(start, known, slack):
            return known
    return None


def is_near(typed: str, known: str, slack: int = 1) -> bool:
    """Whether `typed` is a misspelling of `known`."""
    # Each slip changes the length by one at most, and loses one letter at most.
    if abs(len(typed) - len(known)) > slack or len(set(known).difference(typed)) > slack:
        return False
    return 0 < edit_distance(typed, known) <= slack


def meant_key(entry: Entry, publish_key: str = "") -> str | None:
    """As `misspelt`, and also for the keys that resemble other words: their value must hide."""
    if known := misspelt(entry.key):
        return known
    if entry.key in (*ACCESS_KEYS, *PUBLIC_FLAGS, *_OTHER_WORDS, publish_key):
        return None
    flag = as_flag(entry.value)
    if entry.key in _IN_CHINESE and (flag or word(as_text(entry.value)) == "是"):
        return _IN_CHINESE[entry.key]
    if entry.key in _PUBLISH_IN_CHINESE and (flag is False or word(as_text(entry.value)) == "否"):
        return "publish"
    candidates: tuple[str, ...] = ("draft",) if flag else ("deny",) if entry.value else ()
    if flag is False:
        candidates = ("publish", *PUBLIC_FLAGS, publish_key or "publish")
    key = entry.key.strip(":：")
    return next((known for known in candidates if key == known or is_near(key, known)), None)


def is_nearly_false(entry: Entry) -> bool:
    return as_flag(entry.value) is False or is_near(word(as_text(entry.value)), "false")


def hides(entry: Entry) -> bool:
    """Whether `entry` would take readers away, if it stood at the top level of a header."""
    key, value = entry.key, entry.value
    if key == "visibility":
        return word(as_text(value)) in VISIBILITIES[1:]
    if key == "access":
        return isinstance(value, Table) and bool(value.find("read", "deny"))
    if key in ("private", "draft"):
        return as_flag(value) is True
    if key in ("publish", *PUBLIC_FLAGS):
        return as_flag(value) is False
    return key in ("deny", "access.deny", "access.read") and bool(value)


def access_line(text: str, prose: bool = False) -> int | None:
    """The first line (from 0) that starts with an access key, in text that is no sound header.

    Without a colon, a list's item (the tag `- draft`) or a line of what may be `prose` counts only
    if the rest of it is a value that the key could take.
    """
    for found in _LINE_START.finditer(text):
        key, value = word(found["key"]), word(found["rest"].strip(" \"'"))
        entry = Entry(key, value, 0, key)
        closes = (key in PUBLIC_FLAGS and is_nearly_false(entry)) or meant_key(entry)
        if not (key in ACCESS_KEYS or closes):
            continue
        states = found["colon"] or value in VISIBILITIES or as_flag(value) is not None
        states = states or (key == "visibility" and value.isalpha())
        if states or not (prose or "-" in found["lead"]):
            return text.count("\n", 0, found.start())
    return None

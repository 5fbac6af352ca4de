"""Short texts that are shown as plain words: titles, properties and facts."""

import re

from teaparty_site.notes.document import REDACTED, Ref

_COMMENT = re.compile(r"%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_LINK = re.compile(
    r"!?\[\[([^\[\]|#\n]*+)(?:#([^\[\]|\n]*+))?(?:\|([^\[\]\n]*+))?\]\]"
    r"|!?\[([^\[\]\n]*+)\]\((?!https?:)[^()\n]*+\)"
)
_UNWRITABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufdd0-\ufdef]")


def uncommented(text: str) -> str:
    return _COMMENT.sub("", text) if "%%" in text or "<!--" in text else text


def plain_words(text: str, redact: bool = False) -> str:
    """`text` without comments, and with each link as its words alone."""
    text = uncommented(_UNWRITABLE.sub("", text))

    def words(found: re.Match[str]) -> str:
        if found[4] is not None:
            return found[4]
        if redact and not found[3]:
            return REDACTED
        return Ref("link", found[1].strip(), found[2] or "", found[3] or "").words

    return (_LINK.sub(words, text) if "[" in text else text).strip()

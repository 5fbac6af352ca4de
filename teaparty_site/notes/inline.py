"""Short texts that are shown as plain words: titles, properties and facts."""

import re

from teaparty_site.notes.document import REDACTED, Ref
from teaparty_site.notes.wikilinks import WIKILINK, wikilink

_COMMENT = re.compile(r"%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)
_LINK = re.compile(
    rf"!?{WIKILINK.pattern}"
    r"|!?\[(?P<words>(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]\((?!https?:)(?:[^()\n]|\([^()\n]*+\))*+\)"
)
_UNWRITABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufdd0-\ufdef]")


def uncommented(text: str) -> str:
    return _COMMENT.sub("", text) if "%%" in text or "<!--" in text else text


def plain_words(text: str, redact: bool = False) -> str:
    """`text` without comments, and with each link as its words alone."""
    text = uncommented(_UNWRITABLE.sub("", text))

    def words(found: re.Match[str]) -> str:
        if found["words"] is not None:
            return _LINK.sub(words, found["words"])
        ref = wikilink(found, embed=found[0][0] == "!")
        return words_alone(ref, redact) if ref else found[0]

    return (_LINK.sub(words, text) if "[" in text else text).strip()


def words_alone(ref: Ref, redact: bool) -> str:
    """A link's words where it cannot be a link, so that nobody asks whether it leads anywhere."""
    return REDACTED if redact and not ref.label and ref.kind != "tag" else ref.words

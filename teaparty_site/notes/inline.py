"""Short texts that are shown as plain words: titles, properties and facts."""

import re
from functools import partial

from teaparty_site.notes.document import REDACTED, Ref
from teaparty_site.notes.wikilinks import WIKILINK, wikilink

# An HTML comment that holds another goes on to the last closing mark.
_COMMENT = re.compile(
    r"%%.*?(?:%%|\Z)|<!--(?:(?!-->|<!--).)*+(?:-->|\Z|<!--(?:.*-->|.*))", re.DOTALL
)
_LINK = re.compile(
    rf"!?{WIKILINK.pattern}"
    r"|!?\[(?P<words>(?:[^\[\]\n]|\[[^\[\]\n]*+\])*+)\]\((?!https?:)(?:[^()\n]|\([^()\n]*+\))*+\)"
)
_TITLE = re.compile(r'\s"[^"]*+"$')
_UNWRITABLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufdd0-\ufdef]")


def uncommented(text: str) -> str:
    return _COMMENT.sub("", text) if "%%" in text or "<!--" in text else text


def writable(text: str) -> str:
    """`text` without control characters, and without the marks that stand for slots."""
    return _UNWRITABLE.sub("", text)


def split_links(text: str, redact: bool) -> tuple[str | Ref, ...]:
    """A text's links into the workspace, and the words between them."""
    from teaparty_site.notes.references import SCHEME, target_of

    parts: list[str | Ref] = []
    done = 0
    for found in _LINK.finditer(text):
        part: str | Ref | None
        if found["words"] is None:
            part = wikilink(found, embed=found[0][0] == "!")
            part = part and part._replace(kind="link")
        else:
            part = plain_words(found["words"], redact)
            address = _TITLE.sub("", text[found.end("words") + 2 : found.end() - 1])
            if (address := address.strip("<> ")) and not SCHEME.match(address):
                part = Ref("link", *target_of(address), label=part)
        parts += text[done : found.start()], found[0] if part is None else part
        done = found.end()
    return tuple(filter(None, (*parts, text[done:])))


def plain_words(text: str, redact: bool = False) -> str:
    """`text` without comments, and with each link as its words alone."""
    return _unlinked(uncommented(writable(text)), redact).strip()


def _unlinked(text: str, redact: bool) -> str:
    return _LINK.sub(partial(_link_words, redact), text) if "[" in text else text


def _link_words(redact: bool, found: re.Match[str]) -> str:
    if found["words"] is not None:
        return _unlinked(found["words"], redact)
    ref = wikilink(found, embed=found[0][0] == "!")
    return words_alone(ref, redact) if ref else found[0]


def words_alone(ref: Ref, redact: bool) -> str:
    """A link's words where it cannot be a link, so that nobody asks whether it leads anywhere."""
    return REDACTED if redact and not ref.label and ref.kind != "tag" else ref.words

"""A note's Markdown as a seat is given it."""

import re
from urllib.parse import unquote

from teaparty_site.graph.links import Links
from teaparty_site.notes.document import REDACTED, Ref
from teaparty_site.notes.masks import WIKILINK, split_size
from teaparty_site.notes.ranges import Code
from teaparty_site.view import Note

_ADDRESS = r"<[^<>\n]*+>|(?:[^\s()]|\([^\s()]*+\))++"
_LINK = re.compile(
    rf"!?{WIKILINK.pattern}"
    rf"|(?<=\]\()\s*+(?P<inline>{_ADDRESS})(?:[ \t]++(?:\"[^\"\n]*+\"|'[^'\n]*+'))?"
    rf"|^[ >]*+\[(?!\^)[^\[\]\n]++\]:\s*+(?P<defined>{_ADDRESS})(?:[ \t]++[\"'(].*)?[ \t]*$"
    r"|(?:(?<=\shref=)|(?<=\ssrc=))(?P<attribute>\"[^\"\n]*+\"|'[^'\n]*+'|[^\s<>]++)",
    re.MULTILINE,
)
_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")


def markdown_of(links: Links, note: Note) -> str:
    """As typed; but under `redact`, no link names what the seat cannot find. No line moves."""
    text = note.source.text
    if not note.dialect.redact:
        return text
    code = Code(text.encode())
    place = offset = 0

    def redacted(found: re.Match[str]) -> str:
        nonlocal place, offset
        place, offset = found.start(), offset + len(text[place : found.start()].encode())
        if offset in code or links.find(note.path, Ref("link", _target(found))):
            return found[0]
        label = found["label"] or ""
        label = split_size(label)[0] if found[0].startswith("!") else label.strip()
        return (label or REDACTED) + "\n" * found[0].count("\n")

    return _LINK.sub(redacted, text)


def _target(found: re.Match[str]) -> str:
    """Empty for a place in the same note, or on the web."""
    if found["target"]:
        return found["target"].removesuffix("\\").partition("#")[0].strip()
    address = (found["inline"] or found["defined"] or found["attribute"]).strip("<>\"' ")
    return "" if _ELSEWHERE.match(address) else unquote(address.partition("#")[0]).strip()


def tidy_lines(links: Links, note: Note) -> list[tuple[int, str]]:
    """A note's lines, numbered within its source, with no blank one to spare outside code."""
    # A run of blank lines would show where a hidden passage was cut.
    lines: list[tuple[int, str]] = []
    fence = ""
    for number, text in enumerate(markdown_of(links, note).rstrip().split("\n"), 1):
        if fence or text.strip():
            lines.append((number, text))
        elif lines and lines[-1][1]:
            lines.append((number, ""))
        if mark := _FENCE.match(text):
            fence = mark[1] if not fence else "" if mark[1].startswith(fence) else fence
    return lines

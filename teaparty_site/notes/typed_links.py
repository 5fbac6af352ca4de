"""The links of a text as they were typed, for rewriting them in place."""

import re
from collections.abc import Callable
from html import unescape
from typing import NamedTuple

from teaparty_site.notes.literals import in_code
from teaparty_site.notes.references import SCHEME, target_of
from teaparty_site.notes.scan import LINE_START
from teaparty_site.notes.wikilinks import WIKILINK, wikilink

_BRACKETED = r"\((?:[^\s()]|\((?:[^\s()]|\([^\s()]*+\))*+\))*+\)"
_ADDRESS = rf"<[^<>\n]*+>|(?:\\.|[^\s()]|{_BRACKETED})++"
_TITLE = r"""\s++(?:"[^"]{0,999}+"|'[^']{0,999}+'|\([^()]{0,999}+\))"""
# Wider than what the parser takes for a link, so that a broken one names nothing either.
_LINK = re.compile(
    rf"!?{WIKILINK.pattern}"
    rf"|(?<=\]\()[\s>]*+(?P<inline>{_ADDRESS})(?:{_TITLE}(?=\s*\)))?"
    rf"|^{LINE_START}(?P<definition>\[)(?!\^)(?:\\.|[^\[\]]){{1,999}}+\]:[\s>]*+"
    rf"(?P<defined>{_ADDRESS})(?:{_TITLE})?[ \t]*$"
    r"""|\s(?i:href|src)\s*+=\s*+(?P<attribute>"[^"]{0,999}+"|'[^']{0,999}+'|[^\s<>]++)""",
    re.MULTILINE,
)
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


class TypedLink(NamedTuple):
    kind: str  # wikilink, inline, defined or attribute
    typed: str  # a wikilink or a definition whole; else the address, with its title
    address: str  # as typed; empty for a wikilink
    target: str  # a path or name in the workspace; empty for the web, or the note itself
    label: str  # a wikilink's


def with_links_replaced(text: str, replace: Callable[[TypedLink], str]) -> str:
    """`text` with what `replace` gives in place of each link that stands outside code."""
    found = [(_start(match), match) for match in _LINK.finditer(text)]
    code = in_code(text, [(start, start) for start, _ in found])
    parts, done = list[str](), 0
    for start, match in found:
        if (start, start) not in code:
            parts += text[done:start], replace(_link(match, text[start : match.end()]))
            done = match.end()
    return "".join([*parts, text[done:]])


def _start(match: re.Match[str]) -> int:
    return max(match.start(), *(match.start(g) for g in ("inline", "definition", "attribute")))


def _link(match: re.Match[str], typed: str) -> TypedLink:
    if match["target"]:
        ref = wikilink(match, embed=typed[0] == "!")
        return TypedLink("wikilink", typed, "", *((ref.target, ref.label) if ref else ("", "")))
    kind = next(name for name in ("inline", "defined", "attribute") if match[name])
    url = unescape(_ESCAPED.sub(r"\1", match[kind].strip("<>\"' ")))
    return TypedLink(kind, typed, match[kind], "" if SCHEME.match(url) else target_of(url)[0], "")

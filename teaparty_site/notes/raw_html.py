"""Which raw HTML a note may use. Nothing that runs, submits or covers the page gets through."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from html import unescape
from typing import Any

from teaparty_site.base import limits
from teaparty_site.base.names import is_html
from teaparty_site.notes.tree import Child, Node
from teaparty_site.notes.web_media import has_card

VOID = {"br", "hr", "img", "wbr", "col", "source", "input"}
NEED_NO_CLOSING = VOID | {"p", "li", "td", "th", "tr"}
HEADINGS = {f"h{level}": level for level in range(1, 7)}
# Words on the two sides of one of these tags are not one word.
BLOCKS = {*HEADINGS} | set(
    """hr p div li ol ul dl dd dt td th table blockquote center section details summary figure
    caption figcaption pre""".split()  # noqa: SIM905
)
_KEPT = NEED_NO_CLOSING | BLOCKS
_KEPT |= set(
    """a abbr audio b bdi bdo big cite code colgroup del dfn em font i ins kbd mark q rp rt ruby s
    samp small span strike strong sub sup tbody tfoot thead time tt u var video""".split()  # noqa: SIM905
)
_DROPPED_WHOLE = {"script", "style", "svg", "iframe", "noscript", "template", "object"}
_UNWRAPPED = {"picture", "article", "aside", "header", "footer", "main", "nav", "form", "button"}
KNOWN = _KEPT | _DROPPED_WHOLE | _UNWRAPPED
_PLAYER = {"src", "controls", "loop", "muted", "width", "height"}
_ATTRIBUTES = {
    "*": {"title", "lang", "dir", "align", "style"},
    "audio": _PLAYER,
    "video": _PLAYER,
    "source": {"src", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
    "ol": {"start", "type", "reversed"},
    "details": {"open"},
    "font": {"color", "size"},
    "time": {"datetime"},
}
# The renderer writes these itself, and never takes them from raw HTML.
_OUR_ATTRIBUTES = {"class", "id", "href", "rel", "src", "alt", "width", "height", "loading"}
_OUR_ATTRIBUTES |= {"aria-label", "tabindex", "type", "checked", "disabled", "preload"}
_STYLES = {
    *("color", "background-color", "font-size", "font-style", "font-weight", "text-align"),
    *("text-decoration", "vertical-align", "width", "max-width", "zoom"),
}
SCHEMES = {"http", "https", "mailto", "tel", "ftp", "obsidian", "zotero"}

_TAG_LIKE = re.compile(
    r"<(?<!\][(:]<)(?<!\][(:]\s<)(?<!\\<)"  # not a link's address, and not escaped
    r"/?([A-Za-z][A-Za-z0-9-]*+)(?=[\s/>])(\s+[\w:-]++\s*=)?"
)
_CLOSING_TAG = re.compile(r"</([A-Za-z][A-Za-z0-9]*)\s*>")
TAG = re.compile(
    r"""<(/?)([A-Za-z][^\s/<>]*+)((?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+)>"""
    r"|<!\[CDATA\[(?s:.{0,9999}?)\]\]>|<[!?][^<>]*+>"
)
_ATTRIBUTE = re.compile(r"""([^\s=/"']++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")


def mask_prose_in_brackets(text: str, mask: str) -> str:
    """Replace the `<` of whatever only looks like a tag, such as `List<String>` or `<time>`."""
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}

    def masked(found: re.Match[str]) -> str:
        name, start = found[1].lower(), found.start()
        if name in NEED_NO_CLOSING or (name in KNOWN and name in closed):
            return found[0]
        before = text[max(start - 20, 0) : start].rpartition("\n")[2]
        opens_a_block = name in BLOCKS and name != "pre" and not before.strip(" \t>")
        # An unclosed `<script …>` or `<pre>` would take the rest of the note with it.
        if opens_a_block or (found[2] and name in KNOWN - {"script", "style", "pre"}):
            return found[0]
        return mask + found[0][1:]

    return _TAG_LIKE.sub(masked, text)


class RawHtml:
    """Reads one note's pieces of raw HTML, in order, as tags and text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.dropping = ""  # the element, such as `script`, whose content is being passed over
        self._depths: defaultdict[str, int] = defaultdict(int)

    def pieces(self, html: str, line: int) -> Iterator[Child]:
        position = 0
        for found in TAG.finditer(html):
            if found.start() > position and not self.dropping:
                yield unescape(html[position : found.start()])
            line += html.count("\n", position, found.end())
            position = found.end()
            if found[2]:
                yield from self._tag(found[2].lower(), bool(found[1]), found[3], line)
        if position < len(html) and not self.dropping:
            yield unescape(html[position:])

    def _tag(self, name: str, closes: bool, typed: str, line: int) -> Iterator[Child]:
        if self.dropping:
            self.dropping = "" if closes and name == self.dropping else self.dropping
        elif closes:
            self._depths[name] = max(self._depths[name] - 1, 0)
            yield Node("end_tag", text=name)
        elif name in _DROPPED_WHOLE:
            if not typed.endswith("/") and re.search(f"(?i)</{name}", self._text):
                self.dropping = name
            # A site loads no one else's pages, so a frame becomes a card or a link.
            source = re.fullmatch(r"(?i)(?:https?:)?(//\S+)", attributes_in(typed).get("src", ""))
            if name == "iframe" and source and has_card(source[1]):
                given = {"src": f"https:{source[1]}", "alt": attributes_in(typed).get("title", "")}
                yield Node("start_tag", [], line, line, "img", 0, given)
            elif name == "iframe" and source:
                yield Node("start_tag", [], line, line, "a", 0, {"href": f"https:{source[1]}"})
                yield from (f"https:{source[1]}", Node("end_tag", text="a"))
            elif name == "iframe":
                yield from _framed_page(attributes_in(typed), line)
        elif self._depths[name] >= limits.HTML_DEPTH:  # the sanitiser's time is depth squared
            yield " "
        else:
            self._depths[name] += name not in NEED_NO_CLOSING and name != "a"
            yield Node("start_tag", [], line, line, name, 0, attributes_in(typed))


def _framed_page(given: dict[str, str], line: int) -> Iterator[Node]:
    """A frame around a workspace's HTML file is an embed of it, as `<img>` is of a picture."""
    address, mark, fragment = given.get("src", "").strip().partition("#")
    path = address.partition("?")[0]
    path += "index.html" if path.endswith("/") else ""
    if is_html(path) and ":" not in path:
        sides = (given.get(side, "").removesuffix("px") for side in ("width", "height"))
        size = "x".join(side if side.isdecimal() else "0" for side in sides)
        embed = {"src": path + mark + fragment, "alt": given.get("title", ""), "width": size}
        yield Node("start_tag", [], line, line, "img", 0, embed)


def attributes_in(typed: str) -> dict[str, str]:
    attributes: dict[str, str] = {}
    for name, *value in _ATTRIBUTE.findall(typed):
        attributes.setdefault(name.lower(), unescape("".join(value)))
    return attributes


def allowed_attributes(tag: Node) -> dict[str, str] | None:
    """Those that a raw tag may keep, or None if the tag itself is dropped."""
    if tag.text not in _KEPT:
        return None
    own = _ATTRIBUTES.get(tag.text, ())
    return {k: v for k, v in tag.attributes.items() if k in _ATTRIBUTES["*"] or k in own}


def sanitize(html: str) -> str:
    """A rendered note with its raw tags balanced, and their styles and addresses made safe."""
    cleaned: str = _cleaner().clean(html)
    return cleaned


@cache
def _cleaner() -> Any:
    import nh3

    return nh3.Cleaner(
        tags=_KEPT,
        attributes=_ATTRIBUTES | {"*": _ATTRIBUTES["*"] | _OUR_ATTRIBUTES},
        generic_attribute_prefixes={"data-"},
        filter_style_properties=_STYLES,
        url_schemes=SCHEMES | {"data"},  # `references.py` narrows `data:` to images
        link_rel=None,
    )

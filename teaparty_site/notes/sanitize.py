"""Which raw HTML a note may use. Nothing that runs, submits or covers the page gets through."""

import re
from collections import Counter
from collections.abc import Container
from functools import cache
from typing import Any

from teaparty_site.base import limits

_NEED_NO_CLOSING = {"br", "hr", "img", "wbr", "col", "source", "input", "p", "li", "td", "th", "tr"}
_KEPT = _NEED_NO_CLOSING | set(
    """a abbr audio b bdi bdo big blockquote caption center cite code colgroup dd del details dfn
    div dl dt em figcaption figure font h1 h2 h3 h4 h5 h6 i ins kbd mark ol pre q rp rt ruby s samp
    section small span strike strong sub summary sup table tbody tfoot thead time tt u ul var
    video""".split()  # noqa: SIM905
)
_DROPPED_WHOLE = {"script", "style", "svg", "iframe", "noscript", "template", "object"}
_UNWRAPPED = {"picture", "article", "aside", "header", "footer", "main", "nav", "form", "button"}
_PLAYER = {"src", "controls", "loop", "muted", "width", "height"}
_ATTRIBUTES = {
    "*": {"data-sourcepos", "title", "lang", "dir", "align", "style", "class", "id"},
    "a": {"href", "aria-label"},
    "img": {"src", "alt", "width", "height"},
    "audio": _PLAYER,
    "video": _PLAYER,
    "source": {"src", "type"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan", "scope"},
    "ol": {"start", "type", "reversed"},
    "details": {"open"},
    "font": {"color", "size"},
    "input": {"checked"},
    "span": {"data-math-style"},
    "time": {"datetime"},
}
_STYLES = {
    *("color", "background-color", "font-size", "font-style", "font-weight", "text-align"),
    *("text-decoration", "vertical-align", "width", "max-width", "zoom"),
}
SCHEMES = {"http", "https", "mailto", "tel", "ftp", "obsidian", "zotero"}
_PARSER_CLASS = re.compile(r"language-[^\s\"]+|footnotes|footnote-(?:back)?ref")
_PARSER_ID = re.compile(r"fn(?:ref)?-[^\s\"]+")
_IFRAME = re.compile(r"""<iframe\b[^<>]*?\bsrc=["'](?:https?:)?//([^"'<>\s]+)["'][^<>]*>""", re.I)


def is_markup(name: str, closed: Container[str]) -> bool:
    """Whether `<name>` is HTML rather than prose, given the tags that the text closes."""
    known = name in _KEPT or name in _DROPPED_WHOLE or name in _UNWRAPPED
    return name in _NEED_NO_CLOSING or (known and name in closed)


def _keep(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "class":
        return value if _PARSER_CLASS.fullmatch(value) else None
    if attribute == "id":
        return value if _PARSER_ID.fullmatch(value) else None
    # The steps that follow find tags by pattern, so no value may look like one.
    return value.replace("<", "‹").replace(">", "›")


@cache
def _cleaner() -> Any:
    import nh3

    return nh3.Cleaner(
        tags=_KEPT,
        clean_content_tags=_DROPPED_WHOLE,
        attributes=_ATTRIBUTES,
        attribute_filter=_keep,
        set_tag_attribute_values={"input": {"type": "checkbox", "disabled": ""}},
        filter_style_properties=_STYLES,
        url_schemes=SCHEMES | {"data"},  # `data:` is narrowed to images where links are read
        link_rel=None,
    )


def sanitize(html: str) -> str:
    """Safe HTML. A frame becomes a link, since a site loads no one else's pages."""
    html = _IFRAME.sub(r'<a href="https://\1">https://\1</a>\g<0>', html)
    html = _cleaner().clean(_flattened(html))
    # The sanitiser sets attributes in hash order.
    return _INPUT.sub(lambda found: _checkbox("checked" in found[0]), html)


_TAG = re.compile(r"<(/?)([A-Za-z][^\s/<>]*+)[^<>]*+>")


def _flattened(html: str) -> str:
    """Without tags that nest too deeply: the sanitiser's time is the square of the depth."""
    if html.count("<") <= 10 * limits.HTML_DEPTH:
        return html
    depths: Counter[str] = Counter()

    def visit(found: re.Match[str]) -> str:
        name = found[2].lower()
        if name in _NEED_NO_CLOSING or name == "a":  # these never nest in themselves
            return found[0]
        if found[1]:
            depths[name] = max(depths[name] - 1, 0)
        elif depths[name] < limits.HTML_DEPTH:
            depths[name] += 1
        else:
            return " "
        return found[0]

    return _TAG.sub(visit, html)


_INPUT = re.compile(r"<input\b[^>]*>")


def _checkbox(checked: bool) -> str:
    return '<input type="checkbox"' + ' checked=""' * checked + ' disabled="" />'

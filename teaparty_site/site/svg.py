"""An SVG can hold scripts, which run when it is opened by itself. Publish it without them."""

import re
from xml.etree import ElementTree

from teaparty_site.base.decoding import decode
from teaparty_site.site.svg_hidden import keep_only_drawing
from teaparty_site.site.svg_names import ATTRIBUTES, ELEMENTS

_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_NAMESPACE = re.compile(rf"^\{{(?:{_SVG}|{_XLINK}|http://www.w3.org/XML/1998/namespace)\}}")
_SAFE_URL = re.compile(r"#|https?://|data:image/(?:png|gif|jpeg|webp)[;,]", re.IGNORECASE)
_BLANK = f'<svg xmlns="{_SVG}" width="1" height="1"/>'.encode()

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", _XLINK)


def inert_svg(data: bytes, only_drawing: bool = False) -> bytes:
    """The drawing alone. One that cannot be parsed, which no browser would draw, is blank.

    `only_drawing` also removes what is not drawn, and raises ValueError where it cannot.
    """
    try:
        root = ElementTree.fromstring(decode(data).text.lstrip())
        if _local(root.tag) != "svg":
            return _BLANK
        for element in root.iter():
            element[:] = [child for child in element if _is_inert(child)]
            element.attrib = {k: v for k, v in element.attrib.items() if _is_safe(_local(k), v)}
    except (ElementTree.ParseError, ValueError):
        return _BLANK
    try:
        if only_drawing:
            keep_only_drawing(root)
        return ElementTree.tostring(root, encoding="unicode").encode()
    except RecursionError:
        return _BLANK


def _local(name: str) -> str:
    """A name without SVG's own namespaces. One from any other namespace is on no list."""
    return _NAMESPACE.sub("", name)


def _is_inert(element: ElementTree.Element) -> bool:
    # An animation could set a link to a `javascript:` address.
    animated = element.get("attributeName", "x")
    return _local(element.tag) in ELEMENTS and animated in ATTRIBUTES and animated != "href"


def _is_safe(name: str, value: str) -> bool:
    if name == "href":
        return _SAFE_URL.match(value.strip()) is not None
    return name in ATTRIBUTES or name.startswith(("aria-", "data-"))

"""An SVG can hold scripts, which run when it is opened by itself. Publish it without them."""

import re
from xml.etree import ElementTree

from teaparty_site.base.decoding import decode

_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_ACTIVE = {"script", "foreignobject", "handler", "listener", "iframe", "embed", "object"}
_ANIMATIONS = {"set", "animate"}
_SAFE_URL = re.compile(r"#|https?://|data:image/(?:png|gif|jpeg|webp)[;,]", re.IGNORECASE)
_BLANK = f'<svg xmlns="{_SVG}" width="1" height="1"/>'.encode()

ElementTree.register_namespace("", _SVG)
ElementTree.register_namespace("xlink", _XLINK)


def inert_svg(data: bytes) -> bytes:
    """The drawing alone. One that cannot be parsed, which no browser would draw, is blank."""
    try:
        root = ElementTree.fromstring(decode(data).text.lstrip())
        if _local(root.tag) != "svg":
            return _BLANK
        for element in root.iter():
            element[:] = [child for child in element if _is_inert(child)]
            element.attrib = {k: v for k, v in element.attrib.items() if _is_safe(_local(k), v)}
        return ElementTree.tostring(root, encoding="unicode").encode()
    except (ElementTree.ParseError, ValueError, RecursionError):
        return _BLANK


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()


def _is_inert(element: ElementTree.Element) -> bool:
    name = _local(element.tag)
    if name in _ANIMATIONS:
        animated = element.get("attributeName", "").lower()
        return "href" not in animated and not animated.startswith("on")
    return name not in _ACTIVE and element.tag[: -len(name)] in ("", f"{{{_SVG}}}")


def _is_safe(name: str, value: str) -> bool:
    if name in ("href", "src"):
        return _SAFE_URL.match(value.strip()) is not None
    return not name.startswith("on") and name != "base"

"""Take out of an SVG what it holds but does not draw."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from teaparty_site.site.pictures import clean_picture

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_RULE = re.compile(r"(?:\A|(?<=[{}]))([^{}]*)\{([^{}]*)\}")
_PROPERTY = re.compile(r"(?<![\w-])(display|visibility|opacity|animation)(?:-name)?\s*:([^;!]*)")
_SIMPLE = re.compile(r"[.#]?[\w-]+")
_REFERENCE = re.compile(r"#([^\s\"'(),;{}]+)")
_EMBEDDED = re.compile(r"(data:image/(?:png|gif|jpe?g|webp|avif);base64,)([\w+/=\s]*)", re.I)
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)%?")
# These draw only where something refers to them, and then whatever their `display` is.
_TEMPLATES = {"symbol", "clipPath", "mask", "marker", "pattern", "filter"}
_TEMPLATES |= {"linearGradient", "radialGradient"}
_HOLDS_TEXT = {"text", "tspan", "textPath", "a", "style"}


def keep_only_drawing(root: Element) -> None:
    """Raises ValueError if a picture inside the drawing cannot be cleaned."""
    sheets = [element for element in root.iter() if _name(element) == "style"]
    for sheet in sheets:
        sheet.text = _COMMENT.sub("", sheet.text or "")
    css = "\n".join(sheet.text or "" for sheet in sheets)
    drawn, named = _drawn(root, css)
    _prune(root, drawn | set(sheets))
    for element in root.iter():
        for key, value in list(element.attrib.items()):
            is_label = key.startswith(("data-", "aria-")) and key not in css
            if is_label or (key == "id" and value not in named):  # an id may be a layer's name
                del element.attrib[key]
            else:
                element.set(key, _EMBEDDED.sub(_cleaned, _COMMENT.sub("", value)))
        if _name(element) == "style":
            element.text = _EMBEDDED.sub(_cleaned, element.text or "")


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _cleaned(found: re.Match[str]) -> str:
    return found[1] + b64encode(clean_picture(b64decode(found[2] + "=="))).decode()


def _drawn(root: Element, css: str) -> tuple[set[Element], set[str]]:
    """The elements that take part in the picture, and the ids that they refer to."""
    styles = _Styles(css)
    by_id = {element.get("id"): element for element in reversed(list(root.iter()))}
    named = set(_REFERENCE.findall(css)) | set(re.findall(r"#([\w-]+)", css))
    in_urls = re.findall(r"url\(\s*[\"']?#([^\"')]+)", css)
    drawn: set[Element] = set()
    waiting = [(root, False), *((by_id[name], False) for name in in_urls if name in by_id)]
    while waiting:
        element, is_shape = waiting.pop()  # a clip or a path of text uses the shape, seen or not
        name = _name(element)
        is_hidden = name not in _TEMPLATES and not is_shape and styles.hides(element)
        if element in drawn or is_hidden:
            continue
        drawn.add(element)
        for key, value in element.attrib.items():
            targets = {*map(unquote, _REFERENCE.findall(value))}
            if key in ("begin", "end"):
                targets.update(re.findall(r"([\w-]+)\.", value))
            named |= targets
            follows = name in ("textPath", "mpath")
            waiting += ((by_id[target], follows) for target in targets if target in by_id)
        for child in element:
            if _name(child) not in {*_TEMPLATES, "defs", "title", "desc"}:
                waiting.append((child, name == "clipPath"))
    return drawn, named


def _prune(element: Element, kept: set[Element]) -> bool:
    """Whether the element stays: it is drawn, or holds something that is drawn elsewhere."""
    children: list[Element] = []
    for child in element:
        if _prune(child, kept):
            children.append(child)
        elif children:
            children[-1].tail = (children[-1].tail or "") + (child.tail or "")
        else:
            element.text = (element.text or "") + (child.tail or "")
    element[:] = children
    if element not in kept or _name(element) not in _HOLDS_TEXT:
        element.text = None
        for child in children:
            child.tail = None
    return element in kept or bool(children)


class _Styles:
    """Enough of CSS to tell what is hidden for good, as drawing programs write it."""

    def __init__(self, css: str) -> None:
        self._fixed: dict[str, list[tuple[int, dict[str, str]]]] = {}
        self._may_show: dict[str, set[str]] = {}  # under a condition, such as dark mode
        depth = done = 0
        for rule in _RULE.finditer(css):
            depth += css.count("{", done, rule.start()) - css.count("}", done, rule.start())
            done, values = rule.end(), _properties(rule[2])
            for selector in map(str.strip, rule[1].rpartition(";")[2].split(",")):
                if not depth and _SIMPLE.fullmatch(selector):
                    self._fixed.setdefault(selector, []).append((done, values))
                else:
                    shown = values.keys() - set(_hiding(values))
                    for name in _SIMPLE.findall(selector.rpartition(" ")[2]):
                        self._may_show.setdefault(name, set()).update(shown)

    def hides(self, element: Element) -> bool:
        values = self._values(element)
        hiding = set(_hiding(values))
        if not hiding:
            return False
        for name in _selectors(element):
            hiding -= self._may_show.get(name, set())
        hiding -= {child.get("attributeName") for child in element}
        if values.get("animation", "none") != "none":
            hiding &= {"display"}
        if any(self._values(inner).get("visibility") == "visible" for inner in element.iter()):
            hiding.discard("visibility")
        return bool(hiding)

    def _values(self, element: Element) -> dict[str, str]:
        values = {key: element.get(key, "").strip() for key in ("display", "visibility", "opacity")}
        rules = (
            ({".": 1, "#": 2}.get(name[0], 0), place, found)
            for name in _selectors(element)
            for place, found in self._fixed.get(name, ())
        )
        for *_, found in sorted(rules, key=lambda rule: rule[:2]):
            values |= found
        return values | _properties(element.get("style", ""))


def _selectors(element: Element) -> list[str]:
    classes = (f".{name}" for name in element.get("class", "").split())
    return [_name(element), *classes, f"#{element.get('id', '')}"]


def _properties(declarations: str) -> dict[str, str]:
    return {key: value.strip() for key, value in _PROPERTY.findall(declarations.lower())}


def _hiding(values: dict[str, str]) -> Iterator[str]:
    if values.get("display") == "none":
        yield "display"
    if values.get("visibility") in ("hidden", "collapse"):
        yield "visibility"
    if _ZERO.fullmatch(values.get("opacity", "")):
        yield "opacity"

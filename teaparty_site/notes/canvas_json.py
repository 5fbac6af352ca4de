"""Read and write the JSON Canvas format. Nothing is cut here."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from teaparty_site.base import limits
from teaparty_site.base.findings import Problem
from teaparty_site.base.names import nfc
from teaparty_site.notes.canvas import Arrow, Canvas, Card
from teaparty_site.notes.document import Ref

_COLOR = re.compile(r"[1-6]|#[0-9a-fA-F]{6}")
_SIDES = ("top", "right", "bottom", "left")
_TEXT_KEYS = {"text": "text", "link": "url", "group": "label"}
_ID = re.compile(r'"id"\s*:\s*("(?:[^"\\]|\\.)*+"|-?[0-9]+)')
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_FARTHEST = 10**7  # pixels
_REMEDY = "open the canvas in Obsidian and save it again, or mend its JSON"


class ParsedCanvas(NamedTuple):
    canvas: Canvas
    lines: tuple[int, ...]  # where each card, and then each arrow, stands in the file
    keys: tuple[str, ...]  # of the file itself, and of the header that some plugins keep in it
    problems: list[Problem]


def parse_canvas(text: str) -> ParsedCanvas:
    """A card that cannot be read is left out. A file that cannot be read is an empty canvas."""
    try:
        top = json.loads(text, strict=False, parse_int=float) if text.strip() else {}
    except json.JSONDecodeError as error:
        return _empty(error.lineno, "bad-file", f"it is not valid JSON ({error.msg})", _REMEDY)
    except RecursionError:
        return _empty(1, "bad-file", "its JSON nests too deeply", _REMEDY)
    lists = [top.get(key) or [] for key in ("nodes", "edges")] if isinstance(top, dict) else [None]
    if not all(isinstance(items, list) for items in lists):
        return _empty(1, "bad-file", "it has no lists of `nodes` and `edges`", _REMEDY)
    nodes, edges = top.get("nodes") or [], top.get("edges") or []
    if len(nodes) + len(edges) > limits.CANVAS_ITEMS:
        cause = f"it has over {limits.CANVAS_ITEMS:,} cards and arrows"
        return _empty(1, "over-limit", cause, "split it into several canvases")
    line_of = dict(_id_lines(text))
    cards: dict[str, Card] = {}
    arrows, lines, problems = [], [], []
    for node in nodes:
        line = line_of.get(_text(node, "id"), 1)
        if (card := _card(node)) and card.id not in cards:
            cards[card.id] = card
            lines.append(line)
        else:
            message = "a card is left out: it needs an `id` of its own, a known `type` and a place"
            problems.append(Problem(line, "bad-file", message, _REMEDY))
    for edge in edges:
        line, arrow = line_of.get(_text(edge, "id"), 1), _arrow(edge)
        if arrow.start in cards and arrow.end in cards:
            arrows.append(arrow)
            lines.append(line)
        else:
            message = "an arrow is left out: one of its ends names no card"
            problems.append(Problem(line, "bad-file", message, _REMEDY))
    metadata = top.get("metadata")
    header = metadata.get("frontmatter") if isinstance(metadata, dict) else None
    keys = (*top, *(header if isinstance(header, dict) else ()))
    return ParsedCanvas(Canvas((*cards.values(),), (*arrows,)), (*lines,), keys, problems)


def canvas_json(canvas: Canvas) -> str:
    """The text from which `parse_canvas` gives this canvas again."""
    nodes = [
        {"id": card.id, "type": card.kind, "color": card.color}
        | {"x": card.x, "y": card.y, "width": card.width, "height": card.height}
        | (
            {"file": card.file.target, "subpath": f"#{card.file.anchor}"}
            if card.file
            else {_TEXT_KEYS[card.kind]: card.text}
        )
        for card in canvas.cards
    ]
    edges = [
        {"fromNode": arrow.start, "fromSide": arrow.start_side}
        | {"toNode": arrow.end, "toSide": arrow.end_side}
        | {"fromEnd": "arrow" if arrow.start_head else "none"}
        | {"toEnd": "arrow" if arrow.end_head else "none"}
        | {"color": arrow.color, "label": arrow.label}
        for arrow in canvas.arrows
    ]
    return json.dumps({"nodes": nodes, "edges": edges}, ensure_ascii=False)


def _empty(line: int, code: str, cause: str, remedy: str) -> ParsedCanvas:
    problem = Problem(line, code, f"the canvas is shown empty: {cause}", remedy)
    return ParsedCanvas(Canvas(), (), (), [problem])


def _id_lines(text: str) -> Iterator[tuple[str, int]]:
    """The JSON parser keeps no lines, so each card and arrow is found again by its id."""
    line, done = 1, 0
    for found in _ID.finditer(text):
        line += text.count("\n", done, found.start())
        done = found.start()
        yield found[1].strip('"'), line


def _text(item: Any, key: str) -> str:
    value = item.get(key) if isinstance(item, dict) else None
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return re.sub(r"\r\n?", "\n", _UNWRITABLE.sub("", value)) if isinstance(value, str) else ""


def _pixels(item: Any, key: str) -> int:
    number = float(_text(item, key))
    if not math.isfinite(number):
        raise ValueError(key)
    return max(-_FARTHEST, min(round(number), _FARTHEST))


def _color(item: Any) -> str:
    color = re.sub(r"^#(\w)(\w)(\w)$", r"#\1\1\2\2\3\3", _text(item, "color"))
    return color if _COLOR.fullmatch(color) else ""


def _card(node: Any) -> Card | None:
    try:
        x, y, width, height = (_pixels(node, key) for key in ("x", "y", "width", "height"))
    except ValueError:
        return None
    kind: Any = _text(node, "type")
    card = Card(_text(node, "id"), kind, x, y, max(width, 1), max(height, 1), _color(node))
    if card.id and kind in _TEXT_KEYS:
        return card._replace(text=_text(node, _TEXT_KEYS[kind]))
    if card.id and kind == "file" and (target := nfc(_text(node, "file")).strip()):
        anchor = _text(node, "subpath").strip().removeprefix("#").strip()
        return card._replace(file=Ref("embed", target, anchor))
    return None


def _arrow(edge: Any) -> Arrow:
    start_side, end_side = _text(edge, "fromSide"), _text(edge, "toSide")
    return Arrow(
        start=_text(edge, "fromNode"),
        end=_text(edge, "toNode"),
        start_side=start_side if start_side in _SIDES else "",
        end_side=end_side if end_side in _SIDES else "",
        start_head=_text(edge, "fromEnd") == "arrow",
        end_head=_text(edge, "toEnd") != "none",
        color=_color(edge),
        label=_text(edge, "label"),
    )

"""Where a canvas's arrows run, and which cards its groups hold."""

from collections.abc import Iterable, Sequence
from math import dist
from typing import NamedTuple

from teaparty_site.notes.canvas import Arrow, Card

Point = tuple[float, float]

_OUTWARD = {"top": (0, -1), "right": (1, 0), "bottom": (0, 1), "left": (-1, 0)}
_HEAD_LENGTH, _HEAD_HALF_WIDTH = 14, 8
_MARGIN = 64  # room for a label above a group or a card


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Curve(NamedTuple):
    """An arrow as a cubic Bézier curve, with a triangle for each head."""

    points: tuple[Point, Point, Point, Point]
    heads: tuple[tuple[Point, Point, Point], ...]

    def at(self, part: float) -> Point:
        """The point that far along, from 0 to 1."""
        rest = 1 - part
        weights = rest**3, 3 * rest**2 * part, 3 * rest * part**2, part**3
        pairs = list(zip(weights, self.points, strict=True))
        return sum(w * x for w, (x, _) in pairs), sum(w * y for w, (_, y) in pairs)


class _End(NamedTuple):
    """The middle of one side of a card."""

    point: Point
    outward: tuple[int, int]

    def moved(self, out: float, along: float = 0) -> Point:
        (x, y), (dx, dy) = self
        return x + dx * out + dy * along, y + dy * out + dx * along

    def head(self) -> tuple[Point, Point, Point]:
        half = _HEAD_HALF_WIDTH
        return self.point, self.moved(_HEAD_LENGTH, half), self.moved(_HEAD_LENGTH, -half)


def curve_of(arrow: Arrow, start: Card, end: Card) -> Curve:
    pairs = [(a, b) for a in _ends(start, arrow.start_side) for b in _ends(end, arrow.end_side)]
    # An arrow from a card to itself needs two different sides, if it has the choice.
    first, last = min(pairs, key=lambda p: (p[0] == p[1], dist(p[0].moved(1), p[1].moved(1))))
    bend = min(max(dist(first.point, last.point) / 2, 40), 150)
    points = (
        first.moved(_HEAD_LENGTH - 1 if arrow.start_head else 0),
        first.moved(bend),
        last.moved(bend),
        last.moved(_HEAD_LENGTH - 1 if arrow.end_head else 0),
    )
    ends = (first, arrow.start_head), (last, arrow.end_head)
    return Curve(points, tuple(side.head() for side, has_head in ends if has_head))


def _ends(card: Card, side: str) -> list[_End]:
    directions = [_OUTWARD[side]] if side in _OUTWARD else _OUTWARD.values()
    return [
        _End((card.x + card.width * (1 + dx) / 2, card.y + card.height * (1 + dy) / 2), (dx, dy))
        for dx, dy in directions
    ]


def bounds(cards: Sequence[Card], curves: Iterable[Curve]) -> Box:
    points = [curve.at(part) for curve in curves for part in (0.25, 0.5, 0.75)]
    points += [(card.x, card.y) for card in cards]
    points += [(card.x + card.width, card.y + card.height) for card in cards]
    xs, ys = [round(x) for x, _ in points], [round(y) for _, y in points]
    left, top = min(xs) - _MARGIN, min(ys) - _MARGIN
    return Box(left, top, max(xs) + _MARGIN - left, max(ys) + _MARGIN - top)


def members(cards: Sequence[Card]) -> dict[Card | None, list[Card]]:
    """The cards directly in each group, and under None those in no group, in reading order."""
    groups = sorted((card for card in cards if card.kind == "group"), key=_area)
    held: dict[Card | None, list[Card]] = {}
    for card in sorted(cards, key=lambda card: (card.y, card.x)):
        held.setdefault(next((g for g in groups if _holds(g, card)), None), []).append(card)
    return held


def _area(card: Card) -> int:
    return card.width * card.height


def _holds(group: Card, card: Card) -> bool:
    return (
        group.x <= card.x <= group.x + group.width - card.width
        and group.y <= card.y <= group.y + group.height - card.height
        and (card.kind != "group" or _area(card) < _area(group))
    )

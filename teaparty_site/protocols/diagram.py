"""A diagram of boxes in columns, joined by arrows, that needs no JavaScript."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from markupsafe import Markup

WIDTH, HEIGHT, _ACROSS, _DOWN = 168, 84, 44, 14


class Box(NamedTuple):
    name: str
    html: Markup  # at most three short lines
    state: str = ""  # as a badge's


def diagram(
    label: str,
    columns: Sequence[Sequence[Box]],
    arrows: Sequence[tuple[str, str]],
    stressed: Collection[tuple[str, str]] = (),
    titles: Sequence[str] = (),
) -> Markup:
    """Each arrow runs from one box's name to another's. It scrolls sideways on a narrow screen."""
    top = 28 if titles else 0
    places = {
        box.name: (across * (WIDTH + _ACROSS), top + down * (HEIGHT + _DOWN))
        for across, column in enumerate(columns)
        for down, box in enumerate(column)
    }
    width = max(len(columns) * (WIDTH + _ACROSS) - _ACROSS, 0)
    height = max((y + HEIGHT for _, y in places.values()), default=0) + _DOWN
    paths = "".join(
        _arrow(places[start], places[end], (start, end) in stressed)
        for start, end in arrows
        if start in places and end in places
    )
    heads = Markup().join(
        Markup('<b style="left:{}px">{}</b>').format(across * (WIDTH + _ACROSS), title)
        for across, title in enumerate(titles)
    )
    boxes = Markup().join(
        Markup('<li data-state="{}" style="left:{}px;top:{}px">{}</li>').format(
            box.state, *places[box.name], box.html
        )
        for column in columns
        for box in column
    )
    return Markup(
        '<div class="tp-diagram" role="group" tabindex="0" aria-label="{0}">'
        '<div style="width:{1}px;height:{2}px"><svg width="{1}" height="{2}" aria-hidden="true">{3}'
        "</svg>{4}<ul>{5}</ul></div></div>"
    ).format(label, width, height, Markup(paths), heads, boxes)


def _arrow(start: tuple[int, int], end: tuple[int, int], stressed: bool) -> str:
    x1, y1, x2, y2 = start[0] + WIDTH, start[1] + HEIGHT // 2, end[0], end[1] + HEIGHT // 2
    bend = _ACROSS // 2
    if x2 - x1 == _ACROSS:
        way = f"C{x1 + bend} {y1} {x2 - bend} {y2} {x2} {y2}"
    else:  # through the gap under a row, so that it crosses no box
        lane = start[1] + HEIGHT + _DOWN // 2
        way = (
            f"C{x1 + bend} {y1} {x1 + bend} {lane} {x1 + _ACROSS} {lane}H{x2 - _ACROSS}"
            f"C{x2 - bend} {lane} {x2 - bend} {y2} {x2} {y2}"
        )
    return f'<path d="M{x1} {y1}{way}m-6 -4l6 4l-6 4"{" data-stressed" * stressed}/>'

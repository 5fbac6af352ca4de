"""A canvas, in the words of the JSON Canvas format."""

from typing import Literal, NamedTuple

from teaparty_site.notes.document import Ref


class Card(NamedTuple):
    id: str
    kind: Literal["text", "file", "link", "group"]
    x: int
    y: int
    width: int
    height: int
    color: str = ""  # "", "1" to "6", or "#rrggbb"
    text: str = ""  # a text card's Markdown with hidden passages cut, a link's URL, a group's label
    file: Ref | None = None  # what a file card embeds; it resolves in the view, as any embed does


class Arrow(NamedTuple):
    start: str  # a card's id
    end: str
    start_side: str = ""  # "top", "right", "bottom", "left", or "" for the nearest
    end_side: str = ""
    start_head: bool = False
    end_head: bool = True
    color: str = ""
    label: str = ""


class Canvas(NamedTuple):
    cards: tuple[Card, ...] = ()  # from the bottom to the top
    arrows: tuple[Arrow, ...] = ()

"""A canvas as HTML: a list of its cards, which the style sheet lays out where scripts run."""

from collections.abc import Callable, Iterable, Iterator
from html import escape

from teaparty_site.graph.links import Links
from teaparty_site.notes.canvas import Arrow, Canvas, Card
from teaparty_site.notes.document import SECTION_MARK, Document, slot
from teaparty_site.notes.markup import external_link
from teaparty_site.notes.render import document_of
from teaparty_site.site.canvas.geometry import Box, Curve, Point, bounds, curve_of, members
from teaparty_site.site.words import words_in
from teaparty_site.view import Note

Fill = Callable[[Document, str], str]  # a document and a prefix for its ids, to finished HTML

CARD_CHARACTERS = 150  # of HTML around each card, which count toward the limit on embeds
_NAME_CHARACTERS = 60
_SIGNS = {(False, True): "→", (True, False): "←", (True, True): "↔", (False, False): "—"}


class Board:
    def __init__(self, links: Links, note: Note, canvas: Canvas, fill: Fill) -> None:
        self._links, self._note, self._fill = links, note, fill
        self._words = words_in(links.view.settings.language)
        self._cards = canvas.cards
        self._layers = {card: layer for layer, card in enumerate(canvas.cards, 1)}
        self._by_id = by_id = {card.id: card for card in canvas.cards}
        self._curves = {
            arrow: curve_of(arrow, by_id[arrow.start], by_id[arrow.end])
            for arrow in canvas.arrows
            if arrow.start in by_id and arrow.end in by_id
        }
        self._leaving: dict[str, list[Arrow]] = {}
        for arrow in self._curves:
            self._leaving.setdefault(arrow.start, []).append(arrow)

    def html(self, id_prefix: str) -> str:
        if not self._cards:
            return f'<p class="tp-canvas-empty">{self._words["canvas_empty"]}</p>'
        box = bounds(self._cards, self._curves.values())
        return (
            f'<div class="tp-canvas" data-title="{escape(self._note.title)}" '
            f'style="--width:{box.width};--height:{box.height}">'
            '<div class="tp-canvas__window"><div class="tp-canvas__plane">'
            f"{''.join(self._list(box, id_prefix))}{self._arrows(box)}</div></div></div>"
        )

    def _list(self, box: Box, id_prefix: str) -> Iterator[str]:
        """Each group's cards are a list inside its item. No recursion: groups nest to any depth."""
        held = members(self._cards)
        pending: list[Card | str] = ["</ul>", *reversed(held[None]), '<ul class="tp-canvas__list">']
        while pending:
            if isinstance(card := pending.pop(), str):
                yield card
                continue
            yield f"<li>{self._card(card, box, id_prefix)}{self._arrows_in_words(card)}"
            pending.append("</li>\n")
            if inside := held.pop(card, None):
                pending += "</ul>", *reversed(inside), '<ul class="tp-canvas__list">'

    def _card(self, card: Card, box: Box, id_prefix: str) -> str:
        layer = self._layers[card]
        place = f"--x:{card.x - box.x};--y:{card.y - box.y};--w:{card.width};--h:{card.height}"
        style = f"{place};--layer:{layer}{_colour(card.color)}"
        content = self._content(card, f"{id_prefix}card{layer}:")
        return (
            f'<div class="tp-canvas__card" data-card="{card.kind}" style="{style}">{content}</div>'
        )

    def _content(self, card: Card, id_prefix: str) -> str:
        if card.kind == "group":
            return f"<strong>{escape(card.text)}</strong>" if card.text else ""
        if card.kind == "link":
            # Only a link: a frame or a preview would tell a third party who is reading.
            is_web = card.text.lower().startswith(("https://", "http://"))
            words = escape(card.text)
            return f"{external_link(card.text)}{words}</a>" if is_web else words
        return self._fill(self._document(card), id_prefix)

    def _document(self, card: Card) -> Document:
        """A file card is a text that holds one embed, and so has an embed's rules and limits."""
        key, memo = ("card", card), self._note.memo
        if key not in memo:
            memo[key] = document_of("" if card.file else card.text, self._note.dialect)
            if card.file:
                memo[key] = memo[key]._replace(html=slot(0), text=slot(0), refs=(card.file,))
        document: Document = memo[key]
        return document

    def _name(self, card: Card) -> str:
        """What an arrow calls the card at its end."""
        text = card.text
        if card.kind in ("text", "file"):
            document = self._document(card)
            text = self._links.plain(self._note, document.text, document)
        name = text.replace(SECTION_MARK, "").strip().partition("\n")[0]
        if len(name) > _NAME_CHARACTERS:
            return name[:_NAME_CHARACTERS] + "…"
        return name or self._words["canvas_unnamed"]

    def _arrows_in_words(self, card: Card) -> str:
        items = "".join(
            f"<li>{_SIGNS[arrow.start_head, arrow.end_head]} "
            + (f"<em>{escape(arrow.label)}</em> " if arrow.label else "")
            + f"{escape(self._name(self._by_id[arrow.end]))}</li>"
            for arrow in self._leaving.get(card.id, ())
        )
        return f'<ul class="tp-canvas__leads">{items}</ul>' if items else ""

    def _arrows(self, box: Box) -> str:
        lines = "".join(_line(arrow, curve) for arrow, curve in self._curves.items())
        labels = "".join(_label(a, curve, box) for a, curve in self._curves.items() if a.label)
        drawing = f'<svg viewBox="{" ".join(map(str, box))}">{lines}</svg>{labels}'
        return f'<div class="tp-canvas__arrows" aria-hidden="true">{drawing}</div>' if lines else ""


def _line(arrow: Arrow, curve: Curve) -> str:
    path = f'<path d="M{_points(curve.points[:1])}C{_points(curve.points[1:])}"/>'
    heads = "".join(f'<polygon points="{_points(head)}"/>' for head in curve.heads)
    style = f' style="{_colour(arrow.color)[1:]}"' if arrow.color else ""
    return f"<g{style}>{path}{heads}</g>"


def _label(arrow: Arrow, curve: Curve, box: Box) -> str:
    x, y = curve.at(0.5)
    return f'<span style="--x:{x - box.x:.0f};--y:{y - box.y:.0f}">{escape(arrow.label)}</span>'


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in points)


def _colour(color: str) -> str:
    if not color:
        return ""
    return f";--colour:{escape(color) if color[0] == '#' else f'var(--tp-canvas-{escape(color)})'}"

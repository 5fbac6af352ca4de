"""The edges that a canvas draws between notes."""

from collections.abc import Iterator

from teaparty_site.base.names import NotePath
from teaparty_site.graph.resolver import Resolver
from teaparty_site.view import View

_UNLABELLED = "related"
_TYPE_CHARACTERS = 60


def arrow_edges(view: View, resolver: Resolver) -> Iterator[tuple[NotePath, NotePath, str]]:
    """From, to and type, for each arrow whose two cards show notes of the view."""
    for path, note in view.notes.items():
        if not note.canvas:
            continue
        shown = {
            card.id: NotePath(found.path)
            for card in note.canvas.cards
            if card.file and (found := resolver.find(path, card.file)) and found.path in view.notes
        }
        for arrow in note.canvas.arrows:
            start, end = shown.get(arrow.start), shown.get(arrow.end)
            if start and end and start != end:
                kind = " ".join(arrow.label.split())[:_TYPE_CHARACTERS] or _UNLABELLED
                if arrow.end_head or not arrow.start_head:
                    yield start, end, kind
                if arrow.start_head:
                    yield end, start, kind

"""The pictures that were exported beside an Excalidraw note."""

from teaparty_site.base.names import name_of
from teaparty_site.graph.resolver import Resolver
from teaparty_site.notes.document import Ref
from teaparty_site.notes.excalidraw import DRAWING_FENCE
from teaparty_site.view import Note


def is_drawing(note: Note) -> bool:
    return note.source.text.startswith(DRAWING_FENCE) and not note.canvas


def pictures_of(resolver: Resolver, note: Note) -> tuple[str, ...]:
    """No path, one path, or those of a light and a dark picture. They resolve as embeds do."""
    if not is_drawing(note):
        return ()
    name = name_of(note.path).rpartition(".")[0]

    def exported(scheme: str) -> str | None:
        for ending in ("svg", "png"):
            found = resolver.find(note.path, Ref("embed", f"./{name}{scheme}.{ending}"))
            if found and found.path in resolver.names.attachments:
                return found.path
        return None

    return tuple(filter(None, (exported(".light") or exported(""), exported(".dark"))))

"""The notes that a view's links gather round, and those that no link touches."""

from heapq import nlargest

from teaparty_site.graph.links import Links
from teaparty_site.registry import typed_relations
from teaparty_site.view import Note


def hubs(links: Links, most: int) -> list[tuple[Note, int]]:
    """The notes that most others link to, with how many do. One link makes no hub."""
    counts = ((path, len(found)) for path, found in links.backlinks.items() if len(found) > 1)
    ranked = nlargest(most, sorted(counts), key=lambda pair: pair[1])
    return [(links.view.notes[path], count) for path, count in ranked]


def orphans(links: Links) -> list[Note]:
    """Notes with no link or typed relation in or out, but for those that a protocol finds."""
    view = links.view
    joined: set[str] = {*links.backlinks}
    joined.update(path for path, targets in links.leads.items() if targets)
    relations = typed_relations(view)
    joined.update(e.name for r in relations for e in (r.start, r.end) if e.kind == "note")
    return [note for path, note in view.notes.items() if not (path in joined or _has_role(path))]


def _has_role(path: str) -> bool:
    parts = path.lower().split("/")
    return ".teaparty" in parts or (parts[0], *parts[2:]) in (
        ("seats", "profile.md"),
        ("projects", "map.md"),
    )

"""Where a seat's site shows a query, and how each came out."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from teaparty_site.base.names import NotePath
from teaparty_site.base.parallel import map_all
from teaparty_site.graph.links import Links
from teaparty_site.notes.document import Fence
from teaparty_site.query.outcomes import Call, Outcome, outcomes_in
from teaparty_site.query.run import run_fence
from teaparty_site.query.vault import Vault
from teaparty_site.view import Note

_QUERIES_PER_TASK = 100


class Place(NamedTuple):
    call: Call
    holder: Note  # the note or base in which the query is written
    fence: Fence
    embed: tuple[NotePath, int] | None = None  # the note and line that embed the base

    def line(self, within: int = 0) -> int:
        """The line of the holder's file for a line of the query; for 0, where the query begins."""
        if self.holder.path.lower().endswith(".base"):
            return max(within, 1)
        is_inline = self.fence.language.endswith("-inline")
        return self.holder.source.line_in_file(self.fence.line + (0 if is_inline else within))


def places_with_outcomes(links: Links) -> list[tuple[Place, Outcome]]:
    """Runs only the queries that rendering has not run already."""
    places, known, vault = list(_places(links)), outcomes_in(links.view), Vault(links)
    run = partial(_outcome, vault)
    missing = list(dict.fromkeys(place.call for place in places if place.call not in known))
    known.update(zip(missing, map_all(run, missing, _QUERIES_PER_TASK), strict=True))
    return [(place, known[place.call]) for place in places]


def _outcome(vault: Vault, call: Call) -> Outcome:
    return Outcome.of(run_fence(vault, call.fence, call.this, call.view_name))


def _places(links: Links) -> Iterator[Place]:
    notes = links.view.notes
    bases = {path: note for path, note in notes.items() if path.lower().endswith(".base")}
    for path, note in notes.items():
        for fence in note.document.fences:
            yield Place(Call(fence.language, fence.code, path, ""), note, fence)
        for ref in note.document.refs if bases else ():
            found = links.find(path, ref) if ref.kind == "embed" else None
            if found and (base := bases.get(NotePath(found.path))):
                embed = path, note.source.line_in_file(ref.line)
                for fence in base.document.fences:
                    call = Call(fence.language, fence.code, path, ref.anchor)
                    yield Place(call, base, fence, embed)

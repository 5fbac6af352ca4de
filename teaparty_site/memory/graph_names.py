"""Find the node that a person means, among one seat's nodes and no others."""

from collections.abc import Sequence

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import closest, fold, nfc, stem_of
from teaparty_site.graph.knowledge import Knowledge, node_id


def node_named(knowledge: Knowledge, typed: str) -> str:
    """In order: a node's id; a `#tag`; a note's path, name or alias; a fact; a subject; a title."""
    name = nfc(typed).strip()
    if name.startswith("[[") and name.endswith("]]"):
        name = name[2:-2].partition("|")[0].partition("#")[0].strip()
    found = _candidates(knowledge, name)
    if len(found) == 1:
        return found[0]
    if found:
        choices = ", ".join(quoted(id, 200) for id in found[:10])
        more = f" and {len(found) - 10} more" if len(found) > 10 else ""
        raise TeaPartyError(f"{quoted(typed)} names several nodes\n  help: choose {choices}{more}")
    known = (
        {"note": stem_of(node.name), "fact": node.name}.get(node.kind, node.title)
        for node in knowledge.nodes.values()
    )
    near = closest(stem_of(name), known, 0.7)
    remedy = "give a note's path, name or alias, a #tag, or a fact's id or subject"
    raise TeaPartyError(
        f"this seat's graph has nothing called {quoted(typed, 200)}\n"
        f"  help: {f'did you mean {quoted(near, 200)}?' if near else remedy}"
    )


def _candidates(knowledge: Knowledge, name: str) -> Sequence[str]:
    nodes, folded = knowledge.nodes, fold(name)
    if name in nodes:
        return [name]
    if name.startswith("#") and (tag := node_id("tag", folded[1:])) in nodes:
        return [tag]
    if notes := [path for path in knowledge.links.lookup.every(name) if path in nodes]:
        return notes
    for kind in ("fact", "subject"):
        if node_id(kind, name) in nodes:
            return [node_id(kind, name)]
    for spelling in (folded, f"fact:{folded}", f"subject:{folded}"):
        if ids := [id for id in nodes if fold(id) == spelling]:
            return ids
    titled = [n.id for n in nodes.values() if n.kind == "note" and fold(n.title) == folded]
    return titled or [id for id in [node_id("tag", folded)] if id in nodes]

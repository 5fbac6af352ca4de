"""The texts that go with each chapter of the guide, where the seat's site has them."""

from teaparty_site.base.names import NotePath
from teaparty_site.site.context import Site

# A workspace keeps the protocol in the first of these folders; the docs site, in the other two.
_PROTOCOL_FOLDERS = (".teaparty/protocol", "Protocol", "协议")
_MANUAL_FOLDER = "Manual"

# For each chapter: the protocol's texts, and the manual's pages.
_NAMES = {
    "why": (("core",), ("promise",)),
    "whole": (("adapters/claude-code", "adapters/codex"), ("agents",)),
    "layout": (("memory", "lifecycle"), ("setup",)),
    "access": (("identity", "access"), ("identity", "access", "seats")),
    "continuity": (("continuity",), ("continuity",)),
    "dispatch": (("provider-dispatch",), ("dispatch",)),
    "coordinator": (("routing",), ("walkthrough",)),
    "project": (("project", "context-loading"), ("setup",)),
    "migration": ((), ("adapters",)),
    "handoff": (("handoff",), ("handoff",)),
    "lanes": (("lanes",), ("lanes",)),
    "team": (("team",), ("team",)),
}


def reading_for(site: Site, chapter: str) -> dict[str, list[NotePath]]:
    """The chapter's `texts` and `manual` pages that the seat reads, in every language."""
    texts, pages = _NAMES.get(chapter, ((), ()))
    notes = site.view.notes
    # Anybody may call a folder "Manual". Ours is the one that stands beside the protocol.
    is_docs_site = "Protocol/core.md" in notes and "协议/core.md" in notes
    folders = _PROTOCOL_FOLDERS if is_docs_site else _PROTOCOL_FOLDERS[:1]
    paths = {
        "texts": [f"{folder}/{name}.md" for folder in folders for name in texts],
        "manual": [f"{_MANUAL_FOLDER}/{name}.md" for name in pages if is_docs_site],
    }
    return {kind: [NotePath(p) for p in found if p in notes] for kind, found in paths.items()}

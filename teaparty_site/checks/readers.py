"""Who reads one thing, with the reasons, as plain data."""

from typing import Any

from teaparty_site.access.explain import explain
from teaparty_site.access.policy import Rule
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.names import NotePath


def readers_of(views: WorkspaceViews, typed: str) -> dict[str, Any]:
    decisions = views.decisions
    path, kind, verdict = explain(decisions, typed)
    readers, because = sorted(verdict.readers), verdict.because
    passages = []
    if kind == "note":
        note = views.workspace.notes[NotePath(path)]
        passages = [
            {
                "line": note.source.line_in_file(passage.first),
                "readers": sorted(decisions.passage_readers(passage, verdict)),
            }
            for passage in note.passages
        ]
    elif kind == "attachment":
        readers = sorted(s for s in views.seats if path in views.seen_by(s).used_attachments)
        says = "an attachment goes only to seats that read a passage which uses it"
        because = (Rule("attachment", path, 1, says), *because)
    elif kind == "file":
        says = "it is no note or attachment, so no site holds it (a fact is shown by its id)"
        readers, because = [], (Rule("file", path, 1, says),)
    return {
        "path": path,
        "kind": kind,
        "readers": readers,
        "owners": sorted(verdict.owners),
        "write": sorted(verdict.may("write")),
        "share": sorted(verdict.may("share")),
        "because": [rule._asdict() for rule in because],
        "passages": passages,
    }

"""The verdict on one path, as the build decides it."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.policy import Rule, Verdict
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.disk import typed_path
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.lookup import Lookup
from teaparty_site.base.names import NotePath, Seat, closest, fold, folders_above, note_path
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.seat_names import SeatNames


class Explained(NamedTuple):
    path: str
    kind: str  # note, attachment, folder, fact, link or file
    verdict: Verdict


def readers_of(views: WorkspaceViews, typed: str) -> dict[str, Any]:
    """Who reads one thing, with the reasons, as plain data."""
    decisions, names = views.decisions, views.workspace.config.names
    path, kind, verdict = explain(decisions, typed)
    readers, because = sorted(verdict.readers), verdict.because
    passages = []
    if kind == "note":
        note = views.workspace.notes[NotePath(path)]
        for passage in note.passages:
            seats = decisions.passage_readers(passage, verdict)
            shown = {"line": note.source.line_in_file(passage.first), "readers": sorted(seats)}
            through = group_routes(names, (*verdict.owner_names, *passage.seats), seats)
            passages.append({**shown, "through": through} if through else shown)
    elif kind == "attachment":
        readers = sorted(views.attachment_readers(path))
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
        "through": group_routes(names, verdict.reader_names, verdict.readers.intersection(readers)),
        "denied_through": group_routes(names, verdict.denied_names, names.seats),
        "retired": sorted(
            names.with_retired((*verdict.owners, *verdict.reader_names)).difference(names.seats)
        ),
    }


def group_routes(
    names: SeatNames, given: Sequence[str], seats: Iterable[Seat]
) -> dict[Seat, list[str]]:
    """For each of the seats that `given` names only through groups, those groups."""
    return {seat: [*route] for seat in sorted(seats) if (route := names.route(given, seat))}


def explain(decisions: Decisions, typed: str) -> Explained:
    """`typed` is a path from the root or from here, a note's name, or a record's id or line."""
    workspace = decisions.workspace
    lookup = Lookup(workspace.files, {})
    folders = {fold(above): above for path in workspace.files for above in folders_above(path)}
    for candidate in spellings(workspace, typed):
        if found := lookup.find("/" + candidate):
            return _file(decisions, found.path)
        if (folder := folders.get(fold(candidate))) is not None:
            return Explained(folder or ".", "folder", decisions.policy.of_path(folder + "/"))
    named = lookup.every(typed)
    if len(named) == 1:
        return _file(decisions, named[0])
    for record, verdict in decisions.records:
        if typed and typed in (record.id, f"{record.file}:{record.line}"):
            return Explained(typed, "link" if record.ends else "fact", verdict)
    if os.path.lexists(workspace.root / typed_path(typed)):
        raise UsageError(
            f"{quoted(typed, 200)} is not read, so no site holds it\n"
            "  help: it is excluded, hidden, empty, a symbolic link or outside the workspace"
        )
    near = " or ".join(named[:5]) or closest(typed, workspace.files, cutoff=0.75)
    remedy = f"did you mean {near}?" if near else "give its path from the workspace's root"
    raise UsageError(
        f"{quoted(typed, 200)} names no single file of the workspace\n  help: {remedy}"
    )


def spellings(workspace: Workspace, typed: str) -> list[str]:
    """The workspace paths that `typed` may mean: from the current folder, then from the root."""
    return [*workspace.paths_of(typed), note_path(typed)]


def _file(decisions: Decisions, path: str) -> Explained:
    if verdict := decisions.notes.get(NotePath(path)):
        return Explained(path, "note", verdict)
    kind = "attachment" if path in decisions.workspace.attachments else "file"
    return Explained(path, kind, decisions.policy.of_path(path))

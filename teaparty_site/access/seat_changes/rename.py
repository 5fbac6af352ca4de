"""Rename a seat: rehearse the edits on a copy, and go on only if every audience is as it was."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from teaparty_site.access.holdings import callouts, holdings, repeated_ids
from teaparty_site.access.seat_changes.edits import FileEdit, FolderMove, file_edit, moved
from teaparty_site.access.seat_changes.plans import (
    SeatPlan,
    SettingsDraft,
    folder_of_seat,
    new_name,
    refusal,
)
from teaparty_site.access.seat_changes.respelling import Respelling
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.decoding import decode
from teaparty_site.base.disk import SITE_MARKER, cache_folder
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import Seat, ending_of, nfc, word
from teaparty_site.workspace.files import outside_folders, read_file
from teaparty_site.workspace.identity import IDENTITY
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.locate import load_config
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.records import FACTS, LINKS

# Of any other file only the name decides access.
_READ = ("md", "base", "canvas", "html", "htm", "jsonl", "yml", "yaml", "txt", "css", "js")


def plan_rename(workspace: Workspace, old: Seat, typed: str, pages_project: str) -> SeatPlan:
    """`pages_project` is the seat's present project, which it keeps."""
    root, config, new = workspace.root, workspace.config, new_name(typed)
    if new == old:
        return SeatPlan(old, remarks=[f"{old} has that name already."])
    folder = folder_of_seat(root, old)
    move = FolderMove(folder, folder.with_name(new)) if folder else None
    is_taken = config.names.spelling(new) or os.path.lexists(root / "seats" / new)
    if is_taken and word(new) != word(old):
        raise UsageError(
            f"{quoted(new)} is taken by a seat, a retired seat, a group or a file in seats/\n"
            "  help: choose another name"
        )
    respelling = Respelling(old, new, workspace.files)
    draft = SettingsDraft(root)
    draft.declare_all(config)
    draft.declare(old, {"pages_project": pages_project})
    draft.text = respelling.settings(draft.text)
    edits, mentions = [], []
    mention = re.compile(rf"(?<![\w-]){re.escape(old)}(?![\w-])")
    for path, place in _texts(workspace):
        before = read_file(str(place))
        was = decode(before).text
        if (text := respelling.file(path, was)) != was:
            edits.append(file_edit(path, place, before, text))
        if mention.search(text):
            mentions.append(path)
    edits.append(draft.edit())
    _prove(workspace, edits, move, old, new)
    remarks = [f"{new} keeps the Pages project {pages_project}."]
    if any(b"approved_digest" in edit.after for edit in edits):
        remarks.append("A rewritten dispatch request that has yet to run must be approved again.")
    if mentions:
        more = f" and {len(mentions) - 5} more" if len(mentions) > 5 else ""
        remarks.append(f"The word {old} stays in the text of {', '.join(mentions[:5])}{more}.")
    remarks.append(f"Change {old} yourself in scripts, workflows and TEAPARTY_SEAT.")
    return SeatPlan(new, edits, (), remarks, move)


def _texts(workspace: Workspace) -> Iterator[tuple[str, Path]]:
    """The files that may name a seat. Bindings and protocols count even when they are excluded."""
    places = {
        path: Path(place)
        for path, place in workspace.files.items()
        if path in workspace.notes or path.lower() in (FACTS, LINKS)
    }
    for path in (IDENTITY, *(project.declared.protocol for project in workspace.projects)):
        place = workspace.root / path
        is_new = path.lower() not in map(str.lower, places)
        if is_new and ending_of(path) == "md" and place.is_file() and not place.is_symlink():
            places[path] = place
    yield from sorted(places.items())


def _prove(
    workspace: Workspace, edits: Sequence[FileEdit], move: FolderMove | None, old: Seat, new: Seat
) -> None:
    def renamed(path: str) -> str:
        if not move:
            return path
        top = move.source.parent.name
        inside = path.removeprefix(prefix := f"{top}/{nfc(move.source.name)}/")
        return f"{top}/{new}/{inside}" if path.startswith(prefix) else path

    was = {
        (new if seat == old else seat, verb, renamed(path), line)
        for seat, verb, path, line in _permissions(WorkspaceViews(workspace))
    }
    with tempfile.TemporaryDirectory(dir=cache_folder(workspace.root), prefix="rename-") as base:
        now = set(_permissions(WorkspaceViews(_rehearsed(workspace, edits, move, Path(base)))))
    cases = [
        f"{path}{f':{line}' if line else ''}: {seat} would {when} {verb} it"
        for when, differing in (("newly", now - was), ("no longer", was - now))
        for seat, verb, path, line in sorted(differing)
    ]
    if cases:
        raise refusal(f"renaming {old} to {new} would change who may do what", cases)


def _permissions(views: WorkspaceViews) -> Iterator[tuple[str, str, str, int]]:
    """Each seat, what it may do, and the path and line of the thing that it may do it to."""
    repeated, decisions = repeated_ids(views), views.decisions
    for seat in views.seats:
        yield seat, "have a site from", ".", 0
        for held in holdings(views, seat, repeated).values():
            yield seat, "read", held.item.path, held.item.line
        for note in views.seen_by(seat).view.notes:
            for callout in callouts(views, note, seat):
                if callout.is_read:
                    yield seat, "read", note, callout.item.line
    for path, verdict in decisions.notes.items():
        yield from ((seat, "own", path, 0) for seat in verdict.owners)
        for right in ("write", "share", "deploy"):
            yield from ((seat, right, path, 0) for seat in verdict.may(right))
    for record, verdict in decisions.records:
        yield from ((seat, "read", record.file, record.line) for seat in verdict.readers)
        yield from ((seat, "own", record.file, record.line) for seat in verdict.owners)


def _rehearsed(
    workspace: Workspace, edits: Sequence[FileEdit], move: FolderMove | None, base: Path
) -> Workspace:
    """The workspace as it would be after the edits, laid out under `base`."""

    def copy_of(place: Path) -> Path:
        return base.resolve().joinpath(*place.parts[1:])

    outside = outside_folders(workspace.root, workspace.config)
    for folder in (workspace.root, *outside):
        shutil.copytree(
            folder,
            copy_of(folder),
            symlinks=True,
            ignore=_never_read,
            copy_function=_copy_if_read,
            dirs_exist_ok=True,
        )
    if move:
        copy_of(move.source).rename(copy_of(move.target))
    for edit in edits:
        place = copy_of(moved(edit.place, move))
        place.parent.mkdir(exist_ok=True)
        place.write_bytes(edit.after)
    root = copy_of(workspace.root)
    projects = tuple((str(copy_of(folder)), 1) for folder in outside)
    return load_workspace(root, replace(load_config(root), projects=projects))


def _never_read(folder: str, names: list[str]) -> list[str]:
    if SITE_MARKER in names:
        return [name for name in names if name != SITE_MARKER]
    unread = (".git", ".venv", "node_modules")
    return [n for n in names if n in unread or not os.access(os.path.join(folder, n), os.R_OK)]


def _copy_if_read(source: str, target: str) -> None:
    is_read = ending_of(source) in _READ and os.path.isfile(source)
    Path(target).write_bytes(read_file(source) if is_read else b"")

"""A copy of a workspace that holds the policy, and only what one seat may read."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress
from pathlib import Path

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.decoding import decode
from teaparty_site.base.names import Seat, is_base_or_canvas
from teaparty_site.base.streams import Streamed, pieces, write_pieces
from teaparty_site.checks.narrow_header import without_unseen
from teaparty_site.notes.canvas_json import canvas_json
from teaparty_site.notes.document import Source
from teaparty_site.notes.excalidraw import DRAWING_FENCE, is_excalidraw
from teaparty_site.notes.header import cut_misplaced_header, split_header
from teaparty_site.site.context import Site
from teaparty_site.site.emit import Outputs, site_files
from teaparty_site.view import Attachment, Note
from teaparty_site.workspace.files import read_file
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.projects import ProjectFile
from teaparty_site.workspace.records import record_rows


@contextmanager
def site_of_narrow_copy(views: WorkspaceViews, seat: Seat) -> Iterator[Outputs]:
    """The site that the seat would have if nothing hidden from it existed."""
    with tempfile.TemporaryDirectory(prefix="teaparty-") as scratch:
        for path, data in _readable_files(views, seat):
            file = Path(scratch, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        links = views.seen_by(seat)
        for path in links.used_attachments:
            _copy_attachment(links.view.attachments[path], Path(scratch, path))
        for path, asset in links.view.page_files.items():
            _copy_attachment(asset, Path(scratch, path))
        # Outside projects now stand in the copy, where they appeared before.
        config = replace(views.workspace.config, projects=())
        copy = WorkspaceViews(load_workspace(Path(scratch), config), today=views.today)
        yield site_files(Site(copy.seen_by(seat).view))


def _copy_attachment(attachment: Attachment, file: Path) -> None:
    try:
        attachment.open().close()
    except OSError:  # no site holds it
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    write_pieces(file, pieces(Streamed(attachment.open)))


def _readable_files(views: WorkspaceViews, seat: Seat) -> Iterator[tuple[str, bytes]]:
    workspace, links = views.workspace, views.seen_by(seat)
    for project in workspace.projects:  # first, so that a readable protocol replaces its stand-in
        yield project.declared.protocol, _policy_alone(project)
    for path, note in links.view.notes.items():
        if path in links.view.page_files:  # copied as it is
            continue
        data = read_file(workspace.files[path])
        data = without_unseen(data, note, views.decisions, seat)
        in_doubt = views.decisions.notes[path].in_doubt
        if is_base_or_canvas(path):
            yield path, data if in_doubt else _base_or_canvas(note).encode()
            continue
        as_it_is = note.source.lines is None or in_doubt
        yield path, data if as_it_is else _without_passages(data, note)
    readable: dict[str, list[bool]] = {}
    for record, verdict in views.decisions.records:
        readable.setdefault(record.file, []).append(seat in verdict.readers)
    for file, flags in readable.items():
        rows = record_rows(file, read_file(workspace.files[file]), workspace.config.dialect.redact)
        yield file, "\n".join(compress(rows, flags)).encode()


def _without_passages(data: bytes, note: Note) -> bytes:
    text = decode(data).text
    header, body, _ = split_header(text)
    top = text[: len(text) - len(body.text)] if header.entries else "---\n---\n"
    if cut_misplaced_header(note.source, after_header=False)[1]:
        top += "> [!private]\n> x\n"  # what followed a hidden callout must not become a header
    # Reading a drawing puts its fence in again.
    fence = DRAWING_FENCE if is_excalidraw(note.path, header) else ""
    return f"{top}\n{note.source.text.removeprefix(fence)}".encode()


def _base_or_canvas(note: Note) -> str:
    if not note.canvas:
        return "".join(f"{line}\n" for line in note.source.text.split("\n")[1:-2])  # its fence
    cards = tuple(
        # What followed a hidden callout must not become a header.
        card._replace(text=f"> [!private]\n> x\n\n{card.text}")
        if card.kind == "text" and cut_misplaced_header(Source(card.text), after_header=False)[1]
        else card
        for card in note.canvas.cards
    )
    return canvas_json(note.canvas._replace(cards=cards))


def _policy_alone(project: ProjectFile) -> bytes:
    statement = project.statement
    rights = {right: getattr(statement, right) for right in ("write", "share", "deploy")}
    access = {right: names for right, names in rights.items() if names is not None}
    access |= {"read": statement.read} if statement.audiences else {}
    access |= {"deny": statement.deny} if statement.deny else {}
    access |= {"unclear": ()} if statement.doubts else {}
    policy = {"project": {"id": project.declared.id, "owner_seats": statement.owner}}
    blocks = json.dumps(policy | ({"access": access} if access else {}), ensure_ascii=False)
    return f"---\nvisibility: withheld\n---\n```yaml\n{blocks}\n```\n".encode()

"""A copy of a workspace that holds the policy, and only what one seat may read."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from teaparty_site.base.decoding import decode
from teaparty_site.base.names import Seat
from teaparty_site.checks.survey import Survey
from teaparty_site.site.context import Site
from teaparty_site.site.emit import Outputs, site_files
from teaparty_site.view import Note
from teaparty_site.workspace.files import read_file
from teaparty_site.workspace.header import split_header
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.projects import ProjectFile


@contextmanager
def site_of_narrow_copy(survey: Survey, seat: Seat) -> Iterator[Outputs]:
    """The site that the seat would have if nothing hidden from it existed."""
    with tempfile.TemporaryDirectory(prefix="teaparty-") as scratch:
        for path, data in _readable_files(survey, seat):
            file = Path(scratch, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
        # Outside projects now stand in the copy, where they appeared before.
        config = replace(survey.workspace.config, projects=())
        copy = Survey(load_workspace(Path(scratch), config))
        yield site_files(Site(copy.seen_by(seat).view))


def _readable_files(survey: Survey, seat: Seat) -> Iterator[tuple[str, bytes]]:
    workspace, links = survey.workspace, survey.seen_by(seat)
    for project in workspace.projects:  # first, so that a readable protocol replaces its stand-in
        yield project.declared.protocol, _policy_alone(project)
    for path, note in links.view.notes.items():
        data = read_file(workspace.files[path])
        as_it_is = note.source.lines is None or survey.decisions.notes[path].in_doubt
        yield path, data if as_it_is else _without_passages(data, note)
    for attachment in sorted(links.used_attachments):
        yield attachment, links.view.attachments[attachment].read()
    readable: dict[str, dict[int, list[bool]]] = {}
    for record, verdict in survey.decisions.records:
        on_line = readable.setdefault(record.file, {}).setdefault(record.line, [])
        on_line.append(seat in verdict.readers)
    for file, lines in readable.items():
        rows = decode(read_file(workspace.files[file])).text.split("\n")
        kept = [row for line, flags in lines.items() for row in _kept(rows[line - 1], flags)]
        yield file, "\n".join(kept).encode()


def _without_passages(data: bytes, note: Note) -> bytes:
    text = decode(data).text
    header, body, _ = split_header(text)
    top = text[: len(text) - len(body.text)] if header.entries else "---\n---\n"
    return f"{top}\n{note.source.text}".encode()


def _policy_alone(project: ProjectFile) -> bytes:
    statement = project.statement
    rights = {right: getattr(statement, right) for right in ("write", "share", "deploy")}
    access = {right: names for right, names in rights.items() if names is not None}
    access |= {"read": statement.read} if statement.audiences else {}
    access |= {"unclear": ()} if statement.doubts else {}
    policy = {"project": {"id": project.declared.id, "owner_seats": statement.owner}}
    blocks = json.dumps(policy | ({"access": access} if access else {}), ensure_ascii=False)
    return f"---\nvisibility: withheld\n---\n```yaml\n{blocks}\n```\n".encode()


def _kept(row: str, readable: list[bool]) -> list[str]:
    """The readable records of a line, which now and then holds more than one."""
    if all(readable) or not any(readable):
        return [row] if all(readable) else []
    values: list[object] = []
    while len(values) < len(readable):
        row = row.lstrip(" \t,\ufeff\u00a0\u3000")
        value, end = json.JSONDecoder(strict=False, parse_float=str).raw_decode(row)
        values += value if isinstance(value, list) else [value]
        row = row[end:]
    return [json.dumps(value) for value, keep in zip(values, readable, strict=False) if keep]

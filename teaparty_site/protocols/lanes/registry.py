"""The table of lanes in `agent-lanes.md`."""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from teaparty_site.base.names import NotePath, fold, note_path, word
from teaparty_site.notes.tables import Row, Table, read_tables
from teaparty_site.protocols.scopes import WriteClaim
from teaparty_site.view import View

FOLDERS = {"en": "_system/collaboration", "zh": "_系统/协作"}
REGISTRY, SHARED = "agent-lanes.md", "shared.md"
COLUMNS = ("lane", "purpose", "current_session", "write_scope", "worklog", "workspace")
UNBOUND, UNFILLED = "unbound", "待补充"
LANE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
_ENDINGS = tuple(f"/{folder}/{REGISTRY}" for folder in FOLDERS.values())


class Lane(NamedTuple):
    id: str
    purpose: str
    session: str  # empty when no one holds it
    scope: tuple[str, ...]
    worklog: str  # from the registry's folder, as is `workspace`
    workspace: str
    row: Row


def registries(view: View) -> Iterator[NotePath]:
    return (
        path
        for path in view.notes
        if path[-len(REGISTRY) :].lower() == REGISTRY and f"/{fold(path)}".endswith(_ENDINGS)
    )


def project_of(registry: str) -> str:
    return "/".join(registry.split("/")[:-3])


def filled(text: str) -> str:
    """The text, or "" if it is only a placeholder."""
    return "" if word(text).rstrip("。.") in (UNFILLED, "tbd", "-", "—") else text


def items_of(cell: str) -> tuple[str, ...]:
    parts = (part.strip().strip("`") for part in re.split("[,，、]", cell))
    return tuple(dict.fromkeys(note_path(part) or part for part in parts if filled(part)))


def session_of(text: str) -> str:
    """`host:id` in one spelling, or nothing for `unbound`."""
    host, colon, rest = filled(text.strip("` ")).replace("：", ":").partition(":")
    if not colon:
        return "" if word(host) in (UNBOUND, "未绑定") else host
    return f"{word(host)}:{rest.strip()}"


def lane_table(text: str) -> Table | None:
    """Columns that go by other names are taken by position, as StarWork takes them."""
    tables = read_tables(text)
    headed = [table for table in tables if word(table.heading) == "lanes"]
    if named := next((table for table in (*headed, *tables) if table.has(*COLUMNS)), None):
        return named
    if headed and len(headed[0].columns) >= len(COLUMNS):
        return headed[0]._replace(columns=COLUMNS + headed[0].columns[len(COLUMNS) :])
    return None


def lanes_in(table: Table | None) -> list[Lane]:
    return [_lane(table, row) for row in table.rows if any(row.cells)] if table else []


def scope_claims(lanes: list[Lane]) -> Iterator[WriteClaim]:
    return (WriteClaim(lane.id, glob, lane.row.line) for lane in lanes for glob in lane.scope)


def _lane(table: Table, row: Row) -> Lane:
    name, purpose, session, scope, log, space = (table.get(row, column) for column in COLUMNS)
    name = name.strip("`*")
    return Lane(
        name,
        filled(purpose),
        session_of(session),
        items_of(unescape(scope)),
        filled(log.strip("`")) or f"lanes/{name}/worklog.md",
        filled(space.strip("`")) or f"lanes/{name}/workspace",
        row,
    )

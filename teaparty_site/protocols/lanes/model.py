"""One project's lanes, with their worklogs and what they share, as a seat reads them."""

import posixpath

from teaparty_site.base.names import NotePath, folder_of, note_path, word
from teaparty_site.notes.escaping import cell_words
from teaparty_site.notes.tables import read_tables
from teaparty_site.protocols.lanes.registry import (
    SHARED,
    Lane,
    filled,
    lane_table,
    lanes_in,
    project_of,
)
from teaparty_site.view import Note, View

OUTPUTS = ("from", "title", "path", "audience", "status", "updated")
REQUESTS = ("from", "to", "request", "status", "link")
AGREEMENTS = ("agreement", "owner", "status", "link")
_CURRENT = ("current", "当前", "当前工作")
_CLOSED = {
    *("done", "closed", "completed", "resolved", "cancelled", "canceled", "rejected", "declined"),
    *("完成", "已完成", "已关闭", "已解决", "已取消", "已拒绝"),
}


class Lanes:
    def __init__(self, view: View, registry: str) -> None:
        self.view, self.registry = view, view.notes[NotePath(registry)]
        self.project = project_of(registry)
        self.table = lane_table(self.registry.source.text)
        self.lanes = lanes_in(self.table)
        self.shared = view.notes.get(self.beside(SHARED))
        self.shared_tables = read_tables(self.shared.source.text) if self.shared else []
        self.outputs, self.agreements = self._rows(OUTPUTS), self._rows(AGREEMENTS)
        self.requests = [row for row in self._rows(REQUESTS) if word(row["status"]) not in _CLOSED]

    def beside(self, typed: str) -> NotePath:
        return note_path(posixpath.normpath(f"{folder_of(self.registry.path)}/{note_path(typed)}"))

    def worklog(self, lane: Lane) -> Note | None:
        return self.view.notes.get(self.beside(lane.worklog))

    def note_at(self, typed: str) -> Note | None:
        """The note that a `path` or `link` cell names, from the project or else the registry."""
        notes, typed = self.view.notes, typed.strip("`")
        return notes.get(note_path(f"{self.project}/{typed}")) or notes.get(self.beside(typed))

    def current(self, lane: Lane) -> list[str]:
        """What stands under Current in its worklog, with slots (see `Links.plain`)."""
        note, level, found = self.worklog(lane), 0, []
        for block in note.outline if note else ():
            if block.kind != "heading":
                found += [block.text] if level and filled(block.text) else []
            elif block.level <= level:
                break
            elif word(block.text) in _CURRENT:
                level = block.level
        return found

    def words(self, cell: str) -> str:
        return cell_words(filled(cell), self.view.settings.dialect.redact)

    def _rows(self, columns: tuple[str, ...]) -> list[dict[str, str]]:
        return [
            {column: self.words(table.get(row, column)) for column in columns}
            for table in self.shared_tables
            if table.has(*columns[:3])
            for row in table.rows
            if any(row.cells)
        ]

"""Links that lead nowhere, and facts that share an id. No record's words are repeated."""

from collections.abc import Iterator

from teaparty_site.access.records import Ends, facts_with_rows, note_lookup
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import fold
from teaparty_site.workspace.records import Record


def record_findings(views: WorkspaceViews) -> Iterator[Finding]:
    for row in views.workspace.unmatched_retractions:
        message = "this retraction names no row, so what it retracted may be shown again"
        remedy = "if that row was edited, `teaparty forget` it again; then remove this line"
        yield Finding(row.file, row.line, "dangling-record", message, remedy, about=row.retracts[0])
    if not views.workspace.records:
        return
    view = views.whole.view
    ends = Ends(note_lookup(view.notes), view.facts)
    forgotten = Ends(note_lookup({}), facts_with_rows(views.workspace.retracted, {})[0])
    first: dict[str, Record] = {}
    for record in views.workspace.records:
        place = record.file, record.line
        for key, name in zip(("from", "to"), record.ends, strict=False):
            if not (ends.find(name) or forgotten.find(name)):
                message = f"this link's `{key}` names no note, fact or subject"
                remedy = "give a note's path, a fact's id or a subject, or remove the row"
                yield Finding(*place, "dangling-record", message, remedy, about=name)
        if record.id and (other := first.setdefault(fold(record.id), record)) is not record:
            # No line number in the message: a baseline must survive rows being added above.
            remedy = f"give it another id than {other.file}:{other.line} has, or remove one"
            message = "an earlier fact has the same id"
            yield Finding(*place, "duplicate-fact", message, remedy, about=record.id)

"""Links that lead nowhere, and facts that share an id. No record's words are repeated."""

from collections.abc import Iterator

from teaparty_site.access.records import Ends, note_lookup
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import fold
from teaparty_site.workspace.records import Record


def record_findings(views: WorkspaceViews) -> Iterator[Finding]:
    if not views.workspace.records:
        return
    view = views.whole.view
    ends = Ends(note_lookup(view.notes), view.facts)
    first: dict[str, Record] = {}
    for record in views.workspace.records:
        place = record.file, record.line
        for key, name in zip(("from", "to"), record.ends, strict=False):
            if not ends.find(name):
                message = f"this link's `{key}` names no note, fact or subject"
                remedy = "give a note's path, a fact's id or a subject, or remove the row"
                yield Finding(*place, "dangling-record", message, remedy, about=name)
        if record.id and (other := first.setdefault(fold(record.id), record)) is not record:
            # No line number in the message: a baseline must survive rows being added above.
            remedy = f"give it another id than {other.file}:{other.line} has, or remove one"
            message = "an earlier fact has the same id"
            yield Finding(*place, "duplicate-fact", message, remedy, about=record.id)

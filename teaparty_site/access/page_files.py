"""Who gets the files of hand-made pages."""

from functools import partial

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.policy import Seats
from teaparty_site.base.names import Seat, is_html
from teaparty_site.view import Attachment
from teaparty_site.workspace.files import open_file


def page_file_readers(decisions: Decisions) -> dict[str, Seats]:
    """A file goes to the seats that read its folder and also a page that is listed with it."""
    readers: dict[str, Seats] = {}
    for entry in decisions.workspace.config.pages:
        verdicts = {p: decisions.of_path(p) for p in decisions.workspace.files if entry.holds(p)}
        of_a_page = {seat for p, v in verdicts.items() if is_html(p) for seat in v.readers}
        for path, verdict in verdicts.items():
            readers[path] = readers.get(path, frozenset()) | (verdict.readers & of_a_page)
    return dict(sorted(readers.items()))


def page_files(decisions: Decisions, seat: Seat) -> dict[str, Attachment]:
    return {
        path: Attachment(path, None, partial(open_file, decisions.workspace.files[path]))
        for path, readers in page_file_readers(decisions).items()
        if seat in readers
    }

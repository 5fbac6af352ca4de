"""`pages:` in site.yml: which files are hand-made pages, and which are their assets."""

import re
from typing import NamedTuple

from teaparty_site.base.data import Entry
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold, is_html, note_path
from teaparty_site.workspace.settings import SettingsReader

# Notes, records and policy, and an editor's copies of them, hold parts that some readers of their
# folder may not see.
_NEVER_RAW = re.compile(
    r"\.(?:md|markdown|base|canvas|excalidraw)(?:[.~#][^/]*)?$"
    r"|(?:^|/)(?:(?:facts|links)\.jsonl|site\.ya?ml)[^/]*$"
    r"|(?:^|/)[._]?teaparty/"
)


class PageEntry(NamedTuple):
    path: str  # an HTML file, or a folder
    line: int

    def holds(self, path: str) -> bool:
        """Whether this entry publishes the file, to those who may read it."""
        own, path = fold(self.path), fold(path)
        is_listed = path.startswith(own + "/") or (path == own and is_html(path))
        return is_listed and not _NEVER_RAW.search(path)


def read_pages(reader: SettingsReader, entry: Entry | None) -> tuple[PageEntry, ...]:
    if not entry:
        return ()
    pages = []
    for typed in reader.texts(entry):
        path = note_path(typed.strip().removesuffix("/**"))
        if path in ("", ".") or ".." in path.split("/") or "*" in path:
            remedy = "give an HTML file or a folder by its plain path, as in `viz/map.html`"
            reader.report(entry.line, f"{quoted(typed)} cannot be listed as a page", remedy)
        pages.append(PageEntry(path, entry.line))
    return tuple(pages)

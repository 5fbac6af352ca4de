"""What keeps a hand-made page from working. Its links to notes are checked as a note's are."""

import re
from collections.abc import Iterator

from teaparty_site.access.page_files import page_file_readers
from teaparty_site.access.policy import Seats
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import SITE_YML, ending_of, folder_of, is_html
from teaparty_site.checks.places import Place, file_text
from teaparty_site.checks.suggestions import Suggestions
from teaparty_site.notes.document import Source
from teaparty_site.notes.html_page import Address, HtmlPage, is_document, path_of

_OUTSIDE = re.compile(r"(?:https?:)?//", re.IGNORECASE)


def page_findings(views: WorkspaceViews) -> Iterator[Finding]:
    workspace = views.workspace
    if not workspace.config.pages:
        return
    from teaparty_site.site.hand_made import page_content

    html_files = [*filter(is_html, workspace.files)]
    for entry in workspace.config.pages:
        if not any(map(entry.holds, html_files)):
            near = Suggestions([*html_files, *map(folder_of, html_files)]).nearest(entry.path)
            remedy = f"did you mean `{near}`?" if near else "name an HTML file, or its folder"
            message = f"the `pages` entry {quoted(entry.path)} holds no HTML page"
            yield Finding(SITE_YML, entry.line, "unused-rule", message, remedy, about=entry.path)
    readers = page_file_readers(views.decisions)
    for path in filter(is_html, readers):
        for address in HtmlPage(path, file_text(views, path)).addresses:
            if problem := _problem(views, readers, path, address):
                yield Finding(path, address.line, *problem, about=address.url)
    files = {p: f for s in views.seats for p, f in views.seen_by(s).view.page_files.items()}
    for path, file in files.items():
        try:
            page_content(file)
        except (OSError, ValueError) as error:
            message = f"no site holds it: {getattr(error, 'strerror', error)}"
            yield Finding(path, 1, "bad-file", message, "check its permissions, or export it again")


def code_places(views: WorkspaceViews) -> Iterator[Place]:
    """The scripts and data of hand-made pages. Their visible text is among the notes' places."""
    for path, readers in page_file_readers(views.decisions).items():
        is_text = ending_of(path) not in MEDIA or ending_of(path) == "svg"
        if is_text and "\0" not in (text := file_text(views, path)):
            source = HtmlPage(path, text).code if is_html(path) else Source(text)
            yield Place("file", path, readers, source.text, source)


def _problem(
    views: WorkspaceViews, readers: dict[str, Seats], page: str, address: Address
) -> tuple[str, str, str] | None:
    url, path = quoted(address.url, 120), path_of(address.url, page)
    if address.is_loaded and _OUTSIDE.match(address.url):
        remedy = "save a copy beside the page, and list their folder under `pages:`"
        return "not-shown", f"{url} is on another host, so the page may not load it", remedy
    if address.is_loaded and address.url.startswith("/"):
        return "broken-link", f"{url} starts at the host's root", "write it relative to the page"
    if path is None or (is_document(path) and not address.is_loaded):
        return None
    path = next((p for p in (f"{path}/index.html", f"{path}.html") if p in readers), path)
    if path not in views.workspace.files:
        return "broken-link", f"no file is at {url}", "mend the address; letter case counts"
    if path not in readers:
        remedy = (
            "put it in a folder with the page, and list that folder under `pages:`; "
            "notes, records and policy are never published as files"
        )
        return "broken-link", f"{url} is not published with the page", remedy
    if without := readers[page] - readers[path]:
        message = f"{url} is withheld from {', '.join(sorted(without))}, who may read the page"
        return "not-shown", message, "give the page and its files the same readers"
    return None

"""A hand-made HTML page, read as a note that has no header."""

from teaparty_site.base.decoding import decode
from teaparty_site.base.findings import Problem, quoted
from teaparty_site.base.names import NotePath, folder_of, name_of
from teaparty_site.notes.access_keys import ACCESS_KEYS, doubt
from teaparty_site.notes.bounds import excess
from teaparty_site.notes.document import Source
from teaparty_site.notes.encoding import not_utf8
from teaparty_site.notes.header import split_header
from teaparty_site.notes.html_page import HtmlPage
from teaparty_site.view import Shown
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.notes import NoteFile


def read_html_page(path: NotePath, data: bytes, config: Config) -> NoteFile:
    decoded = decode(data)
    text = decoded.text
    page = HtmlPage(path, text)
    # Whoever writes `visibility: private` in a page takes it to be hidden.
    keys = [(name, line) for name, (_, line) in page.meta.items()]
    keys += [(e.key, e.line) for e in split_header(text)[0]] if text.startswith("---") else []
    remedy = "remove it; to hide the page, move it or list it under `deny:` in site.yml"
    problems = [
        doubt(line, f"{quoted(key)} has no effect, as an HTML page has no header", remedy)
        for key, line in keys
        if key and (key in ACCESS_KEYS or key == config.publish_key)
    ]
    problems += not_utf8(decoded)  # hosts serve it as UTF-8, whatever it declares
    source = page.source
    if excess(source):
        message = "the page is published, but has too much text to be searched"
        problems.append(Problem(1, "not-shown", message, "split it, or move its data to a file"))
        source = Source("")
    name = name_of(folder_of(path)) if name_of(path) == "index.html" else ""
    shown = Shown(
        title=" ".join((page.title.strip() or page.heading).split()) or name or name_of(path),
        description=page.meta.get("description", ("", 1))[0],
    )
    return NoteFile(path, shown=shown, source=source, problems=tuple(problems))

"""What must hold for any input. Each oracle takes a text and raises if it does not."""

import re
from html.parser import HTMLParser

from teaparty_site.base.names import NotePath
from teaparty_site.notes.document import FENCE_SLOT, ID_PREFIX, SLOT, Dialect
from teaparty_site.notes.render import document_of
from teaparty_site.workspace.notes import read_note
from teaparty_site.workspace.projects import read_project
from teaparty_site.workspace.records import FACTS, LINKS, read_records

SECRET = "zqsecret"
_MARK = re.compile("[\ufdd0-\ufdef]")
_RUNS = re.compile(r"[\x00-\x20]*(?:javascript|vbscript|data:text)", re.IGNORECASE)


class _Inspector(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag not in ("script", "style", "iframe", "svg", "object", "form"), "active tag"
        assert not _MARK.search(self.get_starttag_text()), "slot in a tag"
        for name, value in attributes:
            assert not name.startswith("on"), "handler"
            assert name not in ("href", "src") or not _RUNS.match(value or ""), "active URL"


def safe_document(text):
    for dialect in (Dialect(), Dialect(strict_line_breaks=True, redact=True)):
        document = document_of(text, dialect)
        refs = document.refs
        for html in (document.html, *(ref.label_html for ref in refs)):
            html = FENCE_SLOT.sub("", html).replace(ID_PREFIX, "")
            assert not _MARK.search(SLOT.sub("", html)), "mark in HTML"
            html = SLOT.sub(
                lambda m, refs=refs: "" if refs[int(m[1])].kind == "source" else m[0], html
            )
            _Inspector().feed(html)
        for words in (document.title, *(ref.words for ref in refs)):
            assert not _MARK.search(words), "mark in words"


def _visible(text):
    file = read_note(NotePath("a.md"), text.encode(), (), False)
    withheld = any(problem.code == "unclear-access" for problem in file.problems)
    return "" if withheld else file.without(file.passages, Dialect()).source.text


def markup(text):
    safe_document(_visible(text))
    # After code marks or another opener, what looks like an opener may rightly be none.
    before, _, after = text.partition("\x01")
    if not re.search("`|~~~|%|<!--", before):
        inner = re.sub("%|-->", "", after)
        for hidden in (f"%% {inner} {SECRET} %%", f"<!-- {inner} {SECRET} -->"):
            assert SECRET not in _visible(f"x\n{before} {hidden}{after}"), "comment survives"
        quoted = f"{inner} {SECRET}".replace("<!--", "").replace("\r", "\n").replace("\n", "\n> ")
        callout = f"x\n{before}\n\n> [!private]\n> {quoted}\n\n{after}"
        assert SECRET not in _visible(callout), "callout survives"
        if "<" not in before:
            for hidden in (
                f"<!-- a <!-- b --> {SECRET} -->",
                f"<div hidden><div>a</div>{SECRET}</div>",
                f"```mermaid\n%% {SECRET}\n```",
                f"> [!私密]\n> a[^zq]\n\n[^zq]: {SECRET}",
                f"> [!private] Pay\n- {SECRET}",
            ):
                note = f"x\n{before}\n\nx\n\n{hidden}\n\n{after}"
                assert SECRET not in _visible(note), f"survives: {hidden}"


def header(text):
    for data in (f"---\n{text}\n---\n".encode(), text.encode("utf-16-le")[1:], text.encode()[1:]):
        read_note(NotePath("a.md"), data, ("a",), False)
        read_project(NotePath("projects/a/.teaparty/protocol.md"), data)


def records(text):
    for file in (FACTS, LINKS):
        for data in (text.encode(), f'{{"text":"a","from":"a","to":"b",{text}}}'.encode()):
            rows, findings = read_records(file, data, False)
            repr((rows, [str(finding) for finding in findings])).encode()

"""The queries of one page, each as its result or as a placeholder that says why there is none."""

import json
from collections.abc import Callable
from html import escape, unescape

from teaparty_site.base import limits
from teaparty_site.notes.code import code_block
from teaparty_site.notes.document import Document, Fence
from teaparty_site.query.results import Failure, Result
from teaparty_site.query.run import run_fence
from teaparty_site.site.context import Site
from teaparty_site.site.results.cells import Cells
from teaparty_site.site.results.layouts import Layout
from teaparty_site.site.words import counted

RESULTS = '<div class="tp-results">'


class Queries:
    """A result depends on the whole view, so none of this HTML may be kept with a note."""

    def __init__(self, site: Site, fill: Callable[[str, Document], str]) -> None:
        self._site, self._fill = site, fill
        self._plain = Cells(site, fill, is_markdown=False)
        self._room = limits.RESULT_CHARACTERS

    def html(self, fence: Fence, this: str, view_name: str = "", source: str = "") -> str:
        """`source` is a link to the base, if that is embedded."""
        answers = run_fence(self._site.vault, fence, this, view_name)
        if fence.language.endswith("-inline"):
            if not answers:
                return f"<code>= {escape(fence.code)}</code>"
            return self._inline(answers[0], fence, this)
        views = "".join(self._view(answer, fence, this) for answer in answers)
        source = source and f'<div class="tp-results__source">{source}</div>'
        return f"{RESULTS}{source}{views}</div>"

    def _inline(self, answer: Result | Failure, fence: Fence, this: str) -> str:
        if isinstance(answer, Failure) or self._room <= 0:
            why = self._problem(answer, fence) if isinstance(answer, Failure) else ""
            words = self._site.words["result_not_shown"]
            return f'<span class="tp-not-shown" title="{why}">{words}</span>'
        row = answer.groups[0].rows[0]
        html = Cells(self._site, self._fill, is_markdown=True).html(row.cells[0], row.file or this)
        self._room -= len(html)
        return f'<span class="tp-value">{html or "–"}</span>'

    def _view(self, answer: Result | Failure, fence: Fence, this: str) -> str:
        words, name = self._site.words, self._plain.words(answer.name)
        head = f'<span class="tp-result__name">{name}</span> ' if name else ""
        if isinstance(answer, Failure):
            given, body = 'data-layout="failure"', self._placeholder(answer, fence)
        else:
            cells = Cells(self._site, self._fill, answer.is_markdown)
            layout = Layout(answer, cells, words, this, self._room)
            count = sum(len(group.rows) for group in answer.groups)
            body = f'<div class="tp-result__note">{words["result_empty"]}</div>'
            if count:
                body = layout.html()
                total = counted(words, "n_results", count)
                head += f'<span class="tp-result__count">{total}</span>'
            if left := count - layout.drawn:
                body += f'<div class="tp-result__note">{counted(words, "n_left_out", left)}</div>'
            given = f'data-layout="{answer.kind}"'
            if answer.kind in ("cards", "list"):
                given += f' data-columns="{escape(json.dumps([*map(unescape, layout.columns)]))}"'
        self._room -= len(body)
        return (
            f'<div class="tp-result" {given}><div class="tp-result__head">{head}</div>{body}</div>'
        )

    def _problem(self, failure: Failure, fence: Fence) -> str:
        if fence.language.startswith("dataviewjs"):
            return escape(self._site.words["result_script"])
        return self._plain.words(failure.problem)

    def _placeholder(self, failure: Failure, fence: Fence) -> str:
        words = self._site.words
        html = f"<strong>{words['result_not_shown']}</strong> {self._problem(failure, fence)}"
        # The text of a query may name a hidden note. A base's may be long, and holds every view.
        if fence.language != "base" and not self._site.view.settings.dialect.redact:
            code = code_block(fence.language, fence.code)
            html += f"<details><summary>{words['result_source']}</summary>{code}</details>"
        return f'<div class="tp-not-shown">{html}</div>'

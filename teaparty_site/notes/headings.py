"""The ids of a document's headings, and of the other places that its author named."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from teaparty_site.notes.anchors import Ids, heading_id, own_id
from teaparty_site.notes.document import ID_PREFIX, Heading
from teaparty_site.notes.tree import Child, Node

# `## Title {#id}`, as in MkDocs and Pandoc, perhaps with classes beside the id.
_OWN_ID = re.compile(r"\s*\{:? *(?:\.[\w-]+ +)*#([^\s{}]+)(?: +\.[\w-]+)* *\}\s*\Z")


class _Pending(NamedTuple):
    place: int  # of its opening tag among the pieces of HTML
    heading: Heading  # its id is the one made from all that was typed, not yet numbered
    preferred: str
    late: bool


def split_own_id(heading: Node) -> tuple[Node, str]:
    """The heading without a closing `{#id}`, and that id."""
    *before, last = heading.children or [""]
    if (
        isinstance(last, str)
        and last.rstrip().endswith("}")
        and (found := _OWN_ID.search(last[-300:]))
    ):
        return replace(heading, children=[*before, last.removesuffix(found[0])]), own_id(found[1])
    return heading, ""


def id_from(children: list[Child], words: Callable[[Node], str | None]) -> str:
    """`words` speaks for the nodes whose text depends on more than the tree."""
    return heading_id(_text(children, words))


def _text(children: list[Child], words: Callable[[Node], str | None]) -> str:
    text = ""
    for child in children:
        if isinstance(child, str):
            text += child
        elif (known := words(child)) is not None:
            text += known
        else:
            text += _text(child.children, words) if child.children else child.words()
    return text


class Places:
    """Ids are settled once the whole document is known, since an earlier claim must not move them.

    Links from outside rely on the id made from all that a heading has typed, footnote numbers and
    `{#id}` included. So that id always lands, beside a neater one or the author's own.
    """

    def __init__(self, html: list[str]) -> None:
        self._html = html
        self._headings: list[_Pending] = []
        self._anchors: list[tuple[int, str, int]] = []

    def add_heading(self, place: int, heading: Heading, preferred: str, late: bool) -> None:
        """A `late` heading is numbered last: it is in an `ad-` fence, where GitHub sees none."""
        self._headings.append(_Pending(place, heading, preferred, late))

    def add_anchor(self, typed: str, line: int) -> None:
        self._anchors.append((len(self._html), own_id(typed), line))
        self._html.append("")

    def settle(self) -> tuple[tuple[Heading, ...], dict[str, int]]:
        """Write the ids into the HTML. Gives the headings, and each other id with its line."""
        ids, others, headings = Ids(), {}, []
        ordered = sorted(self._headings, key=lambda pending: pending.late)
        numbered = {pending.place: ids.numbered(pending.heading.id) for pending in ordered}
        for place, heading, preferred, _ in self._headings:
            name, also = numbered[place], ""
            if preferred != heading.id and ids.claim(preferred):
                others[name] = heading.line
                name, also = preferred, _span(name)
            self._html[place] = f'<h{heading.level} id="{ID_PREFIX}{name}">{also}'
            headings.append(Heading(heading.level, heading.text, name, heading.line, heading.typed))
        for place, name, line in self._anchors:
            if ids.claim(name):
                self._html[place], others[name] = _span(name), line
        return tuple(headings), others


def _span(name: str) -> str:
    return f'<span id="{ID_PREFIX}{name}"></span>'

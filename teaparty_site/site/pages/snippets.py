"""A few of a note's words, shown on some other page."""

import re
from html import escape

from markupsafe import Markup

from teaparty_site.base.names import NotePath
from teaparty_site.graph.sentences import shortened
from teaparty_site.markup.document import SECTION_MARK, SLOT, SLOT_OPEN
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.context import Site
from teaparty_site.view import Note

_CODE = re.compile(r"`([^`]+)`")
_LONGEST_LABEL = 80


def label(site: Site, note: Note, ref: int) -> str:
    """A ref's words, as HTML."""
    words = site.links.words(note.path, note.document.refs[ref])
    if SLOT_OPEN in words:
        words = SLOT.sub("", words)
    return escape(shortened(words, _LONGEST_LABEL))


def unlinked(site: Site, note: Note, text: str) -> str:
    """Text with slots as HTML, each link as its words alone."""
    html = escape(text)
    return SLOT.sub(lambda m: label(site, note, int(m[1])), html) if SLOT_OPEN in html else html


def linked(site: Site, note: Note, text: str, most: int = 280) -> Markup:
    """The start of a text with slots as HTML, in which links to notes work."""
    targets = site.links.targets(note)

    def link(found: re.Match[str]) -> str:
        words = label(site, note, int(found[1]))
        url = site.addresses.notes.get(NotePath(targets[int(found[1])] or ""))
        return f'<a class="tp-link" href="{ROOT}{url}">{words}</a>' if url else words

    html = _CODE.sub(r"<code>\1</code>", escape(shortened(text, most)))
    return Markup(SLOT.sub(link, html))


def opening(site: Site, note: Note, most: int = 140) -> Markup:
    """A note's description, else its first words outside headings."""
    if note.shown.description:
        return Markup(escape(shortened(note.shown.description, most)))
    lines = shortened(note.document.text, 6 * most).split("\n")
    text = " ".join(line for line in lines if SECTION_MARK not in line)
    return Markup(unlinked(site, note, shortened(text.strip(), most)))

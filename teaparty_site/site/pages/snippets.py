"""A few of a note's words, shown on some other page."""

import re
from html import escape

from markupsafe import Markup

from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import NotePath, ending_of
from teaparty_site.graph.sentences import shortened
from teaparty_site.notes.document import SLOT, SLOT_OPEN
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.context import Site
from teaparty_site.view import Note

_CODE = re.compile(r"`([^`]+)`")
_SPACED_SLOT = re.compile(f"( ?){SLOT.pattern}")
_LONGEST_LABEL, _OPENING = 80, 170


def label(site: Site, note: Note, ref: int) -> str:
    """A ref's words, as HTML."""
    words = site.links.words(note.path, note.refs[ref])
    if SLOT_OPEN in words:
        words = SLOT.sub("", words)
    return escape(shortened(words, _LONGEST_LABEL))


def unlinked(site: Site, note: Note, text: str) -> str:
    """Text with slots as HTML, each link as its words alone. A picture's file name is no word."""

    def words(found: re.Match[str]) -> str:
        ref = note.refs[int(found[2])]
        if ref.kind == "embed" and not ref.label and MEDIA.get(ending_of(ref.target)) == "image":
            return ""
        return found[1] + label(site, note, int(found[2]))

    return _SPACED_SLOT.sub(words, escape(text))


def linked(site: Site, note: Note, text: str, most: int = 280) -> Markup:
    """The start of a text with slots as HTML, in which links to notes work."""
    targets = site.links.targets(note)

    def link(found: re.Match[str]) -> str:
        words = label(site, note, int(found[1]))
        url = site.addresses.notes.get(NotePath(targets[int(found[1])] or ""))
        return f'<a class="tp-link" href="{ROOT}{url}">{words}</a>' if url else words

    html = _CODE.sub(r"<code>\1</code>", escape(shortened(text, most)))
    return Markup(SLOT.sub(link, html))


def opening(site: Site, note: Note, most: int = 140) -> str:
    """A note's description, else the first words of its prose, as plain text."""
    memo = site.memo(note)
    if (words := memo.get("opening")) is None:
        words = memo["opening"] = " ".join((note.shown.description or _prose(site, note)).split())
    return shortened(words, most)


def _prose(site: Site, note: Note) -> str:
    refs, pieces = note.document.refs, SLOT.split(shortened(note.document.opening, _OPENING))
    used = (refs[int(number)] for number in pieces[1::2])
    pieces[1::2] = [site.links.words(note.path, r) if r.kind != "embed" else "" for r in used]
    return "".join(pieces)

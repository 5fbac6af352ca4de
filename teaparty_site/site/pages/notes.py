"""A page for each note."""

from functools import partial
from html import escape

from markupsafe import Markup

from teaparty_site.base.names import fold
from teaparty_site.site.body import Body
from teaparty_site.site.context import Site
from teaparty_site.site.discovery import summary
from teaparty_site.site.page import Page, Pages, Section
from teaparty_site.site.pages.graph import local_graph
from teaparty_site.view import Note


def note_pages(site: Site) -> Pages:
    for path, note in site.view.notes.items():
        yield site.addresses.notes[path], partial(note_page, site, note)


def note_page(site: Site, note: Note) -> Page:
    body = Body(site.links, site.addresses, site.parts, note)
    html, headings = body.html(), note.document.headings
    heading = f"<h1>{escape(note.title)}</h1>"
    if fold(note.document.title) == fold(note.title):  # the note opens with its own title
        heading, _, html = html.partition("</h1>")
        heading, headings = heading + "</h1>", headings[1:]
    return Page(
        title=note.title,
        html=site.render(
            "note.html",
            note=note,
            heading=Markup(heading),
            body=Markup(html),
            backlinks=site.links.backlinks.get(note.path, ()),
        ),
        kind="note",
        description=summary(site, note),
        crumbs=site.crumbs(note.path),
        contents=[Section(h.level, site.links.plain(note, h.text), h.id) for h in headings],
        path=note.path,
        needs=frozenset(body.needs),
        aside=local_graph(site, note),
    )

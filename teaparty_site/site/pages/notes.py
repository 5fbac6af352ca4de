"""A page for each note. This is a build's hot path, so it uses no template."""

from functools import partial
from html import escape
from typing import NamedTuple

from teaparty_site.base.names import PUBLIC, fold, is_html
from teaparty_site.notes.document import Heading
from teaparty_site.registry import protocols
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.body import Body
from teaparty_site.site.context import Site
from teaparty_site.site.guide.pages import links_to_guide
from teaparty_site.site.page import Page, Pages, Section
from teaparty_site.site.pages.connections import connections
from teaparty_site.site.pages.graph import local_graph
from teaparty_site.site.pages.properties import properties_panel
from teaparty_site.site.pages.rows import tag_links
from teaparty_site.site.pages.snippets import opening
from teaparty_site.view import End, Note


class Text(NamedTuple):
    """A note's HTML, with its title set apart."""

    heading: str
    body: str
    headings: tuple[Heading, ...]
    needs: frozenset[str]


def note_pages(site: Site) -> Pages:
    for path, note in site.view.notes.items():
        yield site.addresses.notes[path], partial(note_page, site, note)


def text_of(site: Site, note: Note) -> Text:
    body = Body(site, note)
    html, headings = body.html(), note.document.headings
    heading = f"<h1>{escape(note.title)}</h1>"
    if note.canvas:
        headings = ()  # they belong to its cards
    elif fold(note.document.title) == fold(note.title):  # the note opens with its own title
        heading, _, html = html.partition("</h1>")
        heading, headings = heading + "</h1>", headings[1:]
    classes = " ".join(("tp-body", *note.shown.css_classes))
    return Text(heading, f'<div class="{classes}">{html}</div>', headings, frozenset(body.needs))


def note_page(site: Site, note: Note) -> Page:
    language = site.languages.tag(note.path)
    site = site.speaking(language)
    text = text_of(site, note)
    below = connections(site, End("note", note.path))
    return Page(
        title=note.title,
        html=f"{text.heading}\n{_header(site, note)}{text.body}\n{below}",
        kind="wide" if note.canvas or is_html(note.path) else "note",
        description=opening(site, note),
        crumbs=site.crumbs(note.path),
        contents=[Section(h.level, site.links.plain(note, h.text), h.id) for h in text.headings],
        path=note.path,
        language=language,
        needs=text.needs,
        aside=local_graph(site, note),
    )


def _header(site: Site, note: Note) -> str:
    shown = note.shown
    line = f"<time>{escape(note.date)}</time> " if note.date else ""
    if folder := site.project_of(note.path):
        url, title = site.addresses.projects[folder], escape(site.memory.projects[folder].title)
        line += f'<a class="tp-badge" data-state="active" href="{ROOT}{url}">{title}</a> '
    line += tag_links(site, shown.tags) + _readers(site, note)
    html = f'<p class="tp-byline">{line}</p>\n' if line else ""
    if shown.description:
        html += f'<p class="tp-lead">{escape(shown.description)}</p>\n'
    html += "".join(one.note_section(site, note) for one in protocols())
    return html + links_to_guide(site, note.path) + properties_panel(site, note)


def _readers(site: Site, note: Note) -> str:
    """Who else reads a note. The view knows only for the notes that its seat owns."""
    if not (readers := site.view.readers.get(note.path)):
        return ""
    words = site.words
    if PUBLIC in readers:
        state, text = "public", words["read_by_anyone"]
    elif others := [seat for seat in readers if seat != site.view.seat]:
        state, text = "shared", words["also_read_by"] + words["name_separator"].join(others)
    elif site.view.settings.is_plain_vault:
        return ""
    else:
        state, text = "private", words["only_this_seat"]
    return f'<span class="tp-badge tp-readers" data-state="{state}">{escape(text)}</span>'

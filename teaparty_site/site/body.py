"""A document's HTML with its slots filled: links, tags, embeds and queries for one seat."""

import re
from functools import cached_property
from html import escape
from urllib.parse import quote

from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import NotePath, ending_of, fold, is_html
from teaparty_site.graph.drawings import is_drawing
from teaparty_site.graph.embeds import Expansion
from teaparty_site.notes.document import FENCE_SLOT, ID_PREFIX, SLOT, SLOT_OPEN, Document, Ref
from teaparty_site.notes.markup import image
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.canvas.board import CARD_CHARACTERS, Board, Fill
from teaparty_site.site.canvas.drawing import drawing_page, picture_html
from teaparty_site.site.context import Site
from teaparty_site.site.hand_made import framed_page, page_body
from teaparty_site.site.results.queries import RESULTS, Queries
from teaparty_site.view import Note

_EMBED = '<div class="tp-embed">'
_BLOCKS = _EMBED, RESULTS  # which cannot stand in a paragraph
_PAGE = re.compile(r"page=[0-9]{1,5}")
_HEIGHT = re.compile(r"height=([0-9]{1,4})")
_FIRST_HEADING = re.compile(r"<(h[1-6]) ")


class Body:
    """Renders one page's note. Embeds are judged from the note that they come from."""

    def __init__(self, site: Site, page: Note) -> None:
        self._site, self._page, self._notes = site, page, site.view.notes
        self._links, self._addresses, self._parts = site.links, site.addresses, site.parts
        self._cell_count = 0
        self._expansion = Expansion(page.path)
        self.needs = set(page.document.needs)

    def html(self) -> str:
        page = self._page
        if page.canvas:
            return Board(self._links, page, page.canvas, self._filler(page)).html("")
        if is_html(page.path):
            return page_body(self._site, page, self._filler(page)(page.document, ""))
        if is_drawing(page):
            return drawing_page(self._links, self._addresses, page, self._filler(page))
        return self._whole(self._page, self._page.document, self._page.document.html, "")

    def property_link(self, ref: Ref) -> str:
        return self._ref(self._page, self._page.document, ref, in_link=False)

    def _filler(self, note: Note) -> Fill:
        return lambda document, id_prefix: self._whole(note, document, document.html, id_prefix)

    def _whole(self, note: Note, document: Document, html: str, id_prefix: str) -> str:
        html = self._fill(note, document, html.replace(ID_PREFIX, id_prefix))
        if not document.fences:
            return html
        fences = document.fences
        return FENCE_SLOT.sub(
            lambda found: self._queries.html(fences[int(found[1])], note.path), html
        )

    @cached_property
    def _queries(self) -> Queries:
        return Queries(self._site, self._cell)

    def _cell(self, file: str, document: Document) -> str:
        """Markdown in a result. It embeds no note and runs no query, so results never nest."""
        note = self._notes.get(NotePath(file), self._page)
        refs = list(document.refs)
        for place, ref in enumerate(refs):
            found = self._links.find(note.path, ref) if ref.kind == "embed" else None
            if found and found.path in self._notes:
                refs[place] = ref._replace(kind="link")
        self._cell_count += 1
        html = document.html.replace(ID_PREFIX, f"cell{self._cell_count}:")
        html = self._fill(note, document._replace(refs=tuple(refs)), html)
        code = [f"<code>{escape(fence.code)}</code>" for fence in document.fences]
        return FENCE_SLOT.sub(lambda found: code[int(found[1])], html)

    def _fill(self, note: Note, document: Document, html: str, in_link: bool = False) -> str:
        if SLOT_OPEN not in html:
            return html
        pieces = SLOT.split(html)
        for place in range(1, len(pieces), 2):
            pieces[place] = self._ref(note, document, document.refs[int(pieces[place])], in_link)
            if pieces[place].startswith(_BLOCKS):
                pieces[place - 1] = pieces[place - 1].removesuffix("<p>")
                pieces[place + 1] = pieces[place + 1].removeprefix("</p>")
        return "".join(pieces)

    def _ref(self, note: Note, document: Document, ref: Ref, in_link: bool) -> str:
        if ref.kind == "tag":
            url = self._addresses.tags.get(fold(ref.target))
            name = escape(ref.words)
            return f'<a class="tp-tag" href="{ROOT}{url}">{name}</a>' if url else name
        found = self._links.find(note.path, ref)
        path = found.path if found else ""
        label = ref.label_html and self._fill(note, document, ref.label_html, in_link=True)
        if not in_link and ref.kind != "source" and (target := self._notes.get(NotePath(path))):
            if ending_of(path) == "base":
                return self._base(note, target, ref, label)
            return self._note(target, ref, label)
        file = self._addresses.file(path) if path in self._links.used_attachments else None
        if ref.kind == "source":
            return ROOT + file if file else ""
        if file and ref.kind == "embed" and (player := _player(ROOT + file, ending_of(path), ref)):
            return player
        words = label or escape(self._links.words(note.path, ref))
        if in_link:
            return words
        if file:
            return f'<a class="tp-file" href="{ROOT}{file}{_pdf_page(ref)}">{words}</a>'
        if path.endswith("/"):
            return f'<a href="{ROOT}{self._addresses.folders[path[:-1]]}">{words}</a>'
        # Hidden or missing: the two must look alike, with the target in no attribute.
        return f'<span class="tp-unresolved">{words}</span>'

    def _base(self, note: Note, base: Note, ref: Ref, label: str) -> str:
        """An embedded base runs with the embedding note as `this`."""
        url = ROOT + self._addresses.notes[base.path]
        url += f"#view={quote(ref.anchor, safe='')}" if ref.anchor else ""
        link = f'<a class="tp-link" href="{url}">{label or escape(ref.label or base.title)}</a>'
        fences = base.document.fences
        if ref.kind == "embed" and fences and self._expansion.enter((base.path, ""), base.document):
            self._expansion.open.pop()
            return self._queries.html(fences[0], note.path, ref.anchor, link)
        return link

    def _note(self, target: Note, ref: Ref, label: str) -> str:
        if ref.kind == "embed" and is_html(target.path):
            return framed_page(self._site, target, ref.anchor, ref.size)
        if ref.kind == "embed" and is_drawing(target):
            return picture_html(self._links, self._addresses, target, ref.size)
        anchor = self._parts.anchor(target, ref.anchor) if ref.anchor else None
        fragment = anchor.fragment if anchor else ""
        on_this_page = fragment and target is self._page
        url = fragment if on_this_page else f"{ROOT}{self._addresses.notes[target.path]}{fragment}"
        section = ""
        if anchor and ref.target and not ref.anchor.startswith("^"):
            section = f" › {ref.anchor.rpartition('#')[2]}"
        if ref.kind == "embed" and (anchor or not ref.anchor):
            document = self._parts.document(target, anchor)
            if self._expansion.enter((target.path, anchor.id if anchor else ""), document):
                return self._embed(target, document, url, ref.label or target.title)
        words = label or escape(ref.label or ref.words + section)
        return f'<a class="tp-link" href="{url}">{words}</a>'

    def _embed(self, target: Note, document: Document, url: str, title: str) -> str:
        self.needs.update(document.needs)
        html, prefix = document.html, f"embed{self._expansion.count}:"
        if (first := _FIRST_HEADING.match(html)) and _opens_with(document, title, target):
            html = html.partition(f"</{first[1]}>")[2]  # the frame says it already
        if target.canvas and document is target.document:
            self._expansion.characters += CARD_CHARACTERS * len(target.canvas.cards)
            html = Board(self._links, target, target.canvas, self._filler(target)).html(prefix)
        else:
            html = self._whole(target, document, html, prefix)
        self._expansion.open.pop()
        source = f'<a class="tp-link" href="{url}">{escape(title)}</a>'
        return f'{_EMBED}<div class="tp-embed__source">{source}</div>\n{html}</div>'


def _opens_with(document: Document, title: str, note: Note) -> bool:
    """Whether an embed's first heading only repeats its frame's title, or the note's."""
    return document.title == note.title or any(h.text == title for h in document.headings[:1])


def _pdf_page(ref: Ref) -> str:
    page = _PAGE.search(ref.anchor)
    return f"#{page[0]}" if page else ""


def _player(url: str, ending: str, ref: Ref) -> str:
    kind, name = MEDIA.get(ending), escape(ref.words)
    if ref.anchor and kind != "pdf":  # `#icon` for a style sheet to match, `#t=30` for a player
        url += f"#{quote(ref.anchor, safe='=,:')}"
    if kind == "image":
        return image(url, ref.words, ref.size)
    if kind in ("audio", "video"):
        width = f' width="{ref.size.partition("x")[0]}"' if ref.size and kind == "video" else ""
        return (
            f'<{kind} controls preload="metadata" src="{url}" aria-label="{name}"{width}></{kind}>'
        )
    if kind == "pdf":
        url += _pdf_page(ref)
        height = _HEIGHT.search(ref.anchor)
        style = f' style="height:{height[1]}px"' if height else ""
        frame = f'<iframe src="{url}" title="{name}"{style} loading="lazy"></iframe>'
        return f'<span class="tp-pdf">{frame}<a class="tp-file" href="{url}">{name}</a></span>'
    return ""

"""An Excalidraw note as HTML: its exported picture, or a placeholder."""

from teaparty_site.graph.drawings import pictures_of
from teaparty_site.graph.links import Links
from teaparty_site.notes.excalidraw import DRAWING_FENCE
from teaparty_site.notes.markup import image
from teaparty_site.notes.render import document_of
from teaparty_site.site.addresses import ROOT, Addresses
from teaparty_site.site.canvas.board import Fill
from teaparty_site.site.words import words_in
from teaparty_site.view import Note


def picture_html(links: Links, addresses: Addresses, note: Note, size: str = "") -> str:
    urls = [
        ROOT + url for path in pictures_of(links.resolver, note) if (url := addresses.file(path))
    ]
    if not urls:
        words = words_in(links.view.settings.language)
        return f'<span class="tp-drawing tp-drawing--missing">{words["drawing_missing"]}</span>'
    schemes = ("light", "dark") if len(urls) > 1 else ("dark" if ".dark." in urls[0] else "light",)
    pictures = (
        f'<a href="{url}" data-scheme="{scheme}">{image(url, note.title, size)}</a>'
        for url, scheme in zip(urls, schemes, strict=True)
    )
    return f'<span class="tp-drawing">{"".join(pictures)}</span>'


def drawing_page(links: Links, addresses: Addresses, note: Note, fill: Fill) -> str:
    """The picture, and the drawing's words folded away under it."""
    html = f"<p>{picture_html(links, addresses, note)}</p>"
    text = note.source.text.removeprefix(DRAWING_FENCE)
    if not text.strip():
        return html
    title = words_in(links.view.settings.language)["drawing_words"]
    summary = f'<summary class="tp-callout__title">{title}</summary>'
    words = fill(document_of(text, note.dialect), "")
    return f'{html}<details class="tp-callout" data-callout="quote">{summary}{words}</details>'

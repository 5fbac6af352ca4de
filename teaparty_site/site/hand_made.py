"""Hand-made pages: their files as they are, and the frames that show them."""

from functools import partial
from html import escape
from urllib.parse import quote

from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import NotePath, ending_of, is_html
from teaparty_site.base.streams import Content, Streamed, pieces
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.attachments import published
from teaparty_site.site.context import Site
from teaparty_site.site.headers import HAND_MADE
from teaparty_site.site.page import Files
from teaparty_site.view import Attachment, Note


def hand_made_files(site: Site) -> Files:
    """Files keep their workspace paths, so that a page's relative addresses hold."""
    for path, file in site.view.page_files.items():
        try:
            yield HAND_MADE + path, page_content(file)
        except (OSError, ValueError):  # the checks say why
            continue
        if is_html(path):
            yield from _ways_to_notes(site, site.view.notes[NotePath(path)])


def page_content(file: Attachment) -> Content:
    """The file, but a picture without its metadata. Raises as `published` does."""
    ending = ending_of(file.path)
    is_photo = MEDIA.get(ending) == "image" and ending != "svg"
    content = published(file, is_own=False) if is_photo else Streamed(file.open)
    next(pieces(content), None)
    return content


def _ways_to_notes(site: Site, page: Note) -> Files:
    """Where a page's `<a href="Note.md">` arrives stands a redirect to that note."""
    for ref, target in zip(page.refs, site.links.targets(page), strict=True):
        if ending_of(ref.target) == "md" and target and target in site.addresses.notes:
            path = f"{HAND_MADE}{ref.target.lstrip('/')}/index.html"
            yield path, partial(_redirect, "../" * path.count("/") + site.addresses.notes[target])


def _redirect(url: str) -> bytes:
    return (
        '<!doctype html><meta charset="utf-8"><title>→</title>'
        f'<script>top.location.replace("{url}")</script><a href="{url}" target="_top">→</a>'
    ).encode()


def framed_page(site: Site, page: Note, anchor: str = "", size: str = "") -> str:
    """`size` is a width, or a width and a height as in `600x400`."""
    url = ROOT + HAND_MADE + quote(page.path) + (f"#{quote(anchor, safe='=&/')}" if anchor else "")
    width, _, height = size.partition("x")
    sides = {"width": width, "height": height}
    style = "".join(f"{side}:{n}px;" for side, n in sides.items() if n.isdecimal() and int(n))
    title = escape(page.title)
    return (
        f'<span class="tp-hand-made"><iframe src="{url}" title="{title}" style="{style}" '
        'loading="lazy" allowfullscreen></iframe>'
        f'<a href="{url}" target="_blank" rel="noopener">{site.words["page_alone"]}{title}</a>'
        "</span>"
    )


def page_body(site: Site, page: Note, text: str) -> str:
    """The frame, and below it the text that search knows the page by."""
    summary = f"<summary>{site.words['page_text']}</summary>"
    return framed_page(site, page) + (f"<details>{summary}{text}</details>" if text else "")

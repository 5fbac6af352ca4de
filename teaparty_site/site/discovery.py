"""What crawlers, feed readers and link previews see. Only the public site invites them."""

import re
from collections.abc import Sequence
from functools import partial
from heapq import nlargest
from html import escape
from urllib.parse import quote

from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import NotePath, digest, ending_of
from teaparty_site.notes.properties import refs_in
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.context import Site
from teaparty_site.site.page import Files, Page
from teaparty_site.site.pages.snippets import opening

_XML = '<?xml version="1.0" encoding="utf-8"?>\n'
_SITEMAP = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
_KEEP_OUT = (
    '<meta name="robots" content="noindex, nofollow"><meta name="referrer" content="no-referrer">'
)
_A_SITEMAP, _IN_THE_FEED = 50_000, 30
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufdd0-\ufdef\ufffe\uffff]")


def head_tags(site: Site, url: str, page: Page) -> str:
    if not site.view.is_public:
        return _KEEP_OUT
    settings = site.view.settings
    properties = {
        "type": "article" if page.kind == "note" else "website",
        "site_name": settings.name,
        "title": page.title,
        "description": page.description,
        "url": _address(site, url) if settings.url else "",
        "image": _picture(site, page),
    }
    tags = [f'<meta property="og:{k}" content="{escape(v)}">' for k, v in properties.items() if v]
    if settings.url:
        tags.append(f'<link rel="canonical" href="{escape(properties["url"])}">')
    if properties["image"]:
        tags.append('<meta name="twitter:card" content="summary_large_image">')
    if site.has_dates:
        feed = f'type="application/atom+xml" title="{escape(settings.name)}" href="{ROOT}feed.xml"'
        tags.append(f'<link rel="alternate" {feed}>')
    return "".join(tags)


def _picture(site: Site, page: Page) -> str:
    """The whole address of the note's `image` or `cover`, if the seat sees that property."""
    settings = site.view.settings
    home = site.home if page.kind == "home" else None
    if not (note := home or site.view.notes.get(NotePath(page.path))):
        return ""
    for value in (p.value for key in ("image", "cover") for p in note.properties if p.key == key):
        if isinstance(value, str) and re.fullmatch(r"https?://\S+", value):
            return value
        for ref in refs_in(value) if settings.url else ():
            path = found.path if (found := site.links.find(note.path, ref)) else ""
            is_picture = (
                path in site.links.used_attachments and MEDIA.get(ending_of(path)) == "image"
            )
            if is_picture and (url := site.addresses.file(path)):
                return _address(site, url)
    return ""


def discovery_files(site: Site, urls: Sequence[str]) -> Files:
    if not site.view.is_public:
        yield "robots.txt", lambda: b"User-agent: *\nDisallow: /\n"
        return
    base = site.view.settings.url
    sitemap = f"Sitemap: {base}sitemap.xml\n" if base else ""
    yield "robots.txt", lambda: f"User-agent: *\nAllow: /\n{sitemap}".encode()
    if site.has_dates:
        yield "feed.xml", partial(_feed, site)
    yield "llms.txt", partial(_llms, site)
    if not base:
        return  # a sitemap is valid only with whole addresses
    if len(urls) <= _A_SITEMAP:
        yield "sitemap.xml", partial(_sitemap, site, urls)
        return
    parts = {f"sitemap.{n}.xml": urls[n : n + _A_SITEMAP] for n in range(0, len(urls), _A_SITEMAP)}
    yield from ((name, partial(_sitemap, site, part)) for name, part in parts.items())
    listed = "".join(f"<sitemap><loc>{_xml(_address(site, n))}</loc></sitemap>\n" for n in parts)
    yield "sitemap.xml", f"{_XML}<sitemapindex {_SITEMAP}>\n{listed}</sitemapindex>\n".encode


def _address(site: Site, url: str) -> str:
    return site.view.settings.url + quote(url) or "./"


def _xml(text: str) -> str:
    return escape(_NOT_IN_XML.sub("", text))


def _sitemap(site: Site, urls: Sequence[str]) -> bytes:
    dates = {site.addresses.notes[path]: note.date for path, note in site.view.notes.items()}
    rows = []
    for url in sorted(urls):
        changed = f"<lastmod>{dates[url]}</lastmod>" if dates.get(url) else ""
        rows.append(f"<url><loc>{_xml(_address(site, url))}</loc>{changed}</url>\n")
    return f"{_XML}<urlset {_SITEMAP}>\n{''.join(rows)}</urlset>\n".encode()


def _feed(site: Site) -> bytes:
    dated = (note for note in site.view.notes.values() if note.date)
    notes = nlargest(_IN_THE_FEED, dated, key=lambda note: note.date)
    name = _xml(site.view.settings.name)

    def head(title: str, url: str, date: str) -> str:
        address = _address(site, url)
        identity = address if site.view.settings.url else f"urn:teaparty:{digest(name + url, 20)}"
        return (
            f'<title>{title}</title><id>{_xml(identity)}</id><link href="{_xml(address)}"/>'
            f"<updated>{date}T00:00:00Z</updated>"
        )

    entries = "".join(
        f"<entry>{head(_xml(note.title), site.addresses.notes[note.path], note.date)}"
        f"<summary>{_xml(opening(site, note, 170))}</summary></entry>\n"
        for note in notes
    )
    top = f"{head(name, '', notes[0].date)}<author><name>{name}</name></author>"
    return f'{_XML}<feed xmlns="http://www.w3.org/2005/Atom">{top}\n{entries}</feed>\n'.encode()


def _llms(site: Site) -> bytes:
    def text(words: str) -> str:
        return re.sub(r"([\[\]<>\\])", r"\\\1", " ".join(words.split()))

    lines = [f"# {text(site.view.settings.name)}"]
    for path, folder in sorted(site.tree.items()):
        lines += ["", f"## {text(path or site.words['notes'])}", ""] if folder.notes else []
        for note in map(site.view.notes.__getitem__, folder.notes):
            link = f"- [{text(note.title)}]({_address(site, site.addresses.notes[note.path])})"
            about = text(opening(site, note, 120))
            lines.append(f"{link}: {about}" if about else link)
    return "\n".join([*lines, ""]).encode()

"""What a page says of its versions in other languages."""

from html import escape
from urllib.parse import quote

from teaparty_site.site.addresses import ROOT
from teaparty_site.site.context import Site
from teaparty_site.site.languages import own_name


def language_switch(site: Site, path: str) -> str:
    if len(versions := site.languages.versions(path)) < 2:
        return ""
    names = [own_name(language) for language in versions]
    items = ""
    for name, twin in zip(names, versions.values(), strict=True):
        tag, url = site.languages.tag(twin), site.addresses.notes[twin]
        words = name if names.count(name) == 1 else f"{name} ({tag})"
        if twin == path:
            items += f'<span lang="{tag}" aria-current="true">{words}</span>'
        else:
            items += f'<a lang="{tag}" hreflang="{tag}" href="{ROOT}{url}">{words}</a>'
    return f'<nav class="tp-languages" aria-label="{site.words["page_language"]}">{items}</nav>'


def alternate_links(site: Site, path: str) -> str:
    """Search engines want whole addresses, and each version to list itself too."""
    if len(versions := site.languages.versions(path)) < 2:
        return ""
    base, links = site.view.settings.url, ""
    for twin in versions.values():
        url = site.addresses.notes[twin]
        href = escape(base + quote(url)) if base else ROOT + url
        links += f'<link rel="alternate" hreflang="{site.languages.tag(twin)}" href="{href}">'
    return links

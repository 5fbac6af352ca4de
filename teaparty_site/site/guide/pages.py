"""The guide's pages, in both languages. Of the workspace, they name only the protocol's texts."""

from functools import partial
from typing import NamedTuple

from teaparty_site.registry import protocols
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.context import Site
from teaparty_site.site.guide.reading import reading_for
from teaparty_site.site.guide.text import plain_text, text_of
from teaparty_site.site.page import Page, Pages
from teaparty_site.site.words import LANGUAGES

GUIDE = "-/guide/"
_CHAPTERS = {0: "why", 1: "whole", 2: "layout", 3: "access", 7: "project"} | {
    place: name for protocol in protocols() for place, name in protocol.guide_chapters.items()
}
NAMES = [_CHAPTERS[place] for place in sorted(_CHAPTERS)]


class Chapter(NamedTuple):
    """A page of the guide, as the search sees it."""

    title: str
    url: str
    place: str  # the guide's own title, shown where a note's folder would be
    text: str


def guide_pages(site: Site) -> Pages:
    if not site.view.settings.protocol_pages:
        return
    yield GUIDE, partial(_page, site, site.view.settings.language, NAMES[0])
    for language in LANGUAGES:
        for name in NAMES:
            yield _url(language, name), partial(_page, site, language, name)


def searchable_chapters(site: Site) -> list[Chapter]:
    if not site.view.settings.protocol_pages:
        return []
    return [
        Chapter(
            text_of(name, language)["title"].striptags(),
            _url(language, name),
            text_of("frame", language)["guide"].striptags(),
            plain_text(name, language),
        )
        for language in LANGUAGES
        for name in NAMES
    ]


def links_to_guide(site: Site, path: str) -> str:
    """HTML that leads from a note to the chapters that draw it. Empty for most notes."""
    if not site.view.settings.protocol_pages:
        return ""
    links = [
        f'<a href="{ROOT}{_url(site.language, name)}">{text_of(name, site.language)["title"]}</a>'
        for name in NAMES
        if any(path in paths for paths in reading_for(site, name).values())
    ]
    label = text_of("frame", site.language)["drawn"]
    return f'<p class="tp-g-drawn">{label} {" · ".join(links)}</p>\n' if links else ""


def _url(language: str, name: str) -> str:
    return f"{GUIDE}{language}/{name}/"


def _page(site: Site, language: str, name: str) -> Page:
    words = text_of(name, language)
    html = site.render(
        f"guide/{name}.html",
        w=words,
        frame=text_of("frame", language),
        language=language,
        name=name,
        place=NAMES.index(name),
        chapters=[(_url(language, other), text_of(other, language)["title"]) for other in NAMES],
        versions={other: _url(other, name) for other in LANGUAGES},
        reading={
            kind: [site.link(path) for path in paths if site.languages.is_listed(path, language)]
            for kind, paths in reading_for(site, name).items()
        },
        verdicts=site.view.settings.sample,
        range=range,
        **{key: value for one in protocols() for key, value in one.guide_values().items()},
    )
    title, lead = words["title"].striptags(), words["lead"].striptags()
    has_navigation = language in site.languages.translated
    return Page(title, html, "guide", lead, language=language if has_navigation else "")

"""The guide's pages, in both languages. They tell nothing of the workspace that they stand in."""

from functools import partial

from teaparty_site.registry import protocols
from teaparty_site.site.context import Site
from teaparty_site.site.guide.text import text_of
from teaparty_site.site.page import Page, Pages
from teaparty_site.site.words import LANGUAGES

GUIDE = "-/guide/"
_CHAPTERS = {0: "why", 1: "whole", 2: "layout", 3: "access", 7: "project"} | {
    place: name for protocol in protocols() for place, name in protocol.guide_chapters.items()
}
NAMES = [_CHAPTERS[place] for place in sorted(_CHAPTERS)]


def guide_pages(site: Site) -> Pages:
    if not site.view.settings.protocol_pages:
        return
    yield GUIDE, partial(_page, site, site.view.settings.language, NAMES[0])
    for language in LANGUAGES:
        for name in NAMES:
            yield _url(language, name), partial(_page, site, language, name)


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
        verdicts=site.view.settings.sample,
        range=range,
        **{key: value for one in protocols() for key, value in one.guide_values().items()},
    )
    return Page(words["title"].striptags(), html, "guide", words["lead"].striptags())

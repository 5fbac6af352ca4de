"""Handoff artifacts as a lineage, with their open claims and their sources."""

from functools import partial

from markupsafe import Markup

from teaparty_site.base.names import NotePath, digest, fold, folder_of, stem_of
from teaparty_site.protocols.diagram import Box, diagram
from teaparty_site.protocols.handoff.artifacts import Handoff, author_of, handoffs
from teaparty_site.protocols.handoff.claims import claims_in
from teaparty_site.site.addresses import board_url
from teaparty_site.site.context import Site
from teaparty_site.site.page import Crumb, Page, Pages

_TONES = {
    **dict.fromkeys(("draft", "草稿"), "waiting"),
    **dict.fromkeys(("review", "in-review", "审阅中"), "active"),
    **dict.fromkeys(("approved", "final", "done", "已通过", "定稿"), "done"),
    **dict.fromkeys(("blocked", "rejected", "退回"), "blocked"),
}
_URL = board_url("handoff")


def pages(site: Site) -> Pages:
    found, title = handoffs(site.view), site.words["place_handoff"]
    if len(found) == 1:
        yield _URL, partial(_page, site, found[0], title, [])
        return
    urls = {f"{_URL}{digest(handoff.folder, 10)}/": handoff for handoff in found}
    yield (
        _URL,
        lambda: Page(title, site.render("handoffs.html", handoffs=urls), kind="board"),
    )
    for url, handoff in urls.items():
        name = folder_of(handoff.folder) or handoff.folder
        yield url, partial(_page, site, handoff, name, [Crumb(title, _URL)])


def _page(site: Site, handoff: Handoff, title: str, crumbs: list[Crumb]) -> Page:
    columns = handoff.columns()
    boxes = [[_box(site, path) for path in column] for column in columns]
    arrows = [(source, path) for path, sources in handoff.upstream.items() for source in sources]
    notes = [site.view.notes[path] for column in columns for path in column]
    stale = [(new.path, note.path) for note in notes for new in handoff.newer_upstream(note)]
    claims = [c for note in notes if note.path in handoff.artifacts for c in claims_in(note)]
    sources: dict[str, set[NotePath]] = {}
    for claim in claims:
        if not claim.is_open:
            sources.setdefault(claim.detail, set()).add(claim.note.path)
    html = site.render(
        "handoff.html",
        title=title,
        handoff=handoff,
        lineage=diagram(site.words["handoff_lineage"], boxes, arrows, set(stale)),
        newest=max(reversed(notes), key=lambda note: note.shown.field("updated"), default=None),
        stale=stale,
        claims=[claim for claim in claims if claim.is_open],
        sources=sources,
        others=[n for n in handoff.notes.values() if n.path not in handoff.artifacts],
        stem_of=stem_of,
    )
    return Page(title, html, kind="board", crumbs=crumbs)


def _box(site: Site, path: NotePath) -> Box:
    note = site.view.notes[path]
    stage, version, status = map(note.shown.field, ("stage", "version", "status"))
    version = f"v{version}" if version[:1].isdigit() else version
    html = site.render(
        "handoff_box.html",
        path=path,
        name=stem_of(path),
        lines=[
            " · ".join(filter(None, parts))
            for parts in ((author_of(note), version), (stage, status))
        ],
    )
    return Box(path, Markup(html), _TONES.get(fold(status), ""))

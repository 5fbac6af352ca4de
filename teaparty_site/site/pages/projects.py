"""The list of projects, and a page for each that gathers its memory."""

from collections.abc import Iterator, Sequence
from functools import partial

from teaparty_site.base.dates import read_date
from teaparty_site.base.names import NotePath, fold
from teaparty_site.graph.project_memory import ProjectMemory
from teaparty_site.notes.outline import Block, topics_of
from teaparty_site.registry import protocols
from teaparty_site.site.addresses import PROJECTS
from teaparty_site.site.context import Site
from teaparty_site.site.page import Crumb, Page, Pages
from teaparty_site.site.pages.listing import listed, quoting, tally
from teaparty_site.site.pages.rows import fact_rows, note_rows
from teaparty_site.view import End, Fact, Note

_FACTS_SHOWN = 20
_ROUNDTABLE = {"roundtable", "roundtables", "圆桌", "圆桌讨论"}


def latest_projects(site: Site) -> list[ProjectMemory]:
    return sorted(site.memory.projects.values(), key=lambda project: project.date, reverse=True)


def project_pages(site: Site) -> Pages:
    projects = latest_projects(site)
    panels = "".join(protocol.project_list_panel(site) for protocol in protocols())
    if not projects and not panels:
        return

    def cards(shown: Sequence[ProjectMemory]) -> str:
        return quoting(site, "project_cards.html", projects=shown)

    index = Crumb(site.words["project_list"], PROJECTS)
    about = tally(site, n_projects=len(projects))
    yield from listed(
        site, PROJECTS, index.title, projects, cards, about=about, lead=lambda: panels, size=60
    )
    for folder, project in site.memory.projects.items():
        url, found = site.addresses.projects[folder], site.memory.facts[folder]
        yield url, partial(_page, site, project, found, index)
        if len(found) > _FACTS_SHOWN:
            title, draw = f"{site.words['facts']} · {project.title}", partial(fact_rows, site)
            crumbs = [index, Crumb(project.title, url)]
            yield from listed(site, f"{url}facts/", title, found, draw, crumbs=crumbs)


def _page(site: Site, project: ProjectMemory, facts: list[Fact], index: Crumb) -> Page:
    html = quoting(
        site,
        "project.html",
        project=project,
        folder=site.tree[project.project.folder],
        topics=_topics,
        rows=partial(note_rows, site),
        roundtables=_roundtables(site, project),
        panels="".join(p.project_panel(site, project.project.folder) for p in protocols()),
        facts=facts,
        facts_shown=_FACTS_SHOWN,
        timeline=fact_rows(site, facts[:_FACTS_SHOWN]),
    )
    return Page(project.title, html, kind="project", crumbs=[index])


def _topics(note: Note, newest_first: bool) -> list[tuple[Block | None, str]]:
    """A topic is dated by the start of its heading or its text. Undated ones count as older."""
    topics = topics_of(note.outline, bool(note.document.title))
    if not newest_first:
        return topics
    days = [
        read_date(heading.text if heading else "") or read_date(words) for heading, words in topics
    ]
    # Within a day, and among the undated, what was added later stands lower in the file.
    return [topics[n] for n in sorted(range(len(topics)), key=lambda n: (days[n], n), reverse=True)]


def _roundtables(site: Site, project: ProjectMemory) -> list[Note]:
    """The roundtable notes that the project declares, holds, or is linked with."""
    near: set[str | None] = {note.path for note in (*project.required, *project.related)}
    for path in _notes_under(site, project.project.folder):
        near.update((path, *site.links.targets(site.view.notes[path])))
        near.update(site.links.backlinks.get(path, ()))
        related = site.related.get(End("note", path), ())
        near.update(one.other.name for one in related if one.other.kind == "note")
    notes = (site.view.notes.get(NotePath(path)) for path in near if path)
    found = (
        note
        for note in notes
        if note and not _ROUNDTABLE.isdisjoint(map(fold, (*note.path.split("/"), *note.tags)))
    )
    return sorted(found, key=lambda note: (note.date, note.path), reverse=True)


def _notes_under(site: Site, folder: str) -> Iterator[NotePath]:
    folders = [site.tree[folder]]
    for found in folders:  # grows as it goes
        folders += found.folders
        yield from found.notes

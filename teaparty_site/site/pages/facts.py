"""Every fact on one timeline, and a timeline for each subject."""

from collections.abc import Sequence
from functools import partial
from heapq import nlargest

from teaparty_site.graph.project_memory import newest_first
from teaparty_site.site.addresses import FACTS, FACTS_A_PAGE, SUBJECTS
from teaparty_site.site.context import Site
from teaparty_site.site.page import Crumb, Pages
from teaparty_site.site.pages.connections import connections
from teaparty_site.site.pages.listing import listed, tally
from teaparty_site.site.pages.lists import Chip
from teaparty_site.site.pages.rows import fact_rows
from teaparty_site.view import End

_SUBJECTS_SHOWN = 24


def fact_pages(site: Site) -> Pages:
    facts, subjects = site.addresses.listed_facts, site.knowledge.subjects

    def chips(names: Sequence[str], more: bool = False) -> str:
        shown = [Chip(name, site.addresses.subjects[name], len(subjects[name])) for name in names]
        total = len(subjects) if more else 0
        return site.render("subjects.html", subjects=shown, total=total, url=SUBJECTS)

    def largest() -> str:
        names = nlargest(_SUBJECTS_SHOWN, subjects, key=lambda name: len(subjects[name]))
        return chips(names, more=True) if names else ""

    title = site.words["facts"]
    about = tally(site, n_facts=len(facts), n_subjects=len(subjects))
    draw = partial(fact_rows, site)
    yield from listed(site, FACTS, title, facts, draw, about=about, lead=largest, size=FACTS_A_PAGE)
    if not subjects:
        return
    crumbs = [Crumb(title, FACTS), Crumb(site.words["subjects"], SUBJECTS)]
    about = tally(site, n_subjects=len(subjects))
    yield from listed(
        site, SUBJECTS, crumbs[1].title, list(subjects), chips, crumbs=crumbs[:1], about=about
    )
    for subject, found in subjects.items():
        end = End("subject", subject)
        yield from listed(
            site,
            site.addresses.subjects[subject],
            subject,
            newest_first(found),
            partial(fact_rows, site, on=end),
            crumbs=crumbs,
            about=tally(site, n_facts=len(found)),
            lead=partial(connections, site, end),
        )

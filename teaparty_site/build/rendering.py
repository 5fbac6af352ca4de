"""Render sites into the staging folder, as tasks that any worker can take."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from teaparty_site.base.memory import free_memory
from teaparty_site.base.names import Seat
from teaparty_site.build.output import Digests, Output
from teaparty_site.graph.links import Links
from teaparty_site.query.outcomes import Outcomes, outcomes_in
from teaparty_site.site.context import Site
from teaparty_site.site.emit import site_files
from teaparty_site.site.search import FOLDER, SharedSearch, search_files

_NOTES_PER_TASK = 150
_MOST_TASKS = 64

Files = list[tuple[str, Callable[[], bytes]]]
Written = dict[Seat, tuple[Digests, Outcomes]]


class Rendering:
    def __init__(self, output: Output, sites: Sequence[Links]) -> None:
        self._output, self._sites = output, sites
        self._current: Site | None = None  # one site at a time in memory
        self._files: Files = []  # the current site's, without those of its search

    def tasks(self) -> list[Callable[[], Written]]:
        """Each writes a part of the sites, and gives its paths and how its queries came out.

        The search is the longest, so it stands last, where the second process begins.
        """
        tasks: list[Callable[[], Written]] = []
        for links in self._sites:
            parts = min(len(links.view.notes) // _NOTES_PER_TASK + 1, _MOST_TASKS)
            tasks += (partial(self._part, links, part, parts) for part in range(parts))
        return [*tasks, self._search]

    def _site(self, links: Links) -> Site:
        if self._current and self._current.links is not links:
            self._current.links.forget()
            self._current, self._files = None, []
            free_memory()  # a site refers to itself, so only a collection frees it
        if self._current is None:
            self._current = Site(links.view, links)
        return self._current

    def _search(self) -> Written:
        """One task for all seats, so that each distinct text is tokenised once."""
        shared = SharedSearch() if sum(bool(s.view.notes) for s in self._sites) > 1 else None
        written: Written = {}
        for links in self._sites:
            written |= self._write(links, list(search_files(self._site(links), shared)))
        del shared
        free_memory(collect=False)
        return written

    def _part(self, links: Links, part: int, parts: int) -> Written:
        site = self._site(links)
        if not self._files:
            every = site_files(site).items()
            self._files = [file for file in every if not file[0].startswith(FOLDER)]
        count = len(self._files)
        return self._write(links, self._files[count * part // parts : count * (part + 1) // parts])

    def _write(self, links: Links, files: Files) -> Written:
        outcomes = outcomes_in(links.view)
        earlier = len(outcomes)
        digests = self._output.stage(links.view.seat, files)
        new = dict(islice(outcomes.items(), earlier, None))
        return {links.view.seat: (digests, new)}

"""Render sites into the staging folder, as tasks that any worker can take."""

from collections.abc import Callable
from functools import partial

from teaparty_site.base.memory import release
from teaparty_site.graph.links import Links
from teaparty_site.pipeline.output import Output
from teaparty_site.site.context import Site
from teaparty_site.site.emit import site_files
from teaparty_site.site.search import FOLDER

_NOTES_A_TASK = 250
_MOST_TASKS = 64

Files = list[tuple[str, Callable[[], bytes]]]


class Rendering:
    def __init__(self, output: Output) -> None:
        self._output = output
        self._current: tuple[Links, Files, Files] | None = None  # one site at a time in memory

    def tasks(self, links: Links) -> list[Callable[[], list[str]]]:
        """Each writes a part of the site, and gives the paths that it wrote."""
        parts = min(len(links.view.notes) // _NOTES_A_TASK + 1, _MOST_TASKS)
        return [partial(self._write, links, part, parts) for part in (None, *range(parts))]

    def _write(self, links: Links, part: int | None, parts: int) -> list[str]:
        if self._current is None or self._current[0] is not links:
            if self._current:
                self._current[0].forget()
                self._current = None
                release()  # a site refers to itself, so only a collection frees it
            files = site_files(Site(links.view, links)).items()
            search = [file for file in files if file[0].startswith(FOLDER)]
            self._current = links, search, [f for f in files if not f[0].startswith(FOLDER)]
            del files
        _, search, rest = self._current
        # The search files all come from one table, so they are one task.
        chosen = (
            search
            if part is None
            else rest[len(rest) * part // parts : len(rest) * (part + 1) // parts]
        )
        self._output.stage(links.view.seat, chosen)
        paths = [path for path, _ in chosen]
        if part is None:
            search.clear()  # and with it that table
            release(collect=False)
        return paths

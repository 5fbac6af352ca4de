"""One run over a workspace. Each step is taken only when something needs its result."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.access.seats import seats_named
from teaparty_site.base.disk import cache_folder
from teaparty_site.base.findings import Finding
from teaparty_site.base.memory import collector_paused
from teaparty_site.base.names import Seat
from teaparty_site.base.today import current_day
from teaparty_site.build.output import Digests
from teaparty_site.build.progress import Progress
from teaparty_site.build.results import SavedResults
from teaparty_site.site.context import Site
from teaparty_site.site.redirects import redirects_of, stub_file
from teaparty_site.workspace.load import Reader

if TYPE_CHECKING:
    from teaparty_site.access.workspace_views import WorkspaceViews


class BuildSteps:
    def __init__(
        self, root: Path, progress: Progress, today: str = "", queried: Sequence[str] = ()
    ) -> None:
        """Findings cover the queries of the `queried` seats, or of all if none is named."""
        self.today = today or current_day()
        self.root, self.progress = root, progress
        self.cache = cache_folder(root)
        progress.begin("Reading the workspace")
        self._reader = Reader(root)
        self.fingerprint = self._reader.fingerprint()
        self.config = self._reader.config
        self._queried = seats_named(self.config, queried)
        self._findings = self.results.findings(self._queried)
        self._file_findings: list[Finding] | None = None
        self._parsed = False

    @property
    def results(self) -> SavedResults:
        return SavedResults(self.cache, self.fingerprint, self.today)

    @cached_property
    def views(self) -> "WorkspaceViews":
        from teaparty_site.access.workspace_views import WorkspaceViews

        views = WorkspaceViews(self._reader.load(just_scanned=True), today=self.today)
        self.fingerprint = views.workspace.fingerprint
        return views

    @collector_paused()
    def parse(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        """Parse every note now, on all cores, instead of each when it is first needed."""
        from teaparty_site.build.documents import parse_notes

        if self._parsed:
            meanwhile()
        else:
            parse_notes(self.views.decisions, self.cache, self.progress, meanwhile)
            self._parsed = True

    def early_findings(self) -> list[Finding]:
        """The findings that can be had without running a query."""
        if self._findings is not None:
            return self._findings
        if self._file_findings is None:
            from teaparty_site.checks.run import check_files

            self.parse()
            self._file_findings = check_files(self.views)
        return self._file_findings

    def findings(self) -> list[Finding]:
        if self._findings is None:
            from teaparty_site.checks.run import check_queries

            found = [*self.early_findings(), *check_queries(self.views, self._queried)]
            self._findings = sorted(found)
            self.results.save_findings(self._findings, self._queried, dated=self.has_queries())
        return self._findings

    def count_pages(self, seat: Seat, paths: Digests) -> int:
        """The HTML files among a site's paths, without the stubs at former addresses."""
        pages = {path for path in paths if path.endswith(".html")}
        if "_redirects" in paths:
            links = self.views.seen_by(seat)
            pages -= set(map(stub_file, redirects_of(Site(links.view, links)).urls))
        return len(pages)

    def has_queries(self, seat: Seat | None = None) -> bool:
        """Whether the seat, or anyone, reads a query. Nothing else can depend on the date."""
        notes = (self.views.seen_by(seat) if seat else self.views.whole).view.notes
        return any(note.document.fences for note in notes.values())

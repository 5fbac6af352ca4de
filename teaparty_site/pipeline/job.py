"""One run over a workspace. Each step is taken only when something needs its result."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.base.disk import cache_folder
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import Seat
from teaparty_site.pipeline.progress import Progress
from teaparty_site.pipeline.receipts import Receipts
from teaparty_site.workspace.load import Reader

if TYPE_CHECKING:
    from teaparty_site.checks.survey import Survey


class Job:
    def __init__(self, root: Path, progress: Progress) -> None:
        self.root, self.progress = root, progress
        self.seats: Sequence[Seat] = ()  # whose sites are wanted
        self.cache = cache_folder(root)
        progress.begin("Reading the workspace")
        self._reader = Reader(root)
        self.fingerprint = self._reader.look()
        self.config = self._reader.config
        self._findings = self.receipts.findings()

    @property
    def receipts(self) -> Receipts:
        return Receipts(self.cache, self.fingerprint)

    @cached_property
    def survey(self) -> "Survey":
        """With every note parsed, whole and as each of `seats` reads it."""
        from teaparty_site.checks.survey import Survey
        from teaparty_site.pipeline.documents import parse_notes

        survey = self._survey = Survey(self._reader.load(just_looked=True))
        self.fingerprint = survey.workspace.fingerprint
        dialect = self.config.dialect
        notes = [file.without((), dialect) for file in survey.workspace.notes.values()]
        notes += (note for seat in self.seats for note in survey.seen_by(seat).view.notes.values())
        beside = [self._frame] if self.seats else []
        parse_notes(dict.fromkeys(notes), self.cache, self.progress, beside)
        return survey

    def findings(self) -> list[Finding]:
        if self._findings is None:
            from teaparty_site.checks.run import run_checks

            self._findings = run_checks(self.survey)
            self.receipts.keep_findings(self._findings)
        return self._findings

    def frame(self) -> None:
        """Have Material's frame ready before any worker forks."""
        if self.survey:
            self._frame()

    def _frame(self) -> None:
        from teaparty_site.site.frame import frame_for

        frame_for(self._survey.seen_by(self.seats[0]).view.settings, self.cache)

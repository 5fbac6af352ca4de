"""Progress on standard error: a bar on a terminal, and a line for each slow step in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from teaparty_site.build.progress import Progress
from teaparty_site.cli.public_log import is_public_log

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_COUNTS = 15.0


class _Lines(Progress):
    def __init__(self) -> None:
        self._start = self._last_told = time.monotonic()
        self._step, self._done, self._total = "", 0, 0

    def begin(self, step: str, total: int | None = None) -> None:
        self._step, self._done, self._total = step, 0, total or 0
        self._last_told = time.monotonic()
        if time.monotonic() - self._start > _QUIET_SECONDS:
            click.echo(f"{step}…", err=True)

    def advance(self, done: int = 1) -> None:
        self._done += done
        if self._total and time.monotonic() - self._last_told > _SECONDS_BETWEEN_COUNTS:
            self._last_told = time.monotonic()
            click.echo(f"{self._step}: {self._done:,} of {self._total:,}", err=True)


class _Bar(Progress):
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        # Refreshed by hand: a thread for it would keep the build from forking.
        columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
        self.bar = progress.Progress(
            progress.SpinnerColumn(),
            *columns,
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
        )
        self._task = self.bar.add_task("")

    def begin(self, step: str, total: int | None = None) -> None:
        self.bar.remove_task(self._task)
        self._task = self.bar.add_task(step, total=total)
        self.bar.refresh()

    def advance(self, done: int = 1) -> None:
        self.bar.advance(self._task, done)
        self.bar.refresh()


@contextmanager
def shown_progress() -> Iterator[Progress]:
    if is_public_log():  # steps name seats, and count hidden notes
        yield Progress()
        return
    if not sys.stderr.isatty():
        yield _Lines()
        return
    progress = _Bar()
    with progress.bar:
        yield progress

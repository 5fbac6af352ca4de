"""Prove the promise on one workspace: take away what is hidden, and no byte changes."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from teaparty_site.access.seats import seats_named
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.disk import cache_folder, locked
from teaparty_site.base.names import Seat
from teaparty_site.base.streams import Streamed, are_same
from teaparty_site.build.build import build
from teaparty_site.build.progress import Progress
from teaparty_site.checks.narrow_copy import site_of_narrow_copy
from teaparty_site.workspace.load import load_workspace


class Proof(NamedTuple):
    seat: Seat
    files: int
    hidden_notes: int
    differs: str | None  # the first file that does


def verify_seats(
    root: Path, names: Sequence[str], progress: Progress, today: str = ""
) -> list[Proof]:
    """Compare what `build` writes with each named seat's site, made alone and with no cache."""
    views = WorkspaceViews(load_workspace(root), today=today)
    seats = seats_named(views.workspace.config, names) or views.seats
    # Always the same folder, since the cache keeps a record for each that a build writes into.
    folder = cache_folder(root) / "verify"
    with locked(folder.with_suffix(".lock")):
        shutil.rmtree(folder, ignore_errors=True)  # what a killed run left
        try:
            # Build every seat, whichever are named: a leak can come from work that seats share.
            build(root, folder, index=False, progress=progress, today=views.today)
            return [_proof(views, s, folder / s) for s in progress.over("Verifying", seats)]
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _proof(views: WorkspaceViews, seat: Seat, site: Path) -> Proof:
    built = {file.relative_to(site).as_posix(): file for file in site.rglob("*") if file.is_file()}
    hidden = len(views.workspace.notes) - len(views.seen_by(seat).view.notes)
    with site_of_narrow_copy(views, seat) as narrow:
        differing = (
            path
            for path in sorted(built.keys() | narrow.keys())
            if path not in built
            or path not in narrow
            or not are_same(Streamed.of_file(built[path]), narrow[path])
        )
        return Proof(seat, len(built), hidden, next(differing, None))

"""Prove the promise on one workspace: take away what is hidden, and no byte changes."""

from typing import NamedTuple

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.names import Seat
from teaparty_site.checks.narrow_copy import site_of_narrow_copy
from teaparty_site.site.context import Site
from teaparty_site.site.emit import site_files


class Proof(NamedTuple):
    seat: Seat
    files: int
    hidden_notes: int
    differs: str | None  # the first file that does


def verify_seat(views: WorkspaceViews, seat: Seat) -> Proof:
    view = views.seen_by(seat).view
    real = site_files(Site(view))
    with site_of_narrow_copy(views, seat) as narrow:
        differing = (
            path
            for path in sorted(real.keys() | narrow.keys())
            if path not in real or path not in narrow or real[path]() != narrow[path]()
        )
        hidden = len(views.workspace.notes) - len(view.notes)
        return Proof(seat, len(real), hidden, next(differing, None))

"""Where each seat's recall index lives, and keeping them up to date after a build."""

from collections.abc import Sequence
from pathlib import Path

from teaparty_site.base.disk import cache_folder
from teaparty_site.base.names import Seat, digest
from teaparty_site.pipeline.progress import Progress
from teaparty_site.recall.index import Index
from teaparty_site.view import View


def index_of(root: Path, seat: Seat) -> Index:
    return Index(cache_folder(root) / "recall" / digest(seat, 12))


def update_indexes(root: Path, views: Sequence[View], state: str, progress: Progress) -> None:
    for view in views:
        progress.begin(f"Indexing for {view.seat}")
        index_of(root, view.seat).update(view, state=state)

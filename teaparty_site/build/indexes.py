"""Keep the seats' recall indexes up to date, once their sites are in place."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.base.disk import cache_folder
from teaparty_site.base.names import PUBLIC, Seat, digest
from teaparty_site.recall.index import Index
from teaparty_site.workspace.standstill import Standstill

if TYPE_CHECKING:
    from teaparty_site.build.job import Job


def index_of(root: Path, seat: Seat) -> Index:
    return Index(cache_folder(root) / "recall" / digest(seat, 12))


def update_indexes(job: "Job", seats: Sequence[Seat]) -> None:
    import shutil

    from teaparty_site.recall.sharing import update_together
    from teaparty_site.workspace.load import Reader

    standstill = Standstill(job.root)
    current = {index_of(job.root, seat).folder for seat in (*standstill.seats, PUBLIC)}
    for gone in set(job.cache.glob("recall/*")) - current:
        shutil.rmtree(gone, ignore_errors=True)
    indexes = {seat: index_of(job.root, seat) for seat in seats}
    views = {
        index: job.views.seen_by(seat).view
        for seat, index in indexes.items()
        if not index.was_made_from(job.fingerprint)
    }
    if views:
        job.parse()
        begin = partial(job.progress.begin, "The sites are ready. Indexing for recall")
        update_together(views, job.fingerprint, job.cache, begin, job.progress.advance)
        # A new look, since the sites may stand in the workspace. It spares the first query one.
        standstill.look(Reader(job.root))

"""Keep the seats' recall indexes up to date, once their sites are in place."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.base.disk import cache_folder
from teaparty_site.base.names import PUBLIC, Seat, digest
from teaparty_site.recall.index import Index

if TYPE_CHECKING:
    from teaparty_site.pipeline.job import Job

_WORTH_FORKING = 100  # notes


def index_of(root: Path, seat: Seat) -> Index:
    return Index(cache_folder(root) / "recall" / digest(seat, 12))


def update_indexes(job: "Job", seats: Sequence[Seat]) -> None:
    import shutil
    import tempfile

    from teaparty_site.base.parallel import run_tasks
    from teaparty_site.recall.sharing import common_work

    current = {index_of(job.root, seat).folder for seat in (*job.config.seats, PUBLIC)}
    for gone in set(job.cache.glob("recall/*")) - current:
        shutil.rmtree(gone, ignore_errors=True)
    indexes = {seat: index_of(job.root, seat) for seat in seats}
    views = {
        index: job.survey.seen_by(seat).view
        for seat, index in indexes.items()
        if not index.was_made_from(job.fingerprint)
    }
    if not views:
        return
    with tempfile.TemporaryDirectory(dir=job.cache) as scratch:
        common = dict(common_work(views, Path(scratch)))
        own = [
            partial(i.update, view, state=job.fingerprint, like=[*common])
            for i, view in views.items()
        ]
        job.progress.begin("The sites are ready. Indexing for recall", len(common) + len(own))
        run_tasks([*common.values()], job.progress.advance)
        # Forking costs more than a small workspace's indexes do.
        if len(job.survey.workspace.notes) > _WORTH_FORKING:
            run_tasks(own, job.progress.advance)
        else:
            for task in own:
                task()

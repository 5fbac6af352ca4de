"""Keep the seats' recall indexes up to date, once their sites are in place."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.base.disk import cache_folder
from teaparty_site.base.names import PUBLIC, Seat, digest
from teaparty_site.recall.index import Index

if TYPE_CHECKING:
    from teaparty_site.build.progress import Progress
    from teaparty_site.build.steps import BuildSteps


def index_of(root: Path, seat: Seat) -> Index:
    folder = cache_folder(root) / "recall" / digest(seat, 12)
    return Index(folder, among=folder.parent)


def update_indexes(steps: "BuildSteps", seats: Sequence[Seat]) -> str:
    """Gives what `embed_all` gives."""
    import shutil

    from teaparty_site.recall.sharing import update_together
    from teaparty_site.workspace.load import Reader

    current = {index_of(steps.root, seat).folder for seat in (*steps.config.seats, PUBLIC)}
    for gone in set(steps.cache.glob("recall/*")) - current:
        shutil.rmtree(gone, ignore_errors=True)
    indexes = {seat: index_of(steps.root, seat) for seat in seats}
    views = {
        index: steps.views.seen_by(seat).view
        for seat, index in indexes.items()
        if not index.was_made_from(steps.fingerprint)
    }
    if views:
        steps.parse()
        begin = partial(steps.progress.begin, "The sites are ready. Indexing for recall")
        update_together(views, steps.fingerprint, steps.cache, begin, steps.progress.advance)
        # Sites written inside the workspace outdate the last scan. Renew it for the first query.
        Reader(steps.root).scan()
    return embed_all(indexes, steps.progress)


def embed_all(indexes: Mapping[Seat, Index], progress: "Progress") -> str:
    """Make every vector that these indexes lack. If there is no model, gives the reason."""
    for seat, index in indexes.items():
        if vectors := index.meaning.vectors():
            step = f"Embedding the sentences that {seat} reads"
            vectors.complete(partial(progress.begin, step), progress.advance)
        elif notice := index.meaning.notice():
            return notice
    return ""

"""Update several indexes, doing what they have in common only once, and on all cores.

A segment holds its own entries and no statistics, so it can serve any index that has them all.
"""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from teaparty_site.base.disk import locked
from teaparty_site.base.parallel import run_tasks
from teaparty_site.recall import manifest
from teaparty_site.recall.entries import IndexEntry, entries_of
from teaparty_site.recall.index import Index
from teaparty_site.recall.updating import Makers, update
from teaparty_site.view import View

_ENTRIES_PER_TASK = 800
_WORTH_FORKING = 100  # entries; for fewer, forking costs more than it saves


def update_together(
    views: Mapping[Index, View],
    state: str,
    cache: Path,
    begin: Callable[[int], None] = lambda tasks: None,
    advance: Callable[[int], None] = lambda tasks: None,
) -> None:
    """`Index.update` for each. `begin` is told how many tasks there are, `advance` of each."""
    with _scratch(cache) as scratch:
        makers = {index: entries_of(view) for index, view in views.items()}
        common = dict(_common_work(makers, scratch))
        own = [
            partial(index.update, view, state, like=[*common], trusting=True, makers=makers[index])
            for index, view in views.items()
        ]
        begin(len(common) + len(own))
        run_tasks([*common.values()], advance)
        if any(len(view.notes) > _WORTH_FORKING for view in views.values()):
            run_tasks(own, advance)
        else:
            for task in own:
                task()


@contextmanager
def _scratch(cache: Path) -> Iterator[Path]:
    """A locked folder for shared segments, emptied first of whatever a killed process left."""
    folder = cache / "indexing"
    with locked(cache / "indexing.lock"):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _common_work(
    wanted: Mapping[Index, Makers], scratch: Path
) -> Iterator[tuple[Index, Callable[[], None]]]:
    """Indexes to borrow segments from, each with the task that writes it."""
    makers: dict[str, Callable[[], IndexEntry]] = {}
    lacking: dict[str, tuple[Index, ...]] = {}
    for index, entries in wanted.items():
        held = {row.stamp for part in manifest.parts_in(index.folder) for row in part.rows}
        for stamp, make in entries.items():
            if stamp not in held:
                makers[stamp], lacking[stamp] = make, (*lacking.get(stamp, ()), index)
    groups: dict[tuple[Index, ...], list[str]] = {}
    for stamp, indexes in lacking.items():
        groups.setdefault(indexes, []).append(stamp)
    for stamps in groups.values():
        for start in range(0, len(stamps) - _WORTH_FORKING, _ENTRIES_PER_TASK):
            (folder := scratch / stamps[start]).mkdir()
            chosen = {stamp: makers[stamp] for stamp in stamps[start : start + _ENTRIES_PER_TASK]}
            yield Index(folder), partial(update, folder, chosen)

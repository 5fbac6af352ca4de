"""Index what several seats read alike only once, and on all cores.

A segment holds its own entries and no statistics, so it can serve any index that has them all.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from teaparty_site.recall import manifest
from teaparty_site.recall.entries import Entry, entries_of
from teaparty_site.recall.index import Index
from teaparty_site.recall.updating import rewrite
from teaparty_site.view import View

_A_TASK, _FEWEST = 800, 100  # entries


def common_work(
    views: Mapping[Index, View], scratch: Path
) -> Iterator[tuple[Index, Callable[[], None]]]:
    """Indexes to borrow segments from, each with the task that writes it."""
    makers: dict[str, Callable[[], Entry]] = {}
    lacking: dict[str, tuple[Index, ...]] = {}
    for index, view in views.items():
        parts = manifest.decode(manifest.read_manifest(index.folder)) or []
        held = {row.stamp for part in parts for row in part.rows}
        for stamp, make in entries_of(view).items():
            if stamp not in held:
                makers[stamp], lacking[stamp] = make, (*lacking.get(stamp, ()), index)
    groups: dict[tuple[Index, ...], list[str]] = {}
    for stamp, indexes in lacking.items():
        groups.setdefault(indexes, []).append(stamp)
    for stamps in groups.values():
        for start in range(0, len(stamps) - _FEWEST, _A_TASK):
            (folder := scratch / stamps[start]).mkdir()
            chosen = {stamp: makers[stamp] for stamp in stamps[start : start + _A_TASK]}
            yield Index(folder), partial(rewrite, folder, chosen, lambda steps: None)

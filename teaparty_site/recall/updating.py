"""Bringing a folder of segments into line with a view.

Nothing is marked as deleted, since Whoosh would keep its words on disk. A segment that loses an
entry is rewritten from the entries it keeps, and segments are small so that this is quick.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import accumulate, chain
from pathlib import Path

from teaparty_site.base.disk import write_atomically
from teaparty_site.recall import manifest
from teaparty_site.recall.blocks import intact_bytes
from teaparty_site.recall.entries import IndexEntry
from teaparty_site.recall.manifest import MANIFEST, WHOOSH_TOC, SegmentInfo

SEGMENT_BULK = 150_000  # trades the time to rewrite one segment against the number to search
PRIVATE = 0o600

Makers = Mapping[str, Callable[[], IndexEntry]]


def update(
    folder: Path, makers: Makers, donors: Iterable[Path] = (), trusting: bool = False
) -> None:
    """Leave these entries in the folder, and no trace of any other. The caller holds the lock.

    Segments are borrowed from the indexes in `donors` where possible. Unless `trusting`, each
    segment that stays is checked, and replaced if it is damaged.
    """
    listed = manifest.decode(manifest.read_manifest(folder))
    kept: list[SegmentInfo] = []
    broken_up: list[SegmentInfo] = []
    for part in listed or ():
        is_whole = all(row.stamp in makers for row in part.rows)
        if (is_whole and trusting) or intact_bytes(folder, part):
            (kept if is_whole else broken_up).append(part)
    is_complete = kept == listed and sum(len(part.rows) for part in kept) == len(makers)
    if not (is_complete and (folder / WHOOSH_TOC).exists()):
        kept = _rewrite(folder, makers, kept, broken_up, donors)
    for stray in _strays(folder, kept):
        stray.unlink(missing_ok=True)


def _rewrite(
    folder: Path,
    makers: Makers,
    kept: list[SegmentInfo],
    broken_up: list[SegmentInfo],
    donors: Iterable[Path],
) -> list[SegmentInfo]:
    """Write the new segments and the manifest. Returns every segment of the index."""
    from teaparty_site.recall.segments import Segment, table_of_contents, write_segment

    merged = _smallest(kept)
    parts = [part for part in kept if part not in merged]
    missing = dict(makers)
    for row in (row for part in parts for row in part.rows):
        del missing[row.stamp]
    for donor in donors:
        parts += _borrow(donor, folder, missing)

    def saved(old: Iterable[SegmentInfo]) -> Iterator[IndexEntry]:
        for segment in (Segment(folder, part) for part in old):
            for number, row in enumerate(segment.rows):
                if missing.pop(row.stamp, None):
                    yield segment.entry(number)

    def recent() -> Iterator[IndexEntry]:
        yield from saved(part for part in merged if intact_bytes(folder, part))
        yield from (make() for make in missing.values())

    # A note that has just changed will soon change again, so it goes into a small segment.
    for batch, bulk in chain(_batches(saved(broken_up)), _batches(recent())):
        part, data = write_segment(batch, bulk)
        write_atomically(folder / part.file_name, data, PRIVATE)
        parts.append(part)
    write_atomically(folder / WHOOSH_TOC, table_of_contents(parts), PRIVATE)
    write_atomically(folder / MANIFEST, manifest.encode(parts), PRIVATE)
    return parts


def _smallest(parts: list[SegmentInfo]) -> list[SegmentInfo]:
    """The small segments to merge, so that many edits do not leave many segments behind."""
    ordered = sorted(parts, key=lambda part: part.bulk)
    totals = accumulate(part.bulk for part in ordered)
    count = sum(total <= SEGMENT_BULK // 2 for total in totals)
    return ordered[:count] if count > 1 else []


def _borrow(
    donor: Path, folder: Path, missing: dict[str, Callable[[], IndexEntry]]
) -> Iterator[SegmentInfo]:
    """Take each segment of another index that holds only entries that are missing."""
    for part in manifest.parts_in(donor):
        # One entry outside this seat's view rules out the whole segment.
        if all(row.stamp in missing for row in part.rows) and (data := intact_bytes(donor, part)):
            try:
                os.link(donor / part.file_name, folder / part.file_name)
            except OSError:
                write_atomically(folder / part.file_name, data, PRIVATE)
            for row in part.rows:
                del missing[row.stamp]
            yield part


def _batches(entries: Iterable[IndexEntry]) -> Iterator[tuple[list[IndexEntry], int]]:
    batch: list[IndexEntry] = []
    bulk = 0
    for entry in entries:
        size = _bulk(entry)
        # A huge note stands alone, so that editing its neighbours does not rewrite it.
        if size >= SEGMENT_BULK:
            yield [entry], size
            continue
        if bulk + size > SEGMENT_BULK:
            yield batch, bulk
            batch, bulk = [], 0
        batch.append(entry)
        bulk += size
    if batch:
        yield batch, bulk


def _bulk(entry: IndexEntry) -> int:
    """Roughly the work of indexing it, in English letters: a Chinese character costs five."""
    text = "".join(entry.fields)
    return 100 + 2 * len(text.encode(errors="replace")) - len(text)


def _strays(folder: Path, parts: list[SegmentInfo]) -> list[Path]:
    """Replaced segments, and whatever a killed update left."""
    live = {part.file_name for part in parts}
    ours = (*folder.glob("MAIN_*.seg"), *folder.glob(".teaparty-*.tmp"))
    return [path for path in ours if path.name not in live]

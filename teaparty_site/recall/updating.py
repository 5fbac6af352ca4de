"""Bringing a folder of segments into line with a view.

Nothing is marked as deleted, since Whoosh would keep its words on disk. A segment that loses an
entry is rewritten from the entries it keeps, and segments are small so that this is quick.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from teaparty_site.base.disk import write_atomically
from teaparty_site.recall import manifest
from teaparty_site.recall.entries import Entry
from teaparty_site.recall.manifest import CONTENTS, MANIFEST, Part

SEGMENT_BULK = 250_000  # trades the time to rewrite one segment against the number to search
PRIVATE = 0o600

Makers = Mapping[str, Callable[[], Entry]]


def is_current(folder: Path, makers: Makers) -> bool:
    """Whether the folder holds these entries, undamaged, and no trace of any other."""
    parts = manifest.decode(manifest.read_manifest(folder))
    return (
        parts is not None
        and {row.stamp for part in parts for row in part.rows} == makers.keys()
        and all(manifest.read_segment(folder, part) for part in parts)
        and (folder / CONTENTS).exists()
        and not _strays(folder, parts)
    )


def rewrite(
    folder: Path, makers: Makers, progress: Callable[[int], None], donors: Iterable[Path] = ()
) -> None:
    """Write new segments, commit, then remove the old. The caller holds the lock."""
    from teaparty_site.recall.segments import Segment, table_of_contents, write_segment

    parts: list[Part] = []
    opened: list[Segment] = []
    small = 0
    for part in manifest.decode(manifest.read_manifest(folder)) or []:
        if not (data := manifest.read_segment(folder, part)):
            continue
        is_whole = all(row.stamp in makers for row in part.rows)
        is_small = part.bulk < SEGMENT_BULK // 2
        small += is_small
        # Merging the small ones keeps many edits from leaving many segments.
        if is_whole and not (is_small and small > 1):
            parts.append(part)
        else:
            opened.append(Segment(part, data))
    missing = dict(makers)
    for part in parts:
        for row in part.rows:
            del missing[row.stamp]
    for donor in donors:
        for part in manifest.decode(manifest.read_manifest(donor)) or []:
            fits = all(row.stamp in missing for row in part.rows)
            if fits and (data := manifest.read_segment(donor, part)):
                write_atomically(folder / part.file_name, data, PRIVATE)
                parts.append(part)
                for row in part.rows:
                    del missing[row.stamp]
    progress(len(makers) - len(missing))

    def entries() -> Iterator[Entry]:
        for segment in opened:
            for number, row in enumerate(segment.rows):
                if missing.pop(row.stamp, None):
                    yield segment.entry(number)
        for make in missing.values():
            yield make()

    for batch, bulk in _batches(entries()):
        part, data = write_segment(batch, bulk)
        write_atomically(folder / part.file_name, data, PRIVATE)
        parts.append(part)
        progress(len(batch))
    write_atomically(folder / CONTENTS, table_of_contents(parts), PRIVATE)
    write_atomically(folder / MANIFEST, manifest.encode(parts), PRIVATE)
    for stray in _strays(folder, parts):
        stray.unlink(missing_ok=True)


def _batches(entries: Iterable[Entry]) -> Iterator[tuple[list[Entry], int]]:
    batch: list[Entry] = []
    bulk = 0
    for entry in entries:
        size = _bulk(entry)
        # A huge note stands alone, so that editing its neighbours does not rewrite it.
        if size >= SEGMENT_BULK:
            yield [entry], size
            continue
        batch.append(entry)
        bulk += size
        if bulk >= SEGMENT_BULK:
            yield batch, bulk
            batch, bulk = [], 0
    if batch:
        yield batch, bulk


def _bulk(entry: Entry) -> int:
    """Roughly the work of indexing it, in English letters: a Chinese character costs five."""
    text = "".join(entry.fields)
    return 100 + 2 * len(text.encode(errors="replace")) - len(text)


def _strays(folder: Path, parts: list[Part]) -> list[Path]:
    """Replaced segments, and whatever a killed update left."""
    live = {part.file_name for part in parts}
    ours = (*folder.glob("MAIN_*.seg"), *folder.glob(".teaparty-*.tmp"))
    return [path for path in ours if path.name not in live]

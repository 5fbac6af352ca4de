"""Parse each distinct text once: for all seats, on all cores, and for later runs too."""

import marshal
from collections.abc import Callable
from pathlib import Path
from typing import Any

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.views import every_variant
from teaparty_site.base.cache import CacheStore
from teaparty_site.base.names import digest
from teaparty_site.base.parallel import in_chunks, run_tasks
from teaparty_site.build.progress import Progress
from teaparty_site.notes.document import Dialect, Document, Fence, Heading, Ref
from teaparty_site.view import Note

_TEXTS_PER_TASK = 50
_WORTH_FORKING = 100  # texts


def parse_notes(
    decisions: Decisions,
    cache: Path,
    progress: Progress,
    meanwhile: Callable[[], None] = lambda: None,
) -> None:
    """Give every note its document. `meanwhile` runs in this process while others parse."""
    store = CacheStore(cache / "documents")
    by_text: dict[tuple[str, Dialect], list[Note]] = {}
    for note in every_variant(decisions):
        by_text.setdefault((note.source.text, note.dialect), []).append(note)
    by_key = {digest(text) + repr(tuple(how)): alike for (text, how), alike in by_text.items()}
    missing = [key for key in by_key if store.get(key) is None]
    # Put texts with code last, where the second worker starts. Then few processes have to compile
    # the highlighter's lexers, and this one, which also runs `meanwhile`, is spared.
    missing.sort(key=lambda key: "```" in by_key[key][0].source.text)
    tasks = in_chunks(_packed, [by_key[key][0] for key in missing], _TEXTS_PER_TASK)
    if len(missing) > _WORTH_FORKING:
        import teaparty_site.notes.render  # noqa: F401 (once, before the workers fork)

        progress.begin(f"Parsing {len(missing):,} notes", 1 + len(tasks))
        work: list[Callable[[], Any]] = [meanwhile, *tasks]
        chunks = run_tasks(work, progress.advance)[1:]
    else:
        meanwhile()
        chunks = [task() for task in tasks]
    for key, packed in zip(missing, (p for chunk in chunks for p in chunk), strict=True):
        store.put(key, packed)
    del chunks
    for key, alike in by_key.items():
        document = vars(alike[0]).get("document") or _unpacked(store.get(key) or b"")
        for note in alike:
            vars(note)["document"] = document
    store.save(by_key)


def _packed(note: Note) -> bytes:
    """Its document. `marshal` is quicker than `pickle`, but takes plain tuples only."""
    document = note.document
    lists = [[*map(tuple, items)] for items in (document.refs, document.headings, document.fences)]
    fields: list[Any] = [*document._replace(refs=(), headings=(), fences=())]
    return marshal.dumps((fields, *lists))


def _unpacked(packed: bytes) -> Document:
    fields, refs, headings, fences = marshal.loads(packed)
    return Document._make(fields)._replace(
        refs=tuple(map(Ref._make, refs)),
        headings=tuple(map(Heading._make, headings)),
        fences=tuple(map(Fence._make, fences)),
    )

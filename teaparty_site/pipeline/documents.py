"""Parse each distinct text once: for all seats, on all cores, and for later runs too."""

import marshal
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from teaparty_site.base.cache import Shelf
from teaparty_site.base.names import digest
from teaparty_site.base.parallel import in_chunks, run_tasks
from teaparty_site.markup.document import Document, Heading, Ref
from teaparty_site.pipeline.progress import Progress
from teaparty_site.view import Note

_A_TASK = 50


def parse_notes(
    notes: Iterable[Note],
    cache: Path,
    progress: Progress,
    beside: Sequence[Callable[[], None]] = (),
) -> None:
    """Give every note its document. The tasks `beside` run meanwhile, the first one here."""
    shelf = Shelf(cache / "documents")
    by_key: dict[str, list[Note]] = {}
    for note in notes:
        by_key.setdefault(digest(f"{note.dialect}{note.source.text}"), []).append(note)
    # Those with code come last and together, so that few workers have to compile lexers.
    missing = [key for key in by_key if shelf.get(key) is None]
    missing.sort(key=lambda key: "```" not in by_key[key][0].source.text)
    tasks = in_chunks(lambda key: _packed(by_key[key][0].document), missing, _A_TASK)
    if len(tasks) > 2:
        import teaparty_site.markup.parse  # noqa: F401 (once, before the workers fork)

        progress.begin(f"Parsing {len(missing):,} notes", len(beside) + len(tasks))
        chunks = run_tasks([*beside, *tasks], progress.advance)[len(beside) :]
    else:
        chunks = [task() for task in tasks]
    for key, packed in zip(missing, (p for chunk in chunks for p in chunk or ()), strict=True):
        shelf.put(key, packed)
    del chunks
    for key, alike in by_key.items():
        document = vars(alike[0]).get("document") or _unpacked(shelf.get(key) or b"")
        for note in alike:
            vars(note)["document"] = document
    shelf.save(by_key)


def _packed(d: Document) -> bytes:
    refs, headings = [*map(tuple, d.refs)], [*map(tuple, d.headings)]
    return marshal.dumps((d.html, d.text, refs, headings, dict(d.blocks), d.title, d.needs))


def _unpacked(packed: bytes) -> Document:
    html, text, refs, headings, *rest = marshal.loads(packed)
    return Document(
        html, text, tuple(map(Ref._make, refs)), tuple(map(Heading._make, headings)), *rest
    )

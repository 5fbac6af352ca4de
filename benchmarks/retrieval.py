"""Measure how well recall ranks: `python benchmarks/retrieval.py DATA`.

Each folder in DATA holds `docs.jsonl` (id, title, text) and any number of other `.jsonl` files of
queries (text, and the ids of the `relevant` documents).
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from teaparty_site.base.names import NotePath, Seat
from teaparty_site.notes.document import Dialect, Source
from teaparty_site.recall.index import Index
from teaparty_site.view import Note, Settings, Shown, View


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return [json.loads(line) for line in file if line.strip()]


def view_of(documents):
    notes = {}
    for document in documents:
        path = NotePath(f"{document['id']}.md")
        notes[path] = Note(path, Shown(document["title"]), Source(document["text"]), Dialect())
    return View(Seat("owner"), Settings(), dict(sorted(notes.items())))


def measure(index, queries):
    """MRR@10, and the 95th percentile of a query's seconds."""
    total, seconds = 0.0, []
    for query in queries:
        start = time.perf_counter()
        hits = index.search(query["text"], limit=10)
        seconds.append(time.perf_counter() - start)
        relevant = {f"{name}.md" for name in query["relevant"]}
        total += next((1 / rank for rank, hit in enumerate(hits, 1) if hit.path in relevant), 0)
    return total / len(queries), sorted(seconds)[len(seconds) * 95 // 100]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    collections = sorted(data.rglob("docs.jsonl"))
    if not collections:
        parser.error(f"no docs.jsonl is under {data}")
    for documents in collections:
        name = documents.parent.name
        with tempfile.TemporaryDirectory() as folder:
            index, view = Index(Path(folder)), view_of(rows(documents))
            start = time.perf_counter()
            index.update(view)
            print(f"{name}: {len(view.notes)} notes indexed in {time.perf_counter() - start:.1f} s")
            for path in sorted(set(documents.parent.glob("*.jsonl")) - {documents}):
                if queries := rows(path):
                    mrr, slow = measure(index, queries)
                    print(
                        f"{name}/{path.stem}: MRR@10 {mrr:.4f} over {len(queries)} queries,"
                        f" p95 {slow * 1000:.0f} ms"
                    )


if __name__ == "__main__":
    main()

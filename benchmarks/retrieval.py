"""Measure how well recall ranks: `python benchmarks/retrieval.py DATA`.

Each folder in DATA holds `docs.jsonl` (id, title, text, and perhaps a date) and any number of other
`.jsonl` files of queries (text, and the ids of the `relevant` documents). Folders whose names
differ only by a number, such as `locomo-41` and `locomo-42`, are indexed apart and also reported
together. With `--semantic`, embedding takes minutes: `--keep` saves the vectors for the next run.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from teaparty_site.base.names import NotePath, Seat
from teaparty_site.notes.document import Dialect, Source
from teaparty_site.recall.index import Index
from teaparty_site.recall.meaning import DEFAULT_MODEL
from teaparty_site.view import Note, Settings, Shown, View


class Result(NamedTuple):
    """How one query fared."""

    recall: float  # the share of its relevant documents that are among the first five hits
    reciprocal_rank: float  # of the first relevant hit among ten, else 0
    shows_answer: bool | None  # that hit's excerpt has the query's `answer`, if it gives one
    seconds: float


def rows(path):
    with path.open(encoding="utf-8-sig") as file:
        return [json.loads(line) for line in file if line.strip()]


def view_of(documents, model=""):
    notes = {}
    for document in documents:
        path = NotePath(f"{document['id']}.md")
        shown = Shown(document["title"], created=document.get("date", ""))
        notes[path] = Note(path, shown, Source(document["text"]), Dialect())
    return View(Seat("owner"), Settings(recall_model=model), dict(sorted(notes.items())))


def measure(index, query):
    start = time.perf_counter()
    hits = index.search(query["text"], limit=10)
    seconds = time.perf_counter() - start
    relevant = {f"{name}.md" for name in query["relevant"]}
    found = {rank: hit for rank, hit in enumerate(hits, 1) if hit.path in relevant}
    excerpt = found[min(found)].snippet if found else ""
    return Result(
        recall=sum(rank <= 5 for rank in found) / len(relevant),
        reciprocal_rank=1 / min(found) if found else 0.0,
        shows_answer=str(query["answer"]) in excerpt if "answer" in query else None,
        seconds=seconds,
    )


def report(name, results):
    slow = sorted(result.seconds for result in results)[len(results) * 95 // 100]
    shown = [result.shows_answer for result in results if result.shows_answer is not None]
    answers = f" answer in excerpt {mean(shown):.3f}," if shown else ""
    print(
        f"{name}: recall@5 {mean(result.recall for result in results):.4f},"
        f" MRR@10 {mean(result.reciprocal_rank for result in results):.4f}"
        f" over {len(results)} queries,{answers} p95 {slow * 1000:.0f} ms",
        flush=True,
    )


def run(documents, options):
    """The name and the results of each file of queries beside these documents."""
    with tempfile.TemporaryDirectory() as folder:
        index = Index(Path(options.keep or folder) / documents.parent.name)
        view = view_of(rows(documents), options.semantic)
        start = time.perf_counter()
        index.update(view)
        if vectors := index.meaning.vectors():
            vectors.complete()
        elif options.semantic:
            raise SystemExit(index.meaning.notice())
        seconds = time.perf_counter() - start
        print(f"{documents.parent.name}: {len(view.notes)} notes indexed in {seconds:.1f} s")
        for path in sorted(set(documents.parent.glob("*.jsonl")) - {documents}):
            queries = rows(path)
            if 0 < options.sample < len(queries):
                queries = random.Random(0).sample(queries, options.sample)
            if queries:
                yield path.stem, [measure(index, query) for query in queries]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--sample", type=int, default=0, metavar="N", help="N queries of each file, always the same"
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="only folders with such names")
    parser.add_argument(
        "--semantic",
        nargs="?",
        const=DEFAULT_MODEL,
        default="",
        metavar="MODEL",
        help="by meaning too",
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the indexes here")
    options = parser.parse_args()
    collections = sorted(options.data.rglob("docs.jsonl"))
    collections = [path for path in collections if re.search(options.only, path.parent.name)]
    if not collections:
        parser.error(f"no docs.jsonl is under {options.data}")
    families = defaultdict(list)
    for documents in collections:
        name = documents.parent.name
        for queries, results in run(documents, options):
            report(f"{name}/{queries}", results)
            families[re.sub(r"-[0-9]+$", "", name), queries].append(results)
    for (family, queries), members in families.items():
        if len(members) > 1:
            pooled = [result for results in members for result in results]
            report(f"{family}/{queries}, {len(members)} folders pooled", pooled)


if __name__ == "__main__":
    main()

"""Measure how soon recall answers: `python benchmarks/recall_latency.py VAULT`.

It works on a copy of the vault, with a cache of its own. Queries are the names of its notes.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from teaparty_site.operations.desk import Desk
from teaparty_site.operations.recall import recall

SETTLING = 2.1  # seconds; a younger file is read again, since its times prove nothing
COMMAND = [sys.executable, "-c", "from teaparty_site.cli import main; main()", "recall"]


def timed(action, *arguments, **options):
    """Seconds by the clock, and of processor time, which a busy machine distorts less."""
    start, used = time.perf_counter(), processor_time()
    action(*arguments, **options)
    return time.perf_counter() - start, processor_time() - used


def processor_time():
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def report(name, seconds):
    for kind, times in zip(("clock", "processor"), zip(*seconds, strict=True), strict=True):
        middle, slow = statistics.median(times), sorted(times)[len(times) * 95 // 100]
        print(f"{name}, {kind}: median {middle:.3f} s, p95 {slow:.3f} s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("--seat")
    parser.add_argument("--runs", type=int, default=9)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEAPARTY_CACHE"] = f"{folder}/cache"
        root = shutil.copytree(given.vault, Path(folder, "vault"), copy_function=shutil.copyfile)
        time.sleep(SETTLING)
        desk = Desk(root, given.seat)
        notes = random.Random(0).choices(list(desk.view().notes), k=200)
        queries = [Path(path).stem for path in notes]

        def process(query):
            command = [*COMMAND, "-w", root, "--seat", desk.seat, "--", query]
            return timed(subprocess.run, command, check=True, capture_output=True)

        report("process, no index yet", [process(queries[0])])
        report("process, nothing changed", [process(query) for query in queries[: given.runs]])
        recall(desk, queries[0])
        report("query in a running process", [timed(recall, desk, query) for query in queries])
        report("  of which looking for changes", [timed(desk.index) for _ in range(40)])
        edited = []
        for path, query in zip(notes[: given.runs], queries, strict=False):
            with (root / path).open("a", encoding="utf-8") as file:
                file.write("\nOne more line.\n")
            edited.append(process(query))
        report("process, after one edit", edited)


if __name__ == "__main__":
    main()

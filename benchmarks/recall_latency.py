"""Measure how soon recall answers: `python benchmarks/recall_latency.py VAULT`.

It works on a copy of the vault, with a cache of its own. Queries are the names of its notes.
With `--facts N` it adds that many made-up facts, and also measures what one more costs.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mcp import Client, StdioServerParameters

from teaparty_site.memory.acting_seat import ActingSeat

SETTLING = 2.1  # seconds; a younger file is read again, since its times prove nothing
TEAPARTY = [sys.executable, "-m", "teaparty_site"]


def timed(*arguments):
    """A process's seconds by the clock, and of processor time, which a busy machine spoils less."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([*TEAPARTY, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def report(name, runs):
    for kind, times in zip(("clock", "processor"), zip(*runs, strict=True), strict=False):
        middle, slow = statistics.median(times), sorted(times)[len(times) * 95 // 100]
        print(f"{name}, {kind}: median {middle:.3f} s, p95 {slow:.3f} s", flush=True)


async def served(options, queries):
    """Each query's round trip from MCP's own client to `teaparty mcp`, after one to warm up."""
    command, *arguments = *TEAPARTY, "mcp", *options
    server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
    runs = []
    async with Client(server) as client:
        for query in ["warm up", *queries]:
            start = time.perf_counter()
            result = await client.call_tool("recall", {"query": query})
            runs.append([time.perf_counter() - start])
            assert not result.is_error, result
    return runs[1:]


def add_facts(root, count):
    """Each has ten words, a subject and a date. Every other one states its own audience."""
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(5000)]
    (root / "vault").mkdir(exist_ok=True)
    with (root / "vault/facts.jsonl").open("a", encoding="utf-8") as file:
        for number in range(count):
            row = {
                "id": f"made-up-{number}",
                "text": " ".join(chance.choices(words, k=10)),
                "subject": chance.choice(words[:500]),
                "date": f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            }
            print(json.dumps(row | ({"visibility": "shared"} if number % 2 else {})), file=file)


def measure(folder, root, seat, runs, facts):
    actor = ActingSeat(root, seat)
    notes = random.Random(0).choices(list(actor.view().notes), k=200)
    queries = [Path(path).stem for path in notes]
    options = ["-w", str(root), "--seat", actor.seat]

    def process(query):
        return timed("recall", *options, "--", query)

    def edited(path, query):
        with (root / path).open("a", encoding="utf-8") as file:
            file.write("\nOne more line.\n")
        return process(query)

    report("process, no index yet", [process(queries[0])])
    report("process, nothing changed", [process(query) for query in queries[:runs]])
    report("query to the MCP server", asyncio.run(served(options, queries)))
    report("process, after one edit", [*map(edited, notes[:runs], queries)])
    if facts:
        pairs = [
            (timed("remember", *options, f"One more fact, number {number}."), process(query))
            for number, query in enumerate(queries[:runs])
        ]
        report("remember", [remembering for remembering, _ in pairs])
        report("process, after one more fact", [recalling for _, recalling in pairs])
        return
    os.environ["TEAPARTY_CACHE"] = f"{folder}/cache-of-a-build"
    timed("build", *options, "-o", f"{folder}/site")
    report("process, first after a build", [process(queries[0])])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("--seat")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--facts", type=int, default=0)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEAPARTY_CACHE"] = f"{folder}/cache"
        # An installed package has bytecode. Without any, each process would compile ours anew.
        os.environ["PYTHONPYCACHEPREFIX"] = f"{folder}/bytecode"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        root = shutil.copytree(given.vault, Path(folder, "vault"), copy_function=shutil.copyfile)
        if given.facts:
            add_facts(root, given.facts)
        time.sleep(SETTLING)
        measure(folder, root, given.seat, given.runs, given.facts)


if __name__ == "__main__":
    main()

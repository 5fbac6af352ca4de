"""Time deciding who reads the same notes and facts, with 5 seats and with 50 seats in 10 groups.

python benchmarks/access.py [NOTES] [RUNS]
"""

import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from teaparty_site.access.decisions import Decisions
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.model import Workspace

FOLDERS = 100


def workspace(root: Path, count: int, seat_count: int, group_count: int) -> Workspace:
    """Statements name groups where there are any, else seats. Every second group holds the next."""
    seats = [f"s{n}" for n in range(seat_count)]
    groups = {f"g{n}": seats[n::group_count] for n in range(group_count)}
    for n in range(0, group_count - 1, 2):
        groups[f"g{n}"].append(f"g{n + 1}")
    names, chance = list(groups) or seats, random.Random(1)

    def statement(number: int) -> dict[str, object]:
        kinds: list[dict[str, object]] = [
            {},
            {"visibility": "shared", "deny": [chance.choice(names)]},
            {"access": {"read": chance.sample(names, 2)}},
            {"visibility": "private", "owner": chance.choice(names)},
            {"visibility": "public"},
        ]
        return kinds[number % len(kinds)]

    settings = {
        "owner": seats[0],
        "seats": seats,
        "groups": groups,
        "folders": {f"f{n}": said for n in range(FOLDERS) if (said := statement(n))},
        "deny": [{"path": "f1*/", "seats": names[-1:]}],
    }
    files = {".teaparty/site.yml": json.dumps(settings)}
    facts = []
    for n in range(count):
        path = f"f{n // 5 % FOLDERS}/n{n}.md"
        header = "".join(f"{key}: {json.dumps(value)}\n" for key, value in statement(n).items())
        callout = f"\n> [!private|{chance.choice(names)}]\n> Aside\n" if n % 7 == 0 else ""
        files[path] = f"---\ntitle: Note {n}\n{header}---\nText\n{callout}"
        facts.append({"id": f"f{n}", "text": "A fact", "source": path} | statement(n // 5))
    files["vault/facts.jsonl"] = "\n".join(map(json.dumps, facts))
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    return load_workspace(root)


def decide(loaded: Workspace) -> float:
    """The processor time to find the readers of every note, callout and fact."""
    start = time.process_time()
    decisions = Decisions(loaded)
    for path, note in loaded.notes.items():
        for passage in note.passages:
            decisions.passage_readers(passage, decisions.notes[path])
    verdicts = [*decisions.notes.values(), *(verdict for _, verdict in decisions.records)]
    seconds = time.process_time() - start
    if any(verdict.in_doubt for verdict in verdicts):
        raise SystemExit("a statement was not understood, so the time means nothing")
    return seconds


def main(count: int = 10_000, runs: int = 5) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        few = workspace(Path(temporary, "few"), count, 5, 0)
        many = workspace(Path(temporary, "many"), count, 50, 10)
        pairs = [(decide(few), decide(many)) for _ in range(runs)]
    five, fifty = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"5 seats: {five:.2f} s; 50 seats in 10 groups: {fifty:.2f} s; {fifty / five:.2f} times")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

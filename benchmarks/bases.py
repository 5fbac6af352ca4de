"""Time a build with and without a base that filters on `this` in a tenth of its notes.

python benchmarks/bases.py [NOTES] [RUNS]
"""

import os
import random
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from generate import SEATS, generate
from measure import measure

BASE = """filters:
  and:
    - file.hasProperty("rating")
    - '!file.name.contains("Template")'
views:
  - name: Author
    filters: list(author).contains(this)
    order: [file.name, author, rating]
    sort: [{property: rating, direction: DESC}]
  - name: Backlinks
    filters: file.hasLink(this.file)
    order: [file.name, rating]
"""


def workspace(folder: Path, count: int, with_bases: bool) -> None:
    """Both workspaces have the same properties. Only the embeds differ."""
    generate(folder, count)
    notes, chance = sorted(folder.rglob("*.md")), random.Random(1)
    authors = notes[::10]
    for number, path in enumerate(notes):
        author = chance.choice(authors).relative_to(folder).with_suffix("").as_posix()
        header = f'---\nauthor: "[[{author}]]"\nrating: {number % 7}\n'
        text = path.read_text(encoding="utf-8")
        text = header + (text[4:] if text.startswith("---\n") else f"---\n{text}")
        if with_bases and number % 10 == 0:
            text += f"\n\n![[Works.base#{'Author' if number % 20 else 'Backlinks'}]]\n"
        path.write_text(text, encoding="utf-8")
    if with_bases:
        (folder / "Works.base").write_text(BASE, encoding="utf-8")


def build(root: Path, name: str, flags: list[str]) -> tuple[float, float]:
    """The wall time and the processor time of a cold build."""
    command = [sys.executable, "-m", "teaparty_site", "build", "--no-index", *flags]
    cache = {"TEAPARTY_CACHE": str(root / "output/cache")}
    before = os.times()
    wall = measure([*command, "-w", name, "-o", "output/site"], root, cache).seconds
    after = os.times()
    shutil.rmtree(root / "output")
    user = after.children_user - before.children_user
    return wall, user + after.children_system - before.children_system


def main(count: int = 10_000, runs: int = 3) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        workspace(root / "plain", count, False)
        workspace(root / "bases", count, True)
        for seats, flags in ("one seat", [f"--seat={SEATS[0]}"]), ("five seats", []):
            pairs = [
                (build(root, "plain", flags), build(root, "bases", flags)) for _ in range(runs)
            ]
            for place, clock in enumerate(("wall", "processor")):
                plain, bases = (median(pair[side][place] for pair in pairs) for side in (0, 1))
                figures = f"{plain:.1f} s, and {bases:.1f} s with bases: {bases / plain - 1:+.0%}"
                print(f"{seats}, {clock} time: {figures}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

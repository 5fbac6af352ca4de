"""Time us beside Hugo, Zensical and stock Material, on copies of vaults and on generated notes."""

import argparse
import http.client
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from urllib.parse import quote, urlsplit

import peers
from generate import SEATS, generate, policy
from measure import Run, measure

TEAPARTY = Path(sys.executable).with_name("teaparty")
_SETTLE = 2.1  # seconds until a file counts as at rest, as a real vault's files are
_SHAPES = ("templates", "properties")  # beside the generator's usual one


class Bench:
    def __init__(self, scratch: Path, options: argparse.Namespace) -> None:
        self.scratch, self.options, self.vault = scratch, options, scratch / "vault"
        self._made = 0

    def fresh(self, *folders: Path) -> None:
        """Deleting keeps a disk busy, so folders are only moved aside until all is measured."""
        for folder in filter(Path.exists, folders):
            self._made += 1
            folder.rename(self.scratch / f"used-{self._made}")

    def ours(self, *arguments: object, cold: bool = True, memory: bool = False) -> Run:
        if cold:
            self.fresh(self.scratch / "site", self.scratch / "cache")
        command = [TEAPARTY, *arguments, "-w", self.vault]
        cache = {"TEAPARTY_CACHE": str(self.scratch / "cache")}
        statuses = (0, 1) if arguments[0] == "check" else (0,)
        return measure(command, self.scratch, cache, memory=memory, statuses=statuses)

    def build(
        self, seats: Sequence[str], cold: bool = True, memory: bool = False, index: bool = False
    ) -> Run:
        flags = [*(f"--seat={seat}" for seat in seats), *([] if index else ["--no-index"])]
        return self.ours("build", "-o", self.scratch / "site", *flags, cold=cold, memory=memory)

    def build_after_an_edit(self) -> Run:
        """A note that the seat reads gains a sentence and a link."""
        notes = self.notes_on_the_site()
        with (self.vault / notes[len(notes) // 2]["id"]).open("a", encoding="utf-8") as file:
            file.write(f"\n\nOne more sentence, about [[{notes[0]['id']}]].\n")
        return self.build(SEATS[:1], cold=False)

    def build_in_a_fresh_checkout(self) -> Run:
        """As in CI: the notes, the cache and the output all have new times and inodes."""
        for folder in self.vault, self.scratch / "cache", self.scratch / "site":
            copy = shutil.copytree(folder, self.scratch / "copy", copy_function=shutil.copy)
            self.fresh(folder)
            copy.rename(folder)
        time.sleep(_SETTLE)
        return self.build(SEATS[:1], cold=False)

    def notes_on_the_site(self) -> list[dict[str, str]]:
        nodes = json.loads((self.scratch / "site/k/graph.json").read_bytes())["nodes"]
        return [node for node in nodes if node["kind"] == "note" and node["id"].endswith(".md")]

    def medians(self, **runs: Callable[[], Run]) -> dict[str, float]:
        """The runs take turns, so that a machine's slow minute falls on all of them."""
        rounds = [
            {name: run().seconds for name, run in runs.items()} for _ in range(self.options.runs)
        ]
        return {name: median(times[name] for times in rounds) for name in runs}

    def report(self) -> float:
        one, command = SEATS[:1], peers.hugo(self.vault, self.scratch / "hugo", self.options.hugo)

        def hugo(memory: bool = False) -> Run:
            self.fresh(self.scratch / "hugo" / "site")
            return measure(command, self.scratch, memory=memory)

        time.sleep(_SETTLE)
        if self.options.cold_only:
            t = self.medians(hugo=hugo, one=lambda: self.build(one))
            row("Hugo", f"{t['hugo']:.2f} s")
            row("cold build, one seat", f"{t['one']:.2f} s, {t['one'] / t['hugo']:.2f} x Hugo")
            return t["one"]
        t = self.medians(
            hugo=hugo,
            check=lambda: self.ours("check"),
            one=lambda: self.build(one),
            edit=self.build_after_an_edit,
            checkout=self.build_in_a_fresh_checkout,
            five=lambda: self.build(SEATS),
            same=lambda: self.build(SEATS, cold=False),
        )
        row("Hugo", f"{t['hugo']:.2f} s, {hugo(memory=True).megabytes:.0f} MB")
        row("cold build, one seat", f"{t['one']:.2f} s, {t['one'] / t['hugo']:.2f} x Hugo")
        for name, key in ("one seat, after one edit", "edit"), ("a fresh checkout", "checkout"):
            row(name, f"{t[key]:.2f} s, {t[key] / t['one']:.0%} of a cold build")
        row("cold build, five seats", f"{t['five']:.2f} s, {t['five'] / t['one']:.2f} x one seat")
        row("five seats, nothing changed", f"{t['same']:.2f} s")
        row("cold check", f"{t['check']:.2f} s, {t['check'] / t['one']:.2f} x one seat")
        row("peak memory, five seats", f"{self.build(SEATS, memory=True).megabytes:.0f} MB")
        if not self.options.no_index:
            row(
                "then five recall indexes",
                f"{self.build(SEATS, cold=False, index=True).seconds:.1f} s",
            )
        row("an edit under serve", f"{self.edit_under_serve():.3f} s")
        if self.options.cap:
            self.slow_peers()
        return t["one"]

    def slow_peers(self) -> None:
        for name, command in {
            "Zensical": peers.zensical(
                self.vault, self.scratch / "zensical", self.options.zensical
            ),
            "stock Material": peers.material(self.vault, self.scratch / "material"),
        }.items():
            run = measure(command, self.scratch, cap=self.options.cap, memory=True)
            ending = "" if run.finished else "unfinished after "
            row(name, f"{ending}{run.seconds:.0f} s, {run.megabytes:.0f} MB")

    def edit_under_serve(self) -> float:
        """From saving a note with a new sentence and link until its page shows them."""
        notes = self.notes_on_the_site()
        command = [str(TEAPARTY), "serve", "-w", str(self.vault), "--seat=k", "--port=0"]
        environment = os.environ | {"TEAPARTY_CACHE": str(self.scratch / "cache")}
        times = []
        with subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout
                connection = http.client.HTTPConnection(
                    urlsplit(server.stdout.readline().split()[-1]).netloc
                )

                def page(url: str) -> bytes:
                    connection.request("GET", "/" + quote(url))
                    return connection.getresponse().read()

                for number, note in enumerate(notes[len(notes) // 14 :: len(notes) // 7 or 1]):
                    page(note["url"])
                    time.sleep(1)
                    file, mark = self.vault / note["id"], f"edited{number}"
                    text = f"{file.read_text()}\n\n{mark} [[{notes[number]['id']}]]\n"
                    start = time.perf_counter()
                    file.write_text(text)
                    while (
                        mark.encode() not in page(note["url"]) and time.perf_counter() - start < 20
                    ):
                        time.sleep(0.02)
                    times.append(time.perf_counter() - start)
            finally:
                server.terminate()
        return median(times)


def row(name: str, figure: str) -> None:
    print(f"  {name:<32}{figure}", flush=True)


def copy_with_five_seats(vault: Path, copy: Path) -> None:
    """Each seat alone reads another hundredth of the notes, so that no two views are equal."""
    shutil.copytree(vault, copy, ignore=shutil.ignore_patterns(".*"))
    for number, note in enumerate(sorted(copy.rglob("*.md"))[::20]):
        statement = f"visibility: private\nowner: {SEATS[number % len(SEATS)]}\n"
        text = note.read_text(errors="replace")
        rest = text[4:] if text.startswith("---\n") else f"---\n{text}"
        note.write_text(f"---\n{statement}{rest}")
    (copy / ".teaparty").mkdir()
    (copy / ".teaparty/site.yml").write_text(policy())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vaults", nargs="*", type=lambda path: Path(path).expanduser())
    parser.add_argument("--notes", type=int, default=10_000, help="generated notes; 0 for none")
    parser.add_argument("--tenfold", action="store_true", help="also build ten times as many")
    parser.add_argument(
        "--shapes", nargs="*", choices=_SHAPES, default=_SHAPES, help="further generated vaults"
    )
    parser.add_argument("--cold-only", action="store_true", help="only one cold seat, and Hugo")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--cap", type=float, default=60, help="seconds for a slow peer; 0 skips them"
    )
    parser.add_argument("--no-index", action="store_true")
    parser.add_argument("--hugo", default="hugo")
    parser.add_argument("--zensical", default="zensical")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="teaparty-bench-") as top:

        def bench(name: str) -> Bench:
            print(name, flush=True)
            return Bench(Path(tempfile.mkdtemp(dir=top)), options)

        started = bench("teaparty --help").medians(
            help=lambda: measure([TEAPARTY, "--help"], Path(top))
        )
        row("start", f"{started['help']:.3f} s")
        for vault in options.vaults:
            copy_with_five_seats(vault, (real := bench(vault.name)).vault)
            real.report()
        if options.notes:
            generate((made := bench(f"{options.notes:,} generated notes")).vault, options.notes)
            base = made.report()
            if options.tenfold:
                generate(
                    (large := bench(f"{options.notes * 10:,} generated notes")).vault,
                    options.notes * 10,
                )
                time.sleep(_SETTLE)
                seconds = large.build(SEATS[:1]).seconds
                row("cold build, one seat", f"{seconds:.1f} s, {seconds / base:.1f} x a tenth")
                row("peak memory", f"{large.build(SEATS[:1], memory=True).megabytes:.0f} MB")
            for shape in options.shapes:
                shaped = bench(f"{options.notes:,} generated notes, {shape}")
                generate(shaped.vault, options.notes, shape=shape)
                shaped.report()


if __name__ == "__main__":
    main()

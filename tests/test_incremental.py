"""Speed may not cost the promise: whatever is cached or shared, the output is a clean build's."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from support import SITE_YML, THREE_SEATS, Town, files_in, jsonl, note, public, shared

from teaparty_site import open_recall
from teaparty_site.base import cache, parallel, stamps
from teaparty_site.base.disk import cache_folder
from teaparty_site.build import output
from teaparty_site.build.build import build
from teaparty_site.build.indexes import index_of
from teaparty_site.preview.sites import Sites
from teaparty_site.workspace import digests

SEATS = ("home", "public")
paths = st.sampled_from(["a.md", "b.md", "x/a.md", "x/c.md", "seats/home/b.md"])
headers = st.sampled_from(
    ["visibility: public ", "visibility: private", "visibility: shared", "aliases: [c]", "title: T"]
)
pieces = st.sampled_from(
    ["[[a]] tea", "see [[b#H]] now", "![[c]]", "## H", "#t/u", "![[p.png]]", "- needs [[a]]", "> [!private]\n> 4412 [[b]]", "> [!private|home]\n> 77", "%% x"]
)  # fmt: skip
bodies = st.lists(pieces, max_size=3).map("\n\n".join)
policies = st.sampled_from(
    ["", "folders: {x: {visibility: public}}", "deny: [{path: a.md, seats: [home]}]", "unresolved_links: redact", "properties: [title]"]
)  # fmt: skip


class Edits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.top = Path(tempfile.mkdtemp())
        self.notes = {
            "a.md": ("visibility: public ", "[[b]]"),
            "b.md": ("visibility: shared", "[[a]] x"),
        }
        self.town = Town(self.top / "w", {p: note(*parts) for p, parts in self.notes.items()})
        self.preview = Sites(self.town.root)

    def teardown(self):
        shutil.rmtree(self.top)

    def save(self, path, text):
        """As a sync tool does, keeping the file's time."""
        self.town.write({path: text})
        os.utime(self.town.root / path, (1, 1))

    @rule(path=paths, header=headers, body=bodies)
    def write(self, path, header, body):
        self.notes[path] = header, body
        self.save(path, note(header, body))

    @precondition(lambda self: self.notes)
    @rule(data=st.data(), body=bodies)
    def edit_prose(self, data, body):
        path = data.draw(st.sampled_from(sorted(self.notes)))
        self.write(path, self.notes[path][0], body)

    @precondition(lambda self: self.notes)
    @rule(data=st.data(), header=headers)
    def change_access(self, data, header):
        path = data.draw(st.sampled_from(sorted(self.notes)))
        self.write(path, header, self.notes[path][1])

    @precondition(lambda self: self.notes)
    @rule(data=st.data(), new=st.none() | paths)
    def rename_or_delete(self, data, new):
        old = data.draw(st.sampled_from(sorted(self.notes)))
        parts = self.notes.pop(old)
        (self.town.root / old).unlink()
        if new:
            self.write(new, *parts)

    @rule(policy=policies)
    def change_policy(self, policy):
        self.save(SITE_YML, THREE_SEATS + policy)

    @rule(source=paths, pixels=st.sampled_from(["one", "two"]))
    def change_records_and_attachment(self, source, pixels):
        self.save("vault/facts.jsonl", jsonl({"text": pixels, "source": source, "subject": "S"}))
        self.save("p.png", pixels)

    @invariant()
    def the_output_is_a_clean_builds(self):
        report = build(self.town.root, self.top / "out", SEATS, index=False)
        assert report.findings == self.town.findings()
        self.preview.reload()
        for seat in SEATS:
            clean = self.town.site(seat)
            assert files_in(self.top / "out" / seat) == clean
            pages = [
                clean.url(node["id"]) for node in clean.graph["nodes"] if node["kind"] == "note"
            ]
            for url in [*pages, ""]:
                assert self.preview.answer(seat, f"/{url}").body == clean[f"{url}index.html"]


TestEdits = Edits.TestCase
TestEdits.settings = settings(
    max_examples=10, stateful_step_count=10, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)  # fmt: skip


def test_a_build_with_nothing_to_do_writes_nothing_but_mends_what_was_touched(town, monkeypatch):
    monkeypatch.setattr(stamps, "_TICK_NS", 0)
    workspace = town({"a.md": public("tea [[gone]]"), "b.md": public("milk")})
    first, site = workspace.run("build").stdout, workspace.root / "site" / "public"
    with monkeypatch.context() as patch:
        patch.setattr(output.Output, "stage", None)
        assert workspace.run("build").stdout == first
    untouched = (site / "b/index.html").stat().st_ino
    for spoil in (
        lambda: (site / "a/index.html").write_bytes(
            (site / "a/index.html").read_bytes().swapcase()
        ),
        lambda: (site / "a/extra.html").write_text("4412"),
        lambda: (site / "graph.json").unlink(),
    ):
        spoil()
        workspace.run("build", "--no-index")
        assert files_in(site) == workspace.site("public")
    assert (site / "b/index.html").stat().st_ino == untouched
    monkeypatch.setattr(output.Output, "stage", None)  # a site that was mended is at rest too
    assert workspace.run("build").stdout == first


def test_a_damaged_cache_or_one_from_another_version_is_rebuilt(town, monkeypatch):
    workspace = town({"a.md": public("oolong")})
    workspace.run("build")
    for file in filter(Path.is_file, cache_folder(workspace.root).rglob("*")):
        file.write_bytes(file.read_bytes().replace(b"oolong", b"coffee")[:-1])
    shutil.rmtree(workspace.root / "site")
    assert workspace.run("build").exit_code == 0
    assert files_in(workspace.root / "site/public") == workspace.site("public")
    cache.write_cache(file := workspace.root.parent / "kept", "value")
    assert cache.read_cache(file) == "value"
    monkeypatch.setattr(cache, "code_version", lambda: b"0" * 32)
    assert cache.read_cache(file) is None


def test_seats_built_on_separate_machines_equal_seats_built_together_on_many_cores(town, tmp_path):
    files = {
        f"f{n % 7}/n{n}.md": (shared if n % 3 else str)(f"茶 {n} [[n{n // 2}]] #t{n % 5}")
        for n in range(600)
    }

    def built(name, jobs, *seats):
        command = [
            sys.executable,
            "-m",
            "teaparty_site",
            "build",
            "--no-index",
            "-o",
            tmp_path / name,
        ]
        machine = {"TEAPARTY_CACHE": str(tmp_path / f"{name}-cache"), "TEAPARTY_JOBS": jobs}
        subprocess.run(
            [*command, *seats], cwd=town(files).root, env=os.environ | machine, check=True
        )
        return tmp_path / name

    together = built("together", "3")
    for seat in ("k", "home"):
        assert files_in(built(seat, "1", f"--seat={seat}") / seat) == files_in(together / seat)
    assert (together / "k/f3/n3").exists() and not (together / "home/f3/n3").exists()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_workers_failure_is_the_callers(monkeypatch):
    monkeypatch.setenv("TEAPARTY_WORKERS", "fork")
    monkeypatch.setattr(parallel, "workers", lambda: 2)
    assert parallel.run_tasks([lambda n=n: n for n in range(9)]) == list(range(9))
    with pytest.raises(ZeroDivisionError):
        parallel.run_tasks([int, lambda: 1 / 0])
    with pytest.raises(OSError, match="died"):
        parallel.run_tasks([int, lambda: os._exit(9)])


def test_indexes_that_share_their_work_score_as_ones_made_alone(town, tmp_path, monkeypatch):
    workspace = town(
        {f"n{n}.md": (shared if n % 2 else str)(f"tea {'milk ' * (n % 9)}{n}") for n in range(300)}
    )
    assert workspace.run("build").exit_code == 0
    together = {
        seat: open_recall(workspace.root, seat).search("milk tea 7", 300) for seat in ("k", "home")
    }
    monkeypatch.setenv("TEAPARTY_CACHE", str(tmp_path))
    assert together == {
        seat: open_recall(workspace.root, seat).search("milk tea 7", 300) for seat in together
    }
    assert [len(hits) for hits in together.values()] == [300, 150]


def test_the_index_of_a_seat_that_is_gone_goes_too(town):
    workspace = town({"a.md": shared("tea")})
    workspace.run("build")
    assert index_of(workspace.root, "home").search("tea")
    workspace.write({SITE_YML: "owner: k\nseats: [k]"})
    workspace.run("build")
    assert not index_of(workspace.root, "home").folder.exists()
    assert index_of(workspace.root, "k").search("tea")


def test_a_build_and_a_query_do_not_import_networkx(town):
    rows = {"id": "f-1", "text": "tea"}, {"id": "f-2", "text": "milk", "supersedes": "f-1"}
    workspace = town({"a.md": "tea [[b]]", "b.md": "[[a]]", "vault/facts.jsonl": jsonl(*rows)})
    for arguments in (["build"], ["recall", "--seat=k", "tea"], ["graph", "--seat=k", "hubs"]):
        command = [sys.executable, "-X", "importtime", "-m", "teaparty_site", *arguments]
        ran = subprocess.run(command, cwd=workspace.root, capture_output=True, text=True)
        assert ran.returncode == 0 and "teaparty_site.cli" in ran.stderr
        assert "networkx" not in ran.stderr


def test_an_idle_build_lists_no_files_yet_sees_the_next_change(town, tmp_path, monkeypatch):
    monkeypatch.setattr(stamps, "_TICK_NS", 0)
    workspace = town({"x/a.md": public("tea")})
    build(workspace.root, tmp_path / "one", index=False)
    with monkeypatch.context() as patch:
        patch.setattr(digests, "list_files", None)
        assert build(workspace.root, tmp_path / "one", index=False).sites
    build(workspace.root, tmp_path / "two", index=False)
    assert files_in(tmp_path / "two/public") == workspace.site("public")
    for change in ({"x/b.md": public("milk")}, {SITE_YML: THREE_SEATS + "deny: [x/a.md]"}):
        workspace.write(change)
        build(workspace.root, tmp_path / "one", index=False)
        assert files_in(tmp_path / "one/public") == workspace.site("public")

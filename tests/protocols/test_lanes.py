import json
import subprocess
import sys

import pytest
from support import files_in, only, run, shared

from teaparty_site.protocols.scopes import globs_meet

TOP = "_系统/协作"
REGISTRY = f"{TOP}/agent-lanes.md"
HEAD = (
    "# Agent Lanes\n\n## Lanes\n\n"
    "| lane | purpose | current_session | write_scope | worklog | workspace |\n"
    "|---|---|---|---|---|---|\n"
)


def row(name, session="unbound", scope="待补充"):
    return f"| {name} | 泡茶 | {session} | {scope} | lanes/{name}/worklog.md | lanes/{name}/w |\n"


def lanes(place, *args):
    return place.run("lanes", *args, "--seat", "k")


def by_position(file):
    rows = [line for line in file.read_text("utf-8").splitlines() if line.startswith("|")][2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in rows]


@pytest.mark.parametrize(
    "args",
    [
        ("init", "--lanes", "pour"),
        ("add", "pour"),
        ("bind", "brew", "--session", "x:2", "--force"),
        ("release", "brew"),
        ("share", "brew", "--title", "T", "--path", "t.md"),
    ],
)
def test_nothing_is_written_without_yes(town, args):
    place = town({REGISTRY: HEAD + row("brew", "x:1")})
    before = files_in(place.root)
    assert "would write" in lanes(place, *args).output
    assert files_in(place.root) == before
    assert lanes(place, *args, "--yes").exit_code == 0
    assert files_in(place.root) != before


def test_a_reader_that_splits_at_every_bar_reads_what_we_write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("lanes", "init", "--language", "zh", "--yes")
    monkeypatch.chdir(tmp_path / TOP)
    run("lanes", "add", "brew", "--purpose", "hot|cold\ntea", "--write", "a/**, b/*", "--yes")
    places = ["lanes/brew/worklog.md", "lanes/brew/workspace"]
    assert by_position(tmp_path / REGISTRY) == [
        ["brew", "hot｜cold tea", "unbound", "a/**,b/*", *places]
    ]
    assert all((tmp_path / TOP / place).exists() for place in places)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_held_lane_changes_hands_only_by_force_and_only_in_its_cell(town, encoding):
    text = (HEAD + row("brew", "x:1") + "\n交班之前，先写好工作日志。\n").replace("\n", "\r\n")
    place = town({REGISTRY: text.encode(encoding)})
    assert lanes(place, "bind", "brew", "--session", "x:1", "--yes").exit_code == 0
    assert "--force" in lanes(place, "bind", "brew", "--session", "x:2", "--yes").stderr
    assert (place.root / REGISTRY).read_bytes() == text.encode(encoding)
    lanes(place, "bind", "Brew", "--session", "x:2", "--yes", "--force")
    assert (place.root / REGISTRY).read_bytes() == text.replace("x:1", "x:2").encode(encoding)


@pytest.mark.parametrize(
    "args", [("add", "../up"), ("add", "BREW"), ("bind", "brew", "--session", "x:a|b")]
)
def test_a_bad_name_is_refused_with_a_remedy(town, args):
    place = town({REGISTRY: HEAD + row("brew")})
    before, result = files_in(place.root), lanes(place, *args, "--yes")
    assert result.exit_code and "help:" in result.stderr
    assert files_in(place.root) == before


def test_sharing_again_updates_the_row(town):
    place = town({REGISTRY: HEAD + row("brew")})
    for status in ("draft", "ready"):
        lanes(place, "share", "brew", "--title", "T", "--path", "t.md", "--status", status, "-y")
    outputs = json.loads(lanes(place, "status", "--json").stdout)["shared_outputs"]
    assert [output["status"] for output in outputs] == ["ready"]


def test_twenty_writers_lose_nothing_and_one_wins_a_lane(town):
    place = town({REGISTRY: HEAD + row("brew")})
    start = [sys.executable, "-c", "from teaparty_site.cli import main; main()", "lanes"]
    calls = [["add", f"n{n}"] for n in range(16)]
    calls += [["bind", "brew", "--session", f"x:{n}"] for n in range(4)]
    writers = [subprocess.Popen([*start, *c, "-y", "--seat", "k"], cwd=place.root) for c in calls]
    codes = [writer.wait() for writer in writers]
    rows = by_position(place.root / REGISTRY)
    assert {cells[0] for cells in rows} == {"brew", *(f"n{n}" for n in range(16))}
    assert sorted(codes) == [0] * 17 + [1] * 3
    assert rows[0][2] == f"x:{codes[16:].index(0)}"


@pytest.mark.parametrize(
    ("one", "other", "meet"),
    [
        ("docs", "docs/a/b.md", True),
        ("**/*.py", "src/**", True),
        ("a/x*", "a/*y", True),
        ("v[12].md", "v2.md", True),
        ("v[12].md", "v3.md", False),
        ("doc/**", "docs/**", False),
        ("a/*.md", "a/*.py", False),
        ("a/*.md", "a/b/*.md", False),
        ("README.md", "**/*.py", False),
    ],
)
def test_scopes_overlap_when_some_file_fits_both(one, other, meet):
    assert globs_meet(one, other) == globs_meet(other, one) == meet


def test_findings_stand_at_their_lines_and_the_note_is_still_shown(town):
    rows = row("a", scope="d/x/*") + row("b", scope="d/**") + row("A") + row("c", scope=r"x\|y")
    logs = {f"{TOP}/lanes/{name}/worklog.md": "Log" for name in "ac"}
    place = town({REGISTRY: shared(HEAD + rows), "other/agent-lanes.md": "| x", **logs})
    assert [(f.line, f.code) for f in place.findings()] == [
        (11, "lanes-overlap"),
        (11, "missing-worklog"),
        (12, "duplicate-lane"),
        (13, "bad-table"),
    ]
    assert "泡茶" in place.site("k").body(REGISTRY)


def test_a_hidden_worklog_or_shared_file_leaves_no_trace(town):
    seen = {REGISTRY: shared(HEAD + row("brew", "x:<b>"))}
    asks = "| from | to | request | status |\n|-|-|-|-|\n|a|b|kettle|open|\n|a|b|saucer|done|"
    hidden = {
        f"{TOP}/lanes/brew/worklog.md": only("k", "## Current\n\noolong\n\n## Next\n\nsencha"),
        f"{TOP}/shared.md": only("k", asks),
    }
    more, less = town(seen | hidden), town(seen)
    assert more.site("home") == less.site("home")
    status = ("lanes", "status", "--json", "--seat", "home")
    assert more.run(*status).output == less.run(*status).output
    board = more.site("k")["-/lanes/index.html"].decode()
    for text in (board, lanes(more, "status").output):
        assert "oolong" in text and "kettle" in text
        assert "sencha" not in text and "saucer" not in text
    assert "x:<b>" not in board
    assert "may not write" in more.run("lanes", "release", "brew", "-y", "--seat", "home").stderr


def test_hidden_lanes_are_answered_as_missing_ones(town):
    more, less = town({f"p/{REGISTRY}": only("k", HEAD + row("brew"))}), town({})
    for where in ((), ("--project", "p")):
        status = ("lanes", "status", "--seat", "home", *where)
        assert more.run(*status).output == less.run(*status).output
        assert "brew" in lanes(more, "status", *where).output

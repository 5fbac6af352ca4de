import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from support import files_in, only, public, run

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.order import critical_path, cycles
from teaparty_site.protocols.team.writing import TeamWriter

PLAN = """| 部分 | 名称 | 负责路径 | 任务书 |
|---|---|---|---|
| P01 | <b>河 | a/ | — |
| P2 | 月 | b/，c | — |

| 步骤 | 依赖 | 解锁 |
|---|---|---|
| P1.1 | — | P02.1 |
| P1.2 | － | – |
| P2.1 | P01.2，P1.1 | - |
"""
STATUS = """Run: RUNNING

| 部分 | 状态 | 步骤 | 更新时间 | mine |
|---|---|---|---|---|
| P1 | 进行中 | P1.1 | 2020-01-01 10:00 | keep |

## 需要用户参与
- [ ] P2: pelican?
- [x] P1: answered
"""
TEAM = {
    "team/PARTS.md": PLAN,
    "team/STATUS.md": STATUS,
    "team/parts/P01_a.md": "a",
    "team/parts/P2_b.md": "b",
}


def ask(place, *args):
    result = place.run(
        "team",
        *args,
        "--json",
        env={"TEAPARTY_SEAT": "k"} if (place.root / ".teaparty").exists() else {},
    )
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_init_keeps_what_is_there_and_passes_check(town, language):
    place = town({"CLAUDE.md": "Mine."}, policy="")
    ask(place, "init", "--language", language, "--part", "Core")
    assert (place.root / "CLAUDE.md").read_text().startswith("Mine.\n\n")
    assert (place.root / ".gitignore").read_text() == "/team/\n"
    assert place.findings() == []
    assert ask(place, "status")["ready"] == ["P1.1"]
    assert [ask(place, "decision", "x")["id"] for _ in "12"] == ["D-001", "D-002"]
    assert (
        ask(place, "issue", "x", "--to", "P1", "--at", "a:1", "--from", "1")["line"]
        == "- [ ] @P01 `a:1` x (P01)"
    )
    assert ask(place, "init")["written"] == []


def test_a_step_is_unblocked_by_the_last_of_its_needs(town):
    place = town(TEAM)
    assert place.findings() == []
    assert ask(place, "status")["ready"] == ["P1.2"]
    assert ask(place, "done", "P01.1", "abcdef1")["unblocks"] == []
    assert ask(place, "done", "P1.2", "abcdef2")["unblocks"] == ["P2.1"]
    assert not ask(place, "done", "P1.2", "abcdef2")["recorded"]
    assert "| P1 | 完成 |" in (place.root / "team/STATUS.md").read_text()


def test_twenty_writers_lose_nothing_though_milestones_roll_off(town):
    place = town(
        TEAM | {"team/PARTS.md": PLAN + "".join(f"| P2.{n} | - | - |\n" for n in range(2, 22))}
    )

    def write(n):
        writer = TeamWriter(ActingSeat(place.root, "k"), None, datetime(2026, 1, 1))
        writer.done(f"P2.{n}", "abcdef1")
        return writer.request(f"wish | {n}", None)

    with ThreadPoolExecutor(20) as pool:
        assert len(set(pool.map(write, range(2, 22)))) == 20
    status = ask(place, "status")
    assert [len(status[key]) for key in ("done", "milestones", "open_requests")] == [20, 10, 20]
    ask(place, "done", "R7", "abcdef1")
    assert len(ask(place, "status")["open_requests"]) == 19


def test_a_stale_write_is_refused_even_within_a_second(town):
    place = town(TEAM)
    stamp = ask(place, "set", "P1", "--state", "blocked")["updated"]
    ask(place, "set", "P1", "--state", "waiting", "--if-updated", stamp)
    assert (
        place.run(
            "team", "set", "P1", "--seat", "k", "--state", "done", "--if-updated", stamp
        ).exit_code
        == 1
    )
    text = (place.root / "team/STATUS.md").read_text()
    assert "等待" in text and "| keep |" in text


def test_patrol_reports_once_and_leaves_the_workspace_alone(town):
    place = town(TEAM)
    before = files_in(place.root)
    assert [a["kind"] for a in ask(place, "patrol")["alerts"]] == ["quiet", "need_user"]
    assert ask(place, "patrol")["alerts"] == []
    assert files_in(place.root) == before


def test_faults_in_a_plan_are_found_at_their_lines(town):
    plan = PLAN.replace("b/，c", "a/x.py").replace("P1.2 | －", "P1.2 | P2.1, P9.9") + "| P2.2 |\n"
    place = town(
        {
            "team/PARTS.md": public(plan),
            "team/parts/P01_a.md": "a",
            "hr/team/STATUS.md": "| a |\n| b | c |",
        }
    )
    assert {(f.code, f.line) for f in place.findings()} == {
        ("shared-path", 7),
        ("missing-brief", 7),
        ("unknown-step", 12),
        ("step-cycle", 12),
        ("bad-table", 14),
    }
    assert "Held by a cycle" in place.site("k")["-/team/index.html"].decode()


def test_a_board_shows_nothing_of_a_hidden_file(town):
    plan = {"team/PARTS.md": public(PLAN)}
    place = town(plan | {"team/STATUS.md": only("k", STATUS)})
    assert place.site("public") == town(plan).site("public")
    page = place.site("k")["-/team/index.html"].decode()
    assert "pelican" in page and "&lt;b&gt;河" in page and "answered" not in page
    assert place.run("team", "set", "P1", "--seat", "home").exit_code == 1


def test_a_plan_may_be_of_any_depth():
    needs = {str(n): [str(n + 1)] for n in range(5000)}
    assert len(critical_path(needs)) == 5000
    assert len(cycles(needs | {"5000": ["0"]})[0]) == 5001


def test_lint_knows_each_tags_form():
    good = [
        "DONE P3.2 abcdef1",
        "DONE R7 abcdef1",
        "START P4.2",
        "REQ R7 加大",
        "ISSUES 2",
        "STOP",
        "ASK why?\nso",
    ]
    bad = [
        "",
        "hello",
        "DONE P3.2",
        "START P4",
        "REQ R7",
        "DECISION",
        "STOPPED",
        "ASK a\nb\nc",
        "ASK " + "x" * 297,
    ]
    assert [run("team", "lint", text).exit_code for text in good + bad] == [0] * len(good) + [
        1
    ] * len(bad)


def test_words_are_read_back_as_given_and_never_land_in_a_comment(town):
    place, words = town(TEAM), "<script> 100%% of [!private] Vec<T>"
    ask(place, "request", words)
    assert ask(place, "status")["open_requests"][0]["words"] == words
    assert ask(place, "issue", words)["line"].startswith("- [ ] @协调者 ")
    assert "Vec&lt;T&gt;" in place.site("k").body("team/ISSUES.md")
    place.write({"team/DECISIONS.md": "<!-- to do\n"})
    assert "close the comment" in place.run("team", "decision", "x", "--seat", "k").stderr


def test_two_different_globs_that_meet_are_a_shared_path(town):
    plan = PLAN.replace("| a/ |", "| src/** |").replace("b/，c", "**/*.py")
    assert [f.code for f in town(TEAM | {"team/PARTS.md": plan}).findings()] == ["shared-path"]


def test_done_alone_leaves_a_current_row(town):
    status = "| Part | State | Step | Note |\n|---|---|---|---|\n| P1 | blocked | P1.1 | paper |\n"
    place = town(TEAM | {"team/STATUS.md": status}, policy="")
    ask(place, "done", "P1.2", "abcd")
    assert "| P1 | 等待 | P1.2 | - |" in (place.root / "team/STATUS.md").read_text()

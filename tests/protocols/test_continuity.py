import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import SITE_YML, files_in, note, run

from teaparty_site.protocols.sessions.logs import sessions_in

HOME = "projects/amber/.teaparty"
PROGRESS, DECISIONS = f"{HOME}/memory/progress.md", f"{HOME}/memory/decisions.md"
FILES = {
    f"{HOME}/protocol.md": note(
        "project: {id: amber, owner_seats: [k]}\naccess: {read: [work_k]}", "Never on Fridays."
    ),
    PROGRESS: note("updated: 2020-01-01", "# Amber\n\n## Current focus\n\nOld plan %% hush %%"),
}
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"


def start(w, *args, seat="k"):
    return json.loads(w.run("session", "start", *args, "--seat", seat, "--json").stdout)


def end(w, *args, seat="k"):
    return w.run("session", "end", *args, "--seat", seat)


def hook(w, name, provider, session="s1", seat="k", **payload):
    given = json.dumps({"session_id": session, "cwd": str(w.root / "projects/amber"), **payload})
    result = run("event", name, "--provider", provider, "--seat", seat, input=given)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_leaving_is_read_back_and_the_old_focus_stays(town):
    w = town(FILES)
    said = end(w, "amber", "--done", "a", "--done", "b", "--decided", "UTC", "--next", "New plan")
    assert f"{PROGRESS} (read by k, work_k)" in said.stdout
    briefing = start(w)
    assert briefing["project"] == "amber"
    assert briefing["last_session"]["done"] == ["a", "b"]
    assert briefing["focus"]["lines"] == ["New plan"]
    assert "Old plan %% hush %%" in (w.root / PROGRESS).read_text()
    assert "UTC" in (w.root / DECISIONS).read_text()
    assert start(w, seat="work_k")["last_session"] is None
    assert not w.findings()


def test_a_reader_writes_the_log_alone_and_a_stranger_finds_no_project(town):
    w = town(FILES)
    before = files_in(w.root / "projects")
    said = end(w, "amber", "--decided", "x", "--next", "y", seat="work_k")
    assert "only the log" in said.stdout
    assert start(w, seat="work_k")["last_session"]["next"] == ["y"]
    hidden, missing = (end(t, "amber", "--next", "y", seat="home") for t in (w, town({})))
    assert (hidden.exit_code, hidden.output) == (1, missing.output)
    assert files_in(w.root / "projects") == before


@pytest.mark.parametrize("language", ["en", "zh"])
def test_users_text_stays_text(town, language):
    texts = [
        *("%% open", "<!-- open", "a --> b", "> [!private]", "【！private】", "!!! private", "```"),
        *("x\n## Next\n---\nvisibility: public", "[x] ticked", "1. one", "Next: not a label"),
        *("`%%` `a_b` __init__.py", "C:\\new\\*", "[a]: b", "---", "$1 and $2 &amp; 50%", "# C #"),
    ]
    w = town(FILES, policy=f"owner: k\nseats: [k, work_k]\nlanguage: {language}\n")
    assert (
        end(w, "amber", *(f"--{o}={t}" for t in texts for o in ("next", "decided"))).exit_code == 0
    )
    lines = [" ".join(text.split()) for text in texts]
    assert start(w)["last_session"]["next"] == lines
    assert start(w, "amber", seat="work_k")["focus"]["lines"] == lines
    seen = w.view("work_k").notes
    assert "Old plan" in seen[PROGRESS].source.text
    assert "hush" not in seen[PROGRESS].source.text
    assert len(seen[DECISIONS].document.headings) == len(texts)


@pytest.mark.parametrize("tail", ["%% never closed", "```\nnever closed"])
def test_nothing_is_written_where_a_part_would_be_swallowed(town, tail):
    w = town(FILES | {DECISIONS: tail})
    before = files_in(w.root)
    assert end(w, "amber", "--decided", "x", "--next", "y").exit_code == 1
    assert files_in(w.root) == before


def test_twenty_at_once_lose_nothing(town):
    from datetime import datetime

    from teaparty_site.graph.labelled import LogEntry
    from teaparty_site.memory.acting_seat import ActingSeat
    from teaparty_site.protocols.sessions.handshakes import leave

    w, names = town(FILES), [f"item{n:02}" for n in range(20)]

    def one(name):
        leave(
            ActingSeat(w.root, "k"),
            "amber",
            LogEntry("", [name], [name], [name]),
            datetime(2026, 5, 1),
        )

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(one, names))
    assert sorted(e.done[0] for e in sessions_in(w.view("k"))[0].entries) == names
    for path in (PROGRESS, DECISIONS):
        assert all(name in (w.root / path).read_text() for name in names)


@pytest.mark.parametrize(("left", "entered"), [("codex", "claude-code"), ("claude-code", "codex")])
def test_work_left_through_one_provider_is_picked_up_through_the_other(town, left, entered):
    w = town(FILES)
    written = {
        "codex": {"command": "*** Begin Patch\n*** Update File: src/card.py\n*** End Patch"},
        "claude-code": {"file_path": str(w.root / "projects/amber/src/card.py")},
    }
    hook(w, "file_written", left, tool_input=written[left])
    for message in ("First reply", f"Half done\n```\n%% [!private] {TOKEN}"):
        assert hook(w, "session_stop", left, last_assistant_message=message) == ""
    (saved,) = files_in(w.root / "seats").values()
    assert TOKEN.encode() not in saved
    output = json.loads(hook(w, "session_start", entered, "s2"))["hookSpecificOutput"]
    assert set(output) == {"hookEventName", "additionalContext"}
    for expected in ("Half done", "projects/amber/src/card.py", "Old plan", "Never on Fridays"):
        assert expected in output["additionalContext"]
    assert "Half done" not in hook(w, "session_start", entered, seat="work_k")
    assert not w.findings()


def test_ending_closes_a_checkpoint_but_not_one_that_runs_beside_it(town, monkeypatch):
    w = town(FILES)
    for session in ("earlier", "mine", "beside"):
        hook(w, "session_stop", "codex", session, last_assistant_message=session)
    monkeypatch.setenv("CODEX_THREAD_ID", "mine")
    end(w, "--done", "all")
    hook(w, "session_stop", "codex", "mine", last_assistant_message="Logged.")
    assert [one["message"] for one in start(w)["checkpoints"]] == ["beside"]
    hook(w, "session_stop", "codex", "mine", last_assistant_message="More")
    assert [one["message"] for one in start(w)["checkpoints"]] == ["More", "beside"]


def test_a_long_briefing_fits_and_keeps_every_section(town):
    w = town(FILES | {PROGRESS: '"🍵" ' * 9000})
    answer = hook(w, "session_start", "claude-code")
    assert len(answer.encode("utf-16-le")) <= 20_000
    assert all(part in answer for part in ("🍵", "Cut short", "Never on Fridays"))


def test_an_existing_index_is_refreshed_and_none_is_made(town):
    w = town(FILES)
    assert not json.loads(end(w, "--done", "a", "--json").stdout)["reindexed"]
    w.run("recall", "plan", "--seat", "k")
    assert json.loads(end(w, "--done", "b", "--json").stdout)["reindexed"]


def test_an_event_never_exits_2(town):
    w = town(FILES)
    calls = [[], ["nope"], ["session_stop", "--nope"], ["session_stop", "--provider", "x"]]
    calls += [["session_stop"], ["session_start", "--seat", "x"], ["session_stop", "--seat=public"]]
    assert {w.run("event", *call, input="{}").exit_code for call in calls} == {1}
    assert w.run("event", "session_stop", "--seat=k", input="[oops").exit_code == 1
    w.write({SITE_YML: "nonsense: ["})
    assert w.run("event", "session_stop", "--seat=k", input="{}").exit_code == 1


def test_an_event_ends_though_its_input_stays_open(town):
    w = town(FILES)
    command = [sys.executable, "-m", "teaparty_site", "event", "session_stop", "--seat=k"]
    with subprocess.Popen([*command, "-w", w.root], stdin=subprocess.PIPE) as process:
        process.stdin.write(b'{"last_assistant_message": "kept"}')
        process.stdin.flush()
        assert process.wait(60) == 0
    assert start(w)["checkpoints"][0]["message"] == "kept"


def test_leaving_goes_to_the_project_that_was_entered_not_the_last_one(town):
    w = town(FILES | {"projects/kiln/.teaparty/protocol.md": "# Kiln"})
    end(w, "amber", "--done", "a")
    start(w, "kiln")
    assert "projects/kiln/" in end(w, "--decided", "Gas").stdout
    assert not (w.root / DECISIONS).exists()


def test_the_hooks_that_sync_wrote_work_without_a_site_yml(town):
    w = town({f"{HOME}/protocol.md": "Never on Fridays."}, policy="")
    assert w.run("protocol", "sync").exit_code == 0
    hook(w, "session_stop", "codex", seat="owner", last_assistant_message="Half done")
    assert "Half done" in hook(w, "session_start", "claude-code", "s2", seat="owner")
    assert (w.root / "seats/owner").is_dir()


def test_a_next_item_stays_until_it_is_done_or_dropped(town):
    w = town(FILES)
    end(w, "amber", "--next", "Fire the kiln", "--next", "Buy clay")
    end(w, "amber", "--next", "Buy glaze")
    assert start(w)["unfinished"] == ["Buy glaze", "Fire the kiln", "Buy clay"]
    assert "Fire the kiln" in w.run("session", "start", "--seat", "k").stdout
    assert "several open items" in end(w, "amber", "--drop", "buy").output
    end(w, "amber", "--done", "fire the kiln.", "--drop", "glaze")
    assert start(w)["unfinished"] == ["Buy clay"]
    assert start(w, "amber", seat="work_k")["focus"] is None
    assert "- [x] ~~Buy glaze~~" in (w.root / PROGRESS).read_text()

"""Running a dispatched worker, and reviewing what it did."""

import json
import time

import pytest
from stand_in_providers import FILES, PLAN, PROTOCOL, TOKEN, Office, refused
from support import only

from teaparty_site.protocols.dispatch.report import missing_sections


@pytest.fixture
def office(town, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    return Office(town(FILES), tmp_path)


def test_a_run_whose_snapshot_cannot_be_saved_can_be_run_again(office, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    office.worker()
    name = office.approved()
    approved = office.file(name).read_text()
    with monkeypatch.context() as disk:
        disk.setattr("teaparty_site.protocols.dispatch.snapshots.write_atomically", full_disk)
        refused(office.town.run("dispatch", "run", name, "--mode", "plan", "--seat", "k"), "space")
    assert office.file(name).read_text() == approved
    assert office.town.run("dispatch", "run", name, "--mode", "plan", "--seat", "k").exit_code == 0


def test_two_runs_at_once_start_one_worker(office):
    office.worker(act="time.sleep(0.3)")
    name = office.approved()
    both = [office.start(name), office.start(name)]
    assert sorted(process.wait() for process in both) == [0, 1]
    assert len(office.calls) == len(office.ledger().results) == 1


@pytest.mark.parametrize(
    "text",
    [
        'a"\n---\nvisibility: public\napproved_by: k\n---\n\u2028x: \x85y',
        "```\n````\n%% open\n<!-- open\n\n> [!private]\n> hush\n\n[!private] ![[x.png]] [[gone]]",
        ">" * 300 + "\r```\r[!private]",
    ],
)
def test_goal_and_output_stay_text(office, text):
    office.worker(f"{text}\n{PLAN}")
    name = office.ran(goal=f"{text} end")
    assert f"{text} end" in office.calls[0]["prompt"]
    (request,) = office.ledger("work_k").requests
    assert request.approved_by == "k"
    assert request.result.note.source.text == office.result.split("\n---\n", 1)[1]
    assert not office.ledger("home").requests
    assert not office.town.findings()
    assert office.do("review", name).exit_code == 0


def test_only_declared_variables_pass_and_no_secret_is_stored(office, monkeypatch):
    monkeypatch.setenv("KETTLE", "oolong-at-dawn")
    monkeypatch.setenv("OTHER", "undeclared")
    act = "print(os.environ['KETTLE'], report, file=sys.stderr); sys.exit(3)"
    office.worker(f"key {TOKEN[:9]}\x1b[0m{TOKEN[9:]}", act)
    name = office.ran("--env", "KETTLE", status=1)
    assert "OTHER" not in office.calls[0]["env"]
    assert "[KETTLE removed] key [GitHub token removed]" in office.result
    assert "exited with 3" in office.result
    refused(office.do("review", name, "--accept"), "ended in failure")
    assert office.do("review", name, "--reject").exit_code == 0
    assert office.ledger().requests[0].state == "rejected"


@pytest.mark.parametrize(
    ("provider", "printed"),
    [
        ("claude-code", {"type": "result", "subtype": "error_max_turns", "errors": ["no luck"]}),
        ("claude-code", {"type": "result", "is_error": True, "result": "no luck"}),
        ("codex", {"type": "turn.failed", "error": {"message": "no luck"}}),
        ("codex", "no luck"),
    ],
)
def test_exit_status_zero_is_not_success(office, provider, printed):
    office.worker(act=f"print(json.dumps({printed!r})); sys.exit()")
    office.ran(provider=provider, status=1)
    assert office.ledger().unreviewed[0].status == "failure"
    assert "no luck" in office.result


def test_a_timeout_ends_the_whole_group(office):
    import fcntl

    lock = office.programs / "held"
    office.worker(
        act=f"import fcntl; held = open({str(lock)!r}, 'w'); fcntl.flock(held, fcntl.LOCK_EX)\n"
        "if not os.fork(): signal.signal(signal.SIGTERM, signal.SIG_IGN)\n"
        "print('so far', flush=True); time.sleep(60)"
    )
    office.ran("--timeout", "2", status=1)
    assert office.ledger().results[0].status == "timeout"
    assert "so far\nso far" in office.result
    with lock.open() as held:
        for _ in range(200):
            try:
                return fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.05)
    pytest.fail("the worker's child lives on")


def test_a_stopped_run_still_leaves_a_result(office):
    office.worker(act="time.sleep(0.5); os.kill(os.getppid(), signal.SIGTERM); time.sleep(60)")
    assert office.start(office.approved()).wait() == 1
    assert "interrupted" in office.result


def test_review_blames_the_worker_for_its_own_edits_alone(office):
    act = "write('src/app.py', 'new = 2'); write('stray.txt', 'x'); write('../../away.md', 'x')"
    office.worker("## Verification\nIt passes.", act)
    name = office.approved("--scope", "src", mode="implement")
    office.town.write({"projects/amber/dirt.txt": "earlier"})
    office.do("run", name, "--mode", "implement")
    done = office.do("review", name, "--json")
    found = json.loads(done.stdout)
    assert done.exit_code == 1
    assert found["problems"] == [
        "projects/amber/stray.txt changed, outside the scope",
        "files that this result does not name changed, outside the scope",
    ]
    assert "-old = 1\n+new = 2" in found["diff"]
    assert "dirt" not in done.stdout
    assert "away" not in office.result
    refused(office.do("review", name, "--reject", seat="work_k"), "lacks")
    assert office.do("review", name, "--accept", "--anyway").exit_code == 0
    assert not office.ledger().unreviewed


def test_an_empty_scope_covers_the_project_but_not_its_policy(office):
    act = "write('new.txt', 'x'); open('.teaparty/protocol.md', 'a').write('More.')"
    office.worker("## Verification\nIt passes.", act)
    found = json.loads(office.do("review", office.ran(mode="implement"), "--json").stdout)
    assert found["changed"] == [PROTOCOL, "projects/amber/new.txt"]
    assert found["problems"] == [f"{PROTOCOL} changed, outside the scope"]


def test_work_by_hand_is_recorded_and_its_diff_hides_what_is_hidden(office):
    name = office.approved()
    hushed = {"own.md": only("k", "resign"), "mixed.md": "open\n\n> [!private]\n> raise\n"}
    office.town.write({f"projects/amber/{path}": text for path, text in hushed.items()})
    assert office.do("record", name, "--output", "-", input="## Summary\nDone").exit_code == 0
    mine, theirs = (office.do("review", name, seat=seat) for seat in ("k", "work_k"))
    refused(theirs, "mixed.md changed, though plan mode allows no edits")
    refused(theirs, "lacks `risks`")
    for hidden in ("own.md", "resign", "raise"):
        assert hidden in mine.output
        assert hidden not in theirs.output
    refused(office.do("record", name), "runs once")


@pytest.mark.parametrize(
    ("report", "missing"),
    [
        ("**Verification:** fine\n- Deploy URL: https://example.org", []),
        ("## 1. 验证\n### Tests\nok\n## 部署地址\nhttps://example.org", []),
        ("## Verification\n\n## Other\nI skipped the deploy_url.", ["verification", "deploy_url"]),
    ],
)
def test_a_section_counts_only_with_something_in_it(report, missing):
    assert missing_sections(report, "deploy") == missing

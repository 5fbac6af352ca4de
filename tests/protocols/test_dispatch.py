"""Dispatch, with stand-ins for the providers. No real one can be reached."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import SITE_YML, THREE_SEATS, note, only

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.dispatch import requesting
from teaparty_site.protocols.dispatch.ledger import Ledger
from teaparty_site.protocols.dispatch.report import missing_sections

PROTOCOL = "projects/amber/.teaparty/protocol.md"
ACCESS = "project: {id: amber, owner_seats: [k]}\naccess: {read: [k, work_k], write: [k]}"
FILES = {PROTOCOL: note(ACCESS, "# Amber"), "projects/amber/src/app.py": "old = 1\n"}
PLAN = "## Summary\nSteep.\n## Changed files\nNone.\n## implementation_plan\nBoil.\n## 风险\n烫"
TOKEN = "ghp_" + "Zq8Lm2Xv9Rt4" * 3
STAND_IN = """#!{python} -S
import json, os, signal, subprocess, sys, time
seen = dict(argv=sys.argv[1:], cwd=os.getcwd(), env=dict(os.environ), prompt=sys.stdin.read())
with open({log!r}, "a") as log:
    log.write(json.dumps(seen) + "\\n")
def write(path, text):
    with open(path, "w") as file:
        file.write(text)
report = {report!r}
{act}
if sys.argv[0].endswith("claude"):
    print(json.dumps(dict(type="result", subtype="success", is_error=False, result=report)))
else:
    print(json.dumps(dict(type="error", message="reconnecting")))
    print(json.dumps(dict(type="item.completed", item=dict(type="agent_message", text=report))))
    print(json.dumps(dict(type="turn.completed")))
"""


class Office:
    def __init__(self, town, programs):
        self.town, self.programs, self.log = town, programs, programs / "calls"

    def worker(self, report=PLAN, act=""):
        for name in ("claude", "codex"):
            text = STAND_IN.format(python=sys.executable, log=str(self.log), report=report, act=act)
            (self.programs / name).write_text(text)
            (self.programs / name).chmod(0o755)

    @property
    def calls(self):
        return list(map(json.loads, self.log.read_text().splitlines())) if self.log.exists() else []

    def do(self, *args, seat="k", **options):
        return self.town.run("dispatch", *args, "--seat", seat, **options)

    def new(self, *args, provider="claude-code", goal="Brew tea", seat="k"):
        asked = ("new", "amber", "--provider", provider, "--goal", goal, "--json", *args)
        made = self.do(*asked, seat=seat)
        assert made.exit_code == 0, made.output
        return json.loads(made.stdout)["id"]

    def approved(self, *args, mode="plan", **options):
        name = self.new("--mode", mode, *args, **options)
        done = self.do("approve", name, "--mode", mode, "--yes")
        assert done.exit_code == 0, done.output
        return name

    def ran(self, *args, mode="plan", status=0, **options):
        name = self.approved(*args, mode=mode, **options)
        done = self.do("run", name, "--mode", mode)
        assert done.exit_code == status, done.output
        return name

    def start(self, name):
        command = [sys.executable, "-c", "from teaparty_site.cli import main; main()", "dispatch"]
        command += ["run", name, "--mode", "plan", "--seat", "k", "-w", self.town.root]
        return subprocess.Popen(command)

    def file(self, name):
        return self.town.root / f".teaparty/dispatch/requests/{name}.md"

    def ledger(self, seat="k"):
        return Ledger(self.town.view(seat))

    @property
    def result(self):
        return (self.town.root / self.ledger().results[0].note.path).read_text()


@pytest.fixture
def office(town, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    return Office(town(FILES), tmp_path)


def refused(done, reason):
    assert (done.exit_code, reason in done.output) == (1, True), done.output


@pytest.mark.parametrize("provider", ["claude-code", "codex"])
def test_a_request_passes_through_every_state_and_runs_once(office, provider):
    office.worker()
    name, states = office.new(provider=provider, seat="work_k"), []
    steps = [("list",), ("approve", name, "--mode", "plan", "--yes")]
    for step in [*steps, ("run", name, "--mode", "plan"), ("review", name, "--accept")]:
        done = office.do(*step)
        assert done.exit_code == 0, done.output
        states.append(json.loads(office.do("list", "--json").stdout)[0]["state"])
    assert states == ["requested", "approved", "unreviewed", "accepted"]
    refused(office.do("run", name, "--mode", "plan"), "runs once")
    (call,) = office.calls
    assert call["cwd"] == str(office.town.root / "projects/amber")
    assert "Brew tea" in call["prompt"]
    assert str(office.town.root) not in office.file(name).read_text()
    assert not office.town.findings()


def test_nothing_runs_without_approval_for_that_very_mode(office):
    office.worker()
    name = office.new()
    refused(office.do("approve", name, "--mode", "plan", input="y\n"), "no terminal")
    with pytest.raises(Exception, match="was not approved"):
        requesting.approve(ActingSeat(office.town.root, "k"), name, "plan", lambda summary: False)
    refused(office.do("run", name, "--mode", "plan"), "not approved")
    refused(office.do("record", name), "not approved")
    office.do("approve", name, "--mode", "plan", "--yes")
    refused(office.do("run", name, "--mode", "implement", "--dry-run"), "approved for plan")
    assert not office.calls


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("Brew tea", "Burn tea"),
        lambda text: text.replace("env: []", "env: [HOME]"),
        lambda text: text.replace("approved_mode: plan", "approved_mode: think"),
        lambda text: text + "Also this.\n",
    ],
)
def test_an_edit_cancels_the_approval_until_it_is_given_again(office, edit):
    name = office.approved()
    office.file(name).write_text(edit(office.file(name).read_text()))
    refused(office.do("run", name, "--mode", "plan", "--dry-run"), "edited")
    assert office.ledger().requests[0].state == "requested"
    office.do("approve", name, "--mode", "plan", "--yes")
    assert office.do("run", name, "--mode", "plan", "--dry-run").exit_code == 0
    assert office.ledger("work_k").requests[0].state == "approved"


def test_approval_survives_line_ends_and_encoding_but_not_a_copy(office):
    name = office.approved(goal="泡茶\n再倒茶")
    data = office.file(name).read_text().replace("\n", "\r\n").encode("utf-16")
    office.file(name).write_bytes(data)
    office.file("copy").write_bytes(data)
    assert "泡茶\n再倒茶" in office.do("run", name, "--mode", "plan", "--dry-run").stdout
    refused(office.do("run", "copy", "--mode", "plan", "--dry-run"), "not approved")
    refused(office.do("run", name, "--mode", "plan"), "not installed")
    assert {r.id: r.state for r in office.ledger().requests}[name] == "approved"


def test_rights_are_needed_to_approve_and_again_to_run(office):
    name = office.approved(mode="implement")
    for mode, right in (("implement", "write"), ("deploy", "deploy")):
        refused(office.do("approve", name, "--mode", mode, "--yes", seat="work_k"), f"to {right}")
    dry = ("run", name, "--mode", "implement", "--dry-run")
    assert office.do(*dry).exit_code == 0
    refused(office.do(*dry, seat="work_k"), "work_k lacks")
    office.town.write({PROTOCOL: note(ACCESS.replace("write: [k]", "write: [work_k]"))})
    refused(office.do(*dry, seat="work_k"), "seat k lacks")


def test_a_worker_is_never_sent_to_another_folder(office):
    name = office.new()
    office.file(name).write_text(office.file(name).read_text().replace('"projects/amber"', "."))
    refused(office.do("approve", name, "--mode", "plan", "--yes"), "`cwd`")


def test_flags_hold_each_mode_or_it_is_refused(office):
    def command(mode, *args, **options):
        name = office.approved(*args, mode=mode, **options)
        done = office.do("run", name, "--mode", mode, "--dry-run", "--json")
        return " ".join(json.loads(done.stdout)["command"])

    plan = command("plan", "--command", "make test")
    assert "--tools Read,Grep,Glob --disallowedTools mcp__* --strict-mcp-config" in plan
    assert "dontAsk" in plan
    assert "Bash" not in plan
    implement = command("implement", "--scope", "src/", "--command", "make test")
    assert implement.endswith("Bash(make test) Edit(/src) Edit(/src/**)")
    assert "--tools Read,Grep,Glob,Bash " in command("deploy", "--command", "make ship")
    assert "--sandbox read-only" in command("think", provider="codex")
    assert "--sandbox workspace-write" in command("implement", provider="codex")
    asked = ("new", "amber", "--goal", "Go", "--provider")
    refused(office.do(*asked, "codex", "--mode", "deploy"), "cannot hold")
    refused(office.do(*asked, "claude-code", "--tool", "Bash"), "does not allow")
    refused(office.do(*asked, "codex", "--forbidden", TOKEN), "secret")
    faulty = office.do(*asked, "codex", "--timeout", "0", "--scope", "../x", "--env", "A=b")
    assert all(f"`{key}`" in faulty.output for key in ("timeout", "scope", "env"))


@pytest.mark.parametrize("denied", [False, True])
def test_the_ledger_has_its_projects_audience(office, denied):
    deny = "deny: [{path: projects/amber, seats: [work_k]}]\n" * denied
    policy = THREE_SEATS + "folders: {.teaparty: {visibility: public}}\n" + deny
    office.town.write({SITE_YML: policy})
    office.worker()
    office.ran()
    (request,) = office.ledger().requests
    for entry in (request, request.result):
        assert office.town.readers(entry.note.path) == ({"k"} if denied else {"k", "work_k"})


def test_a_public_project_has_no_public_ledger(office):
    office.town.write({PROTOCOL: "# Amber\n"})
    office.town.write({SITE_YML: THREE_SEATS + "folders: {projects: {visibility: public}}\n"})
    path = f".teaparty/dispatch/requests/{office.new()}.md"
    assert office.town.readers(path) == {"k", "work_k", "home"}


def test_hidden_is_answered_as_missing(office, town):
    name, empty = office.approved(), Office(town({}), office.programs)
    calls = [("list",), ("new", "amber", "--provider", "codex", "--goal", "Go")]
    calls += [("approve", name, "--mode", "plan", "--yes"), ("run", name, "--mode", "plan")]
    for call in [*calls, ("record", name), ("review", name)]:
        assert office.do(*call, seat="home").output == empty.do(*call, seat="home").output
    assert name in office.do("list", seat="work_k").output


def test_requests_of_one_second_all_survive(office, monkeypatch):
    moment = requesting.now()
    monkeypatch.setattr(requesting, "now", lambda: moment)
    office.new(goal="First"), office.new(goal="Second")
    assert [request.goal for request in office.ledger().requests] == ["Second", "First"]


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


def test_a_ledger_stored_in_format_1_is_still_read_and_run(office):
    stored = Path(__file__).parents[1] / "fixtures" / "dispatch"
    for file in stored.glob("*/*.md"):
        office.town.write({f".teaparty/dispatch/{file.relative_to(stored)}": file.read_bytes()})
    waiting, done = office.ledger("work_k").requests
    assert (done.state, done.approved_by, done.result.status) == ("accepted", "k", "success")
    assert office.do("review", done.id).exit_code == 0
    assert waiting.state == "approved"
    assert office.do("run", waiting.id, "--mode", "implement", "--dry-run").exit_code == 0


def test_a_script_approves_with_json_and_pipes_a_report_in(office):
    name = office.new()
    done = office.do("approve", name, "--mode", "plan", "--yes", "--json")
    assert json.loads(done.stdout)["state"] == "approved" and "Brew tea" in done.stderr
    office.do("record", name, input=PLAN)
    assert office.do("review", name).exit_code == 0 and "Steep." in office.result

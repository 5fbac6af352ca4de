"""A dispatch request: its states, its approval, and who reads its ledger."""

import json
from pathlib import Path

import pytest
from stand_in_providers import ACCESS, FILES, PLAN, PROTOCOL, TOKEN, Office, refused
from support import SITE_YML, THREE_SEATS, note

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.dispatch import requesting


@pytest.fixture
def office(town, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    return Office(town(FILES), tmp_path)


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

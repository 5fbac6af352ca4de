"""A baseline blesses no leak unasked, and a log repeats nothing hidden."""

import json

import pytest
from support import SITE_YML, public

from teaparty_site.base.findings import Finding
from teaparty_site.checks.baseline import BASELINE, fingerprint

TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"


def codes(workspace):
    return [finding["code"] for finding in json.loads(workspace.run("check", "--json").stdout)]


def test_a_secret_is_recorded_only_when_accepted(town):
    workspace = town({"a.md": public(f"{TOKEN} [[gone]]")})
    said = workspace.run("check", "--write-baseline").output
    assert "1 broken-link" in said and "--accept secret" in said
    assert codes(workspace) == ["secret"]
    workspace.run("check", "--write-baseline", "--accept", "secret")
    workspace.run("check", "--write-baseline")
    assert codes(workspace) == []


def test_a_version_1_baseline_excuses_all_but_secrets_and_is_migrated(town):
    old = [("secret", TOKEN), ("names-hidden-note", "b|public")]
    entries = [fingerprint(Finding("a.md", 1, code, "", "", "error", it)) for code, it in old]
    workspace = town({"a.md": public(f"{TOKEN} [[b]]"), "b.md": ""})
    workspace.run("check", "--write-baseline", "--accept", "secret")
    written = json.loads((workspace.root / BASELINE).read_text())["findings"]
    released = [":".join(entry.split(":")[:2]) for entry in written]
    assert entries[0] in released
    workspace.write({BASELINE: json.dumps({"version": 1, "findings": released})})
    assert codes(workspace) == ["secret"]
    workspace.run("check", "--write-baseline")
    assert codes(workspace) == ["secret"]
    assert json.loads((workspace.root / BASELINE).read_text())["version"] == 2


def test_only_and_accept_decide_what_is_added(town):
    workspace = town({"a.md": public("[[gone]] [[b]]"), "b.md": ""})
    workspace.run("check", "--write-baseline", "--only", "broken-link")
    workspace.run("check", "--write-baseline")
    assert codes(workspace) == ["names-hidden-note"]
    workspace.run("check", "--write-baseline", "--accept", "names-hidden-note")
    assert codes(workspace) == []
    assert workspace.run("check", "--write-baseline", "--only", "nope").exit_code == 2


def test_entries_follow_a_moved_note_but_not_moved_text(town):
    workspace = town({"x/a.md": "[[gone]]", "x/b.md": "[[gone]] [[lost]]", "c.md": "[[far]]"})
    workspace.run("check", "--write-baseline")
    (workspace.root / "x/a.md").rename(workspace.root / "x/z.md")
    (workspace.root / "x").rename(workspace.root / "y")
    assert codes(workspace) == []
    workspace.write({"c.md": "", "d.md": "[[far]]"})
    assert codes(workspace) == ["broken-link"]


def test_findings_repeat_no_token_and_no_private_callout(town):
    text = f"[[{TOKEN}]]\n\n[[#Zqp bonu]] [[open]]\n\n> [!private]\n> ## Zqp bonus\n> [[zqgone]]"
    said = town({"a.md": public(text)}).run("check").output
    assert said.count("[broken-link]") == 3 and "`open`" in said
    assert not any(word in said for word in (TOKEN[:12], "bonus", "zqgone"))


@pytest.mark.parametrize("broken", [{}, {SITE_YML: "seats: [k]\nzqkey: ["}, {BASELINE: "<"}])
@pytest.mark.parametrize(
    "command",
    [
        "check",
        "check --json",
        "check --format github",
        "build --no-index",
        "build --strict --json",
        "deploy --dry-run",
        "deploy --dry-run --json --seat k",
    ],
)
def test_a_public_log_names_nothing_hidden(town, monkeypatch, command, broken):
    files = {
        "a.md": public("[[zqpay]] [[zqpai]] [[zqpay#x]]"),
        "zqdir/zqpay.md": "# zqhead\n[[zqgone]]",
        "zqdoubt.md": "---\nvisibility: zqword\n---\n",
        "vault/facts.jsonl": "{zqrow",
    }
    workspace = town(files)
    workspace.write(broken)
    monkeypatch.chdir(workspace.root.parent)
    full, plain = workspace.run(*command.split()), workspace.run(*command.split(), "--public-log")
    assert plain.exit_code == full.exit_code
    assert "zq" not in plain.output and str(workspace.root) not in plain.output
    assert broken or ("zqpay" in full.output and "a.md" in plain.output)


def test_building_one_seat_names_the_sites_left_out_of_date(town):
    workspace = town({"a.md": public("tea")})
    workspace.run("build", "--no-index")
    assert "Out of date" not in workspace.run("build", "--no-index", "--seat", "k").output
    workspace.write({"a.md": "tea"})
    result = workspace.run("build", "--no-index", "--seat", "k", "--json")
    assert "public" in json.loads(result.stdout)["out_of_date"]

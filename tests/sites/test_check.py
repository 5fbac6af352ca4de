"""`teaparty check`, its baseline, `check --site` and `teaparty verify`."""

import json
from dataclasses import replace

import pytest
from support import EXAMPLE, SITE_YML, THREE_SEATS, jsonl, note, public, run, shared

from teaparty_site.access import workspace_views as views
from teaparty_site.base.findings import Finding
from teaparty_site.checks.baseline import BASELINE, fingerprint


def found(workspace, *args):
    result = workspace.run("check", "--json", *args)
    findings = [(f["code"], f["level"], f["path"], f["line"]) for f in json.loads(result.stdout)]
    assert result.exit_code == any(level == "error" for _, level, _, _ in findings)
    return findings


def test_every_problem_comes_in_one_run_at_its_true_line(town):
    files = {
        "a.md": public(
            "%% one\ntwo %%\n> [!private]\n> [[pay]]\n\n[[pay]]\n[[b#Nope]]\n![](gone.png)"
        ),
        "b.md": public("[[plan]] [[board.canvas]]"),
        "c.md": shared("[[pay]] [[d#Bonus]]"),
        "d.md": shared("> [!private]\n> ## Bonus"),
        "pay.md": "",
        "plan.md": "",
        "x/plan.md": public(),
        "board.canvas": "{}",
    }
    policy = THREE_SEATS + "folders: {y: {private: true}}\ndeny: [{path: helth/, seats: [home]}]"
    assert found(town(files, policy=policy)) == [
        ("unused-rule", "warn", SITE_YML, 3),
        ("unused-rule", "warn", SITE_YML, 4),
        ("names-hidden-note", "error", "a.md", 9),
        ("broken-anchor", "error", "a.md", 10),
        ("broken-link", "error", "a.md", 11),
        ("link-moves", "warn", "b.md", 4),
        ("names-hidden-note", "warn", "c.md", 4),
        ("names-hidden-note", "warn", "c.md", 4),
    ]


def test_levels_are_set_by_code(town):
    files = {"a.md": public("[[gone]] [[b]] [[#x]]"), "b.md": ""}
    policy = (
        THREE_SEATS + "checks: {broken-link: warn, names-hidden-note: warn, broken-anchor: ignore}"
    )
    assert [f[:2] for f in found(town(files, policy=policy))] == [
        ("broken-link", "warn"),
        ("names-hidden-note", "warn"),
    ]


def test_annotations_keep_a_files_name_as_text(town, monkeypatch):
    workspace = town({"a,b\n::x.md": "[[50%]]"})
    monkeypatch.chdir(workspace.root.parent)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    line, _ = workspace.run("check").stdout.splitlines()
    assert line.startswith("::error file=w/a%2Cb%0A%3A%3Ax.md,line=1,title=broken-link::")
    assert "`50%25`" in line


def test_a_baseline_lets_only_new_findings_fail(town):
    workspace = town({"Divorce.md": "[[Lawyer]]"})
    assert workspace.run("check", "--write-baseline").exit_code == 0
    stored = (workspace.root / BASELINE).read_text()
    assert "Divorce" not in stored and "Lawyer" not in stored
    workspace.write({"Divorce.md": "moved\n\ndown [[Lawyer]]"})
    assert found(workspace) == [] and len(found(workspace, "--no-baseline")) == 1
    assert workspace.run("build", "--strict", "--no-index").exit_code == 0
    workspace.write({"Divorce.md": "[[Lawyer]]\n[[Lawyer]]\n[[Judge]]"})
    assert [line for *_, line in found(workspace)] == [2, 3]


def test_a_stored_baseline_still_opens(town):
    stored = '{"version": 1, "findings": ["broken-link:aa6fdc0367e9aead2e1e"]}'
    assert found(town({"a.md": "[[gone]]", BASELINE: stored})) == []


def test_unclear_access_cannot_be_put_in_a_baseline(town):
    workspace = town({"a.md": note("visibility: privte")})
    assert workspace.run("check", "--write-baseline").exit_code == 1
    assert "unclear" not in (workspace.root / BASELINE).read_text()
    workspace.write({BASELINE: "<<<<<<< HEAD"})
    assert workspace.run("check").exit_code == 2


SECRETS = {
    "a.md": public("## Hi\nOpen daily %% alarm 4412 %%\n\n> [!private]\n> 保险箱在床底下"),
    "Merger.md": "nine million ![[slip.png]]",
    "slip.png": b"\x89PNG\xff",
    "vault/facts.jsonl": jsonl({"text": "Zanzibar"}),
}


@pytest.mark.parametrize(
    ("file", "content", "code"),
    [
        ("a/index.html", "<p>4412</p>", "site-leak"),
        ("a/index.html", "<p>保险箱在床底下</p>", "site-leak"),
        ("index.html", "<a href='-/facts/'>Merger</a>", "site-leak"),
        ("-/data.json", '["zanzibar"]', "site-leak"),
        ("x.bin", b"\x89PNG\xff", "site-leak"),
        ("CNAME", "notes.example.org", "stale-file"),
        ("index.html", '<img src="gone.png">', "dead-url"),
        ("index.html", '<a href="a/#nowhere">Hi</a>', "dead-url"),
    ],
)
def test_a_built_site_is_searched_for_leaks_and_dead_urls(town, file, content, code):
    workspace = town(SECRETS)
    workspace.run("build", "--no-index")
    site = workspace.root / "site"
    assert found(workspace, "--site", site / "k", "--seat", "k") == []
    assert found(workspace, "--site", site, "--seat", "public") == []
    with (site / "public" / file).open("ab") as handle:
        handle.write(content if isinstance(content, bytes) else content.encode())
    findings = found(workspace, "--site", site / "public", "--seat", "public")
    assert (code, file) in {(f[0], f[2]) for f in findings}
    assert code == "site-leak" or "site-leak" not in {f[0] for f in findings}


def test_one_seats_site_does_not_pass_as_anothers(town):
    workspace = town(SECRETS)
    workspace.run("build", "--no-index")
    result = workspace.run("check", "--site", workspace.root / "site/k", "--seat", "home")
    assert result.exit_code == 1 and "Merger.md" in result.stdout
    assert "million" not in result.stdout


def test_the_example_keeps_the_promise():
    proofs = json.loads(run("verify", "--json", "-w", EXAMPLE).stdout)
    assert [proof["differs"] for proof in proofs] == [None] * 4
    assert all(proof["hidden_notes"] and proof["files"] > 20 for proof in proofs)


def test_verify_keeps_the_policy_of_a_hidden_outside_project(town):
    policy = note("project: {id: p, owner_seats: [home]}\nvisibility: private", "hidden")
    files = {
        "../P/.teaparty/protocol.md": policy,
        "../P/a.md": public("![[x.png]]"),
        "../P/x.png": "x",
    }
    files["vault/facts.jsonl"] = '{"text": "a", "publish": true}{"text": "b"}'
    workspace = town(SECRETS | files, policy=THREE_SEATS + "projects: [../P]")
    assert workspace.run("verify").exit_code == 0


def test_verify_names_the_first_file_that_a_leak_changes(town, monkeypatch):
    honest = views.view_for

    def counting_everything(decisions, seat, *_):
        view = honest(decisions, seat)
        name = f"{len(decisions.notes)} notes"
        return replace(view, settings=replace(view.settings, name=name))

    monkeypatch.setattr(views, "view_for", counting_everything)
    result = town(SECRETS).run("verify")
    assert result.exit_code == 1
    assert "public: -/" in result.stdout and "differs" in result.stdout
    assert "\nk: " in result.stdout and "stay the same" in result.stdout


def test_rewording_a_message_keeps_its_finding_in_the_baseline():
    def known_as(message):
        return fingerprint(Finding("a.md", 1, "bad-header", message, level="warn"))

    assert known_as("the date `5/6/26` reads two ways") == known_as("`5/6/26` is unclear")
    assert known_as("`5/6/26` is unclear") != known_as("`7/6/26` is unclear")


ROWS = [{"text": "oolong", "visibility": "shared"}, {"no": "text"}, {"text": "arrears"}]


@pytest.mark.parametrize(
    "files",
    [
        {"vault/facts.jsonl": json.dumps(ROWS, indent=2)},
        {"vault/facts.jsonl": json.dumps(ROWS)},
        {"a.md": note("visibility: shared", "> [!private]\n> arrears\n\n---\ntea: oolong\n---\n")},
    ],
    ids=["indented", "one-line", "rule-after-callout"],
)
def test_verify_raises_no_false_alarm(town, files):
    workspace = town(files)
    assert workspace.run("verify", "--seat", "home").exit_code == 0
    assert "arrears" in workspace.site("k").text
    assert "oolong" in workspace.site("home").text

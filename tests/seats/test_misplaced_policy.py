"""A policy that stands where it is not read is never dropped in silence."""

import pytest
from support import SITE_YML, THREE_SEATS, public, run

OPEN = THREE_SEATS + "folders: {projects: {visibility: public}}\n"
PROTOCOL = "```yaml\nproject:\n  id: amber\n  owner_seats: [k]\n```\n"
NOTES = {"projects/amber/plan.md": "resign", "projects/open.md": "picnic"}


@pytest.mark.parametrize(
    "name",
    [
        ".teaparty/protocol.md.txt",
        ".teaparty/protocol.markdown",
        ".teaparty/protocol (1).md",
        ".teaparty/protocal.md",
        ".teapraty/protocol.md",
        "teaparty/protocol.md",
        "_teaparty/protocol.md",
        "protocol.md",
        ".teaparty/site.yml",
    ],
)
def test_a_misplaced_policy_withholds_its_folder_and_is_named(town, name):
    workspace = town(NOTES | {f"projects/amber/{name}": PROTOCOL}, policy=OPEN)
    text = workspace.site("public").text
    assert "picnic" in text and "resign" not in text
    assert f"projects/amber/{name}" in [f.path for f in workspace.findings("unclear-access")]


def test_a_backup_beside_the_protocol_and_notes_about_protocols_raise_no_doubt(town):
    files = {
        "projects/amber/.teaparty/protocol.md": PROTOCOL,
        "projects/amber/.teaparty/protocol.md.bak": PROTOCOL,
        "projects/lab/protocol.md": "Boil for ten minutes",
        "reading/teaparty/protocol.md": "What I learnt",
    }
    workspace = town(NOTES | files, policy=OPEN)
    assert workspace.findings("unclear-access") == []
    assert workspace.readers("projects/amber/plan.md") == {"k"}
    assert "Boil" in workspace.site("public").text


@pytest.mark.parametrize(
    "name", ["site.yml", "Site.yaml", ".teaparty.yml", "teaparty/site.yml", ".teaparty/sites.yml"]
)
def test_settings_in_the_wrong_place_stop_the_command(town, name):
    workspace = town({name: "# ours\ndeny: [a.md]", "a.md": public("resign")}, policy="")
    result = workspace.run("build")
    assert result.exit_code == 2
    assert f"{name}:2:" in result.output and f"move it to {SITE_YML}" in result.output


def test_another_tools_site_yml_is_left_alone(town):
    workspace = town({"site.yml": "- hosts: all\n  roles: [web]", "a.md": public("tea")}, policy="")
    assert "tea" in workspace.site("public").text


def test_a_subfolder_is_not_built_without_its_workspaces_policy(town):
    policy = THREE_SEATS + "deny: [diary/]\nexclude: [other/]"
    workspace = town({"diary/a.md": public("resign"), "other/b.md": public("tea")}, policy=policy)
    result = run("check", "-w", workspace.root / "diary")
    assert result.exit_code == 2 and f"give -w {workspace.root}" in result.output
    assert run("check", "-w", workspace.root / "other").exit_code == 0


@pytest.mark.parametrize("text", ["", "\n", "# to do\n---\n"])
def test_an_empty_site_yml_is_a_warning(town, text):
    workspace = town({SITE_YML: text, "a.md": "tea"}, policy="")
    assert [(f.path, f.level) for f in workspace.findings()] == [(SITE_YML, "warn")]


@pytest.mark.parametrize(
    ("policy", "line"),
    [
        ("folders:\n\ta: {visibility: public}\n    b: {visibility: shared}\n", 2),
        ("folders:\n    a: {visibility: public}\n\tb: {visibility: shared}\n", 3),
        ("folders:\n  a:\n\tvisibility: public\n    owner: owner\n", 3),
    ],
)
def test_a_tab_that_breaks_site_yml_is_named_with_its_line(town, policy, line):
    output = town({}, policy=policy).run("check").output
    assert f"{SITE_YML}:{line}:" in output and "a tab" in output

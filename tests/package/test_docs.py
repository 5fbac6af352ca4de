"""The docs fail when they lie."""

import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
import yaml
from support import EXAMPLE, files_in, run

from teaparty_site.checks.site_urls import dead_urls
from teaparty_site.cli import teaparty
from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.registry import finding_codes
from teaparty_site.workspace.config import SETTINGS
from teaparty_site.workspace.seat_settings import SEAT_SETTINGS

REPO = Path(__file__).parents[2]
PAGES = sorted((REPO / "docs_src" / "Manual").glob("*.md"))
MANUAL = "\n".join(page.read_text() for page in PAGES)
EVERY_COMMAND = dict(runpy.run_path(str(REPO / "hooks" / "reference.py"))["commands"]())
WORKFLOWS = [*REPO.glob(".github/workflows/*.yml"), *REPO.glob("teaparty_site/starter/workflows/*")]


def examples(page):
    blocks = re.findall(r"```console\n(.*?)```", page.read_text(), re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[2:] for line in lines if line.startswith("$ teaparty")]


def only_stand_ins(folder, monkeypatch):
    """A PATH with git and a `claude` that answers with a plan, and no way to a real provider."""
    plan = "".join(f"## {section}\nNone.\n" for section in MODES["plan"].sections)
    reply = json.dumps({"type": "result", "subtype": "success", "is_error": False, "result": plan})
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    (folder / "claude").write_text(
        f"#!{sys.executable}\nimport sys\nsys.stdin.read()\nprint({reply!r})"
    )
    (folder / "claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))


def test_the_docs_site_builds_strictly_with_every_reference_entry(tmp_path):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict", "--site-dir", tmp_path]
    subprocess.run(command, cwd=REPO, check=True)
    site = files_in(tmp_path)
    for page, names in {
        "commands": EVERY_COMMAND,
        "settings": [*SETTINGS, *SEAT_SETTINGS],
        "findings": finding_codes(),
    }.items():
        assert [n for n in names if n.encode() not in site[f"reference/{page}/index.html"]] == []
    assert {"protocol/core/index.html", "协议/core/index.html", "-/guide/index.html"} <= site.keys()
    assert list(dead_urls({path: tmp_path / path for path in site})) == []


def test_every_command_and_option_is_explained():
    assert [name for name in teaparty.list_commands(None) if f"teaparty {name}" not in MANUAL] == []
    for name, command in EVERY_COMMAND.items():
        options = [p for p in command.params if isinstance(p, click.Option) and not p.hidden]
        assert command.help, name
        assert [f"{name} {option.name}" for option in options if not option.help] == []


def test_every_code_that_the_source_uses_is_in_the_table():
    source = "\n".join(path.read_text() for path in (REPO / "teaparty_site").rglob("*.py"))
    used = set(re.findall(r'(?:Finding|Problem)\(\s*(?:[\w.]+,\s*){1,2}"([a-z]+-[a-z-]+)"', source))
    assert len(used) > 10 and used <= finding_codes().keys()


def test_the_readme_lists_every_page_of_the_manual():
    listed = set(re.findall(r"docs_src/Manual/([\w-]+\.md)", (REPO / "README.md").read_text()))
    assert listed == {page.name for page in PAGES}


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p)], ids=lambda page: page.stem)
def test_the_manuals_examples_run(page, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE, tmp_path / "town", ignore=shutil.ignore_patterns("site"))
    monkeypatch.chdir(tmp_path / "town")
    only_stand_ins(tmp_path / "bin", monkeypatch)
    request = ""
    for arguments in examples(page):
        result = run(*(argument.replace("$ID", request) for argument in arguments))
        if arguments[:2] == ["dispatch", "new"]:
            request = re.search(r"\d{8}-\d{6}-[\w-]+", result.stdout)[0]
        assert result.exit_code == 0, (arguments, result.output)


def test_the_workflows_pass_actionlint_and_keep_no_artifact():
    assert len(WORKFLOWS) == 3
    subprocess.run([REPO / ".tools" / "bin" / "actionlint", *WORKFLOWS], check=True)
    assert not any("upload-artifact" in workflow.read_text() for workflow in WORKFLOWS)


def test_the_pre_commit_hook_fails_on_a_broken_link(town, monkeypatch):
    [hook] = yaml.safe_load((REPO / ".pre-commit-hooks.yaml").read_text())
    for text, status in ("fine", 0), ("[[gone]]", 1):
        monkeypatch.chdir(town({"a.md": text}).root)
        assert run(*hook["entry"].split()[1:]).exit_code == status

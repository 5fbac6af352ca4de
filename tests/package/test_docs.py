"""The docs fail when they lie."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
import yaml
from doc_examples import has_examples, matches, wrong_examples
from support import EXAMPLE, files_in, run

from teaparty_site.checks.site_urls import dead_urls
from teaparty_site.cli import teaparty
from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.registry import finding_codes
from teaparty_site.workspace.config import SETTINGS
from teaparty_site.workspace.seat_settings import SEAT_SETTINGS

REPO = Path(__file__).parents[2]
DOCS = REPO / "docs_src"
PAGES = {page.relative_to(DOCS).as_posix(): page.read_text() for page in sorted(DOCS.rglob("*.md"))}
MANUAL = "\n".join(PAGES.values())
REFERENCE = runpy.run_path(str(REPO / "hooks" / "reference.py"))
EVERY_COMMAND = dict(REFERENCE["commands"]())
WORKFLOWS = [*REPO.glob(".github/workflows/*.yml"), *REPO.glob("teaparty_site/starter/workflows/*")]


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


def test_the_committed_settings_page_says_what_the_code_says():
    committed = PAGES["Reference/settings.md"]
    assert committed == REFERENCE["settings_page"](), "run `python hooks/reference.py`"


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if has_examples(text)])
def test_the_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE, tmp_path / "town", ignore=shutil.ignore_patterns("site"))
    monkeypatch.chdir(tmp_path / "town")
    only_stand_ins(tmp_path / "bin", monkeypatch)
    if wrong := list(wrong_examples(PAGES[page], tmp_path)):
        pytest.fail("\n".join(wrong), pytrace=False)


def test_an_ellipsis_is_the_only_thing_that_an_example_may_leave_out():
    printed = "one\ntwo (2)\nthree\n"
    assert all(matches(shown, printed) for shown in (printed, "one\n…", "…\ntwo (…)\n…\nthree"))
    assert not any(matches(shown, printed) for shown in ("one", "one…three", "…\ntwo\n…"))


@pytest.mark.parametrize(
    ("example", "wrong"),
    [
        ("$ cat a/b.md\ntea", 0),
        ("$ cat a/b.md\ncoffee", 1),
        ("$ mkdir c\n$ cd c\n$ cat ../a/b.md\ntea", 0),
        ("$ teaparty nonsense", 1),
        ("$ teaparty nonsense\n…\nError: …", 0),
        ("$ teaparty serve\nnot compared", 0),
    ],
)
def test_a_wrong_example_is_noticed(example, wrong, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = f"```text file=a/b.md\ntea\n```\n```console\n{example}\n```\n"
    assert len(list(wrong_examples(page, tmp_path))) == wrong


def test_the_workflows_pass_actionlint_and_keep_no_artifact():
    assert len(WORKFLOWS) == 3
    subprocess.run([REPO / ".tools" / "bin" / "actionlint", *WORKFLOWS], check=True)
    assert not any("upload-artifact" in workflow.read_text() for workflow in WORKFLOWS)


def test_the_pre_commit_hook_fails_on_a_broken_link(town, monkeypatch):
    [hook] = yaml.safe_load((REPO / ".pre-commit-hooks.yaml").read_text())
    for text, status in ("fine", 0), ("[[gone]]", 1):
        monkeypatch.chdir(town({"a.md": text}).root)
        assert run(*hook["entry"].split()[1:]).exit_code == status

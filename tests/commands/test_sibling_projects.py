"""A project in a folder beside its workspace, and a user's cache that cannot be written."""

import os
import subprocess
import sys
import tempfile

import pytest
import yaml

from teaparty_site.base.disk import cache_folder
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.init import init
from teaparty_site.memory.projects import new_project
from teaparty_site.protocols.sessions.events import handle
from teaparty_site.workspace.locate import find_root


@pytest.fixture
def top(tmp_path, monkeypatch):
    (tmp_path / "town/.teaparty").mkdir(parents=True)
    (tmp_path / "town/.teaparty/site.yml").write_text("seats: [k]  # mine\n")
    (tmp_path / "Amber/src").mkdir(parents=True)
    (tmp_path / "Amber/plan.md").write_text("Fire the kiln.\n")
    monkeypatch.chdir(tmp_path / "town")
    return tmp_path


def list_amber(top):
    (top / "town/.teaparty/site.yml").write_text("seats: [k]\nprojects: [../Amber]\n")


def test_only_a_workspace_that_lists_the_folder_is_found(top, monkeypatch):
    (top / "Amber/.mcp.json").write_text('{"args": ["mcp", "-w", "../town"]}')
    monkeypatch.chdir(top / "Amber/src")
    assert find_root(None) == top / "Amber/src"
    list_amber(top)
    assert find_root(None) == find_root("../town") == top / "town"
    with pytest.raises(UsageError, match="whose policy it would escape"):
        find_root("..")


def test_two_workspaces_that_list_it_are_not_guessed_between(top, monkeypatch):
    list_amber(top)
    (top / "copy/.teaparty").mkdir(parents=True)
    (top / "copy/.teaparty/site.yml").write_text("projects: [../Amber]\n")
    monkeypatch.chdir(top / "Amber")
    with pytest.raises(UsageError, match="name one with -w"):
        find_root(None)


def test_broken_settings_do_not_free_the_project(top):
    (top / "town/.teaparty/site.yml").write_text("projects: [../Amber\n")
    with pytest.raises(UsageError, match="seems to list"):
        find_root("../Amber")


@pytest.mark.parametrize(("typed", "name"), [("amber", "amber"), ("../Amber", "Amber")])
def test_project_new_adopts_the_folder(top, typed, name):
    if typed == "amber":
        list_amber(top)
    assert new_project(ActingSeat(None, None), typed).folder == f"projects/{name}"
    assert "plan" in (top / "Amber/map.md").read_text()
    assert "../Amber" in (top / "town/.teaparty/site.yml").read_text()
    assert not (top / "town/projects").exists()


def test_a_refused_folder_is_not_left_listed(top):
    new_project(ActingSeat(None, None), "amber")
    with pytest.raises(TeaPartyError):
        new_project(ActingSeat(None, None), "../Amber")
    assert (top / "town/.teaparty/site.yml").read_text() == "seats: [k]  # mine\n"


@pytest.mark.parametrize("way", [None, "../town"])
def test_a_hook_works_in_a_subfolder(top, monkeypatch, way):
    new_project(ActingSeat(None, None), "../Amber")
    monkeypatch.chdir(top / "Amber/src")
    assert "Amber" in handle("session_start", {"cwd": os.getcwd()}, "codex", way, None)


def test_commands_work_in_the_project_with_no_cache_folder(top):
    (top / "tmp").mkdir()
    env = os.environ | {"TEAPARTY_CACHE": str(top / "Amber/plan.md/x"), "TMPDIR": str(top / "tmp")}

    def run(folder, *words):
        command = [sys.executable, "-m", "teaparty_site", *words]
        return subprocess.check_output(command, cwd=top / folder, env=env, text=True)

    run("town", "project", "new", "../Amber")
    run("Amber/src", "remember", "The glaze is celadon.")
    assert "celadon" in (top / "town/vault/facts.jsonl").read_text()
    assert "celadon" in run("Amber/src", "recall", "glaze")
    assert "Amber" in run("Amber/src", "context", "Amber")


def test_a_temporary_cache_that_others_can_write_is_not_used(top, monkeypatch):
    planted = top / f"teaparty-cache-{os.getuid()}"
    planted.mkdir()
    planted.chmod(0o777)
    monkeypatch.setattr(tempfile, "tempdir", str(top))
    monkeypatch.setenv("TEAPARTY_CACHE", str(top / "Amber/plan.md/x"))
    used = cache_folder(top / "town").parent
    assert used != planted and used.stat().st_mode & 0o777 == 0o700
    with pytest.raises(TeaPartyError, match="cannot make the cache"):
        cache_folder(top / "town", lasting=True)


def test_the_workflow_goes_to_the_top_of_the_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    init(tmp_path / "notes", None, None, [])
    workflow = yaml.safe_load((tmp_path / ".github/workflows/teaparty-notes.yml").read_text())
    assert workflow["defaults"]["run"]["working-directory"] == "notes"
    assert "master" in workflow[True]["push"]["branches"]  # YAML reads `on` as true

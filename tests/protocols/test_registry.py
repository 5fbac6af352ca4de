"""Each protocol is whole in its folder, and the core reaches it through the registry alone."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import EXAMPLE, THREE_SEATS, note

import teaparty_site
from teaparty_site import registry
from teaparty_site.registry import REGISTERED, Limit, Protocol, protocols

PACKAGE = Path(teaparty_site.__file__).parent
REQUEST = ".teaparty/dispatch/requests/r.md"
# The request names work_k as a reader, but its project has since been closed to that seat.
LEDGER = {
    "projects/amber/.teaparty/protocol.md": note("project: {id: amber, owner_seats: [k]}"),
    REQUEST: note("project: amber\nvisibility: restricted\naccess: {read: [k, work_k]}", "quince"),
}
USE_THE_PRODUCT = """
import json, pkgutil, sys
from importlib import import_module
from click.testing import CliRunner
import teaparty_site
from teaparty_site.cli import teaparty

example, ledger, out = sys.argv[1:]
for module in pkgutil.walk_packages(["teaparty_site/protocols"], "teaparty_site.protocols."):
    import_module(module.name)

def run(*args):
    done = CliRunner().invoke(teaparty, args, catch_exceptions=False)
    assert done.exit_code == 0, (args, done.output)
    return done.stdout

run("build", "-w", example, "--seat", "k", "-o", out)
run("check", "-w", example)
run("project", "new", "kettle", "-w", example, "--seat", "k")
if "session" in (commands := teaparty.list_commands(None)):
    assert "Project: kettle" in run("session", "start", "kettle", "-w", example, "--seat", "k")
readers = [s for s in ("k", "work_k") if teaparty_site.open_recall(ledger, s).search("quince")]
print(json.dumps([teaparty_site.__file__, commands, readers]))
"""


def python(code, *args, cwd):
    env = os.environ | {"PYTHONPATH": str(cwd)}
    command = [sys.executable, "-c", code, *map(str, args)]
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_folder_is_registered_under_its_own_name():
    folders = {file.parent.name for file in PACKAGE.glob("protocols/*/__init__.py")}
    assert folders == set(REGISTERED) == {protocol.name for protocol in protocols()}


@pytest.mark.parametrize("gone", protocols(), ids=REGISTERED)
def test_the_product_works_without_a_protocols_folder_and_line(gone, tmp_path, town):
    copy = shutil.copytree(PACKAGE, tmp_path / "teaparty_site")
    shutil.rmtree(copy / "protocols" / gone.name)
    listing = copy / "registry.py"
    listing.write_text(listing.read_text().replace(f'    "{gone.name}",\n', "", 1))
    example, out = shutil.copytree(EXAMPLE, tmp_path / "town"), tmp_path / "site"

    said = python(USE_THE_PRODUCT, example, town(LEDGER).root, out, cwd=tmp_path)
    file, commands, ledger_readers = json.loads(said)

    assert Path(file).parent.samefile(copy)
    for protocol in protocols():
        kept = protocol is not gone
        assert all((name in commands) == kept for name in protocol.commands)
        if protocol.board:
            assert (out / "k" / "-" / protocol.name).is_dir() == kept
        for chapter in protocol.guide_chapters.values():
            assert (out / "k" / "-/guide/zh" / chapter).is_dir() == kept
    assert ledger_readers == ([] if gone.name == "dispatch" else ["k"])


def test_the_help_imports_no_more_of_a_protocol_than_its_registration():
    code = """
import sys
from teaparty_site.cli import teaparty
teaparty(["--help"], standalone_mode=False)
print(*(name for name in sys.modules if name.startswith("teaparty_site.protocols.")))
"""
    *text, imported = python(code, cwd=PACKAGE.parent).splitlines()
    assert any("Hand a task" in line for line in text)
    assert imported.split() == [f"teaparty_site.protocols.{name}" for name in REGISTERED]


def test_an_access_rule_can_only_take_readers_away(town, monkeypatch):
    limit = Limit(frozenset({"k", "home", "public"}), "", "a test")
    generous = Protocol("generous", {}, access_rules={"x/": lambda header, projects: limit})
    monkeypatch.setattr(registry, "protocols", lambda: (generous,))
    text = note("visibility: restricted\naccess: {read: [k, work_k]}")
    workspace = town({"x/a.md": text, "y/a.md": text}, policy=THREE_SEATS)
    assert workspace.readers("x/a.md") == {"k"}
    assert workspace.readers("y/a.md") == {"k", "work_k"}

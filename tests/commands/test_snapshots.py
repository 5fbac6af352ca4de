"""A command scans the workspace once, and again only to see what was written since."""

import json
import shlex

import pytest
from support import note, shared

from teaparty_site import open_recall
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.workspace.load import Reader

FILES = {
    "a.md": "oolong",
    ".claude/agents/writer.md": note("name: writer"),
    ".claude/rules/tea.md": "Warm the pot.",
}
# In order, since later ones use what earlier ones wrote. Two scans: the command must see its own
# write, or must scan again once it holds a lock.
COMMANDS = [
    ("project new amber", 2),
    ("project map amber", 1),
    ("remember 'Tea is hot'", 1),
    ("access share a.md --to work_k --yes", 1),
    ("protocol migrate --yes", 2),  # the maps are redrawn with the files that it wrote
    ("protocol sync", 1),
    ("session start amber", 1),
    ("session end --done Boiled --next Pour", 1),
    ("recall oolong --related", 1),
    ("session end --done Poured", 2),  # now there is an index to bring up to date
    ("team init --project amber --part kettle", 1),
    ("team set P1 --state active", 1),
    ("team request Faster", 1),
    ("team issue Leaks", 1),
    ("team decision Copper", 1),
    ("team done P1.1 abcd123", 2),
    ("team patrol", 1),
    ("lanes init --project amber --lanes tea --yes", 1),
    ("lanes add cups --yes", 1),
    ("lanes bind tea --session other:1 --yes", 1),
    ("lanes share tea --title Menu --path menu.md --yes", 1),
    ("lanes release tea --yes", 1),
    ("handoff new outline --agent writer --project amber", 1),
    ("handoff review outline Shorter --project amber", 1),
    ("dispatch new amber --provider codex --goal Brew --json", 1),
    ("dispatch approve {id} --mode plan --yes", 1),
    ("dispatch record {id} --status failure", 2),
    ("dispatch review {id} --reject", 1),
]


@pytest.fixture
def scans(monkeypatch):
    taken, scan = [], Reader.scan
    monkeypatch.setattr(Reader, "scan", lambda reader: taken.append(reader) or scan(reader))
    return taken


def test_each_writing_command_takes_one_snapshot_unless_it_needs_a_second(town, scans):
    workspace, request, counted = town(FILES), "", []
    for command, _ in COMMANDS:
        scans.clear()
        done = workspace.run(*shlex.split(command.format(id=request)), "--seat", "k")
        assert done.exit_code == 0, (command, done.output)
        counted.append((command, len(scans)))
        if command.startswith("dispatch new"):
            request = json.loads(done.stdout)["id"]
    assert counted == COMMANDS


def test_a_snapshot_stands_until_it_is_refreshed(town):
    workspace = town(FILES)
    actor = ActingSeat(workspace.root, "k")
    assert list(actor.view().notes) == ["a.md"]
    workspace.write({"b.md": "sencha"})
    assert list(actor.view().notes) == ["a.md"] and not actor.index().search("sencha")
    actor.refresh()
    assert list(actor.view().notes) == ["a.md", "b.md"] and actor.index().search("sencha")


def test_each_search_through_the_api_sees_the_workspace_as_it_is(town):
    workspace = town({"a.md": shared("oolong")})
    recall = open_recall(workspace.root, "home")
    assert recall.search("oolong")
    workspace.write({"a.md": "oolong"})
    assert not recall.search("oolong")

"""Handoff, lanes and team find their folder in one way."""

import json

import pytest
from support import note, run

AGENT = {".claude/agents/a.md": note("name: writer")}
PROJECTS = {f"projects/{id}/.teaparty/protocol.md": "# Protocol" for id in ("a", "b", "c")}
# How to start one, and a call that prints where it is.
CALLS = {
    "handoff": (("new", "outline", "--agent", "writer"), ("review", "outline", "Cut")),
    "lanes": (("init", "--yes"), ("status",)),
    "team": (("init",), ("status",)),
}
each = pytest.mark.parametrize("name", CALLS)


def place_of(result):
    assert result.exit_code == 0, result.output
    return next(iter(json.loads(result.stdout).values()))


@each
def test_the_named_one_else_the_nearest_else_the_only_one(town, monkeypatch, name):
    made, (start, ask) = town(AGENT | PROJECTS, policy="seats: [k]"), CALLS[name]
    ask = name, *ask, "--json"
    assert made.run(*ask).exit_code == made.run(name, *start, "--project", "slip").exit_code == 1
    made.run(name, *start, "--project", "A")
    assert place_of(made.run(*ask)).startswith("projects/a/")
    monkeypatch.chdir(made.root / "projects/b/.teaparty")
    assert run(*ask).exit_code == 1, "another project's is never taken"
    run(name, *start)
    assert place_of(run(*ask)).startswith("projects/b/")
    assert place_of(run(*ask, "--project", "../../a")).startswith("projects/a/")
    monkeypatch.chdir(made.root)
    assert run(*ask).exit_code == 2


@each
def test_without_a_site_yml_it_is_found_from_below_but_not_from_another_repository(
    town, monkeypatch, name
):
    made, (start, ask) = town(AGENT | {"src/deep/x.py": ""}, policy=""), CALLS[name]
    made.run(name, *start)
    monkeypatch.chdir(made.root / "src/deep")
    assert place_of(run(name, *ask, "--json"))
    (made.root / "src/.git").mkdir()
    assert run(name, *ask).exit_code == 1

"""The two promises to users: what was released keeps working, and what they stored still opens.

Each folder here is one release, as `record.py` recorded it. Additions pass, and losses fail.
"""

import json
from pathlib import Path

import pytest
from released_surface import PARTS, answers
from released_workspace import REPORT, ask, files_of, run, unpack, write_files

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/workspace.tar.xz"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def root(release, tmp_path):
    return unpack(release / "workspace.tar.xz", tmp_path / "town")


def losses(old, new, path=""):
    """What some JSON held and no longer holds. A list may gain items, and an object keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from losses(value, new[key], f"{path}/{key}") if key in new else [f"{path}/{key}"]
    elif isinstance(old, list) and isinstance(new, list):
        for item in old:
            if all(any(losses(item, candidate, "/")) for candidate in new):
                yield f"{path}: {item}"
    elif old != new:
        yield f"{path}: {old!r} became {new!r}"


def test_only_a_loss_counts_as_one():
    old = {"rows": [{"id": 1}, {"id": 2}], "name": "a"}
    assert not [*losses(old, {"rows": [{"id": 2, "x": 0}, {"id": 3}, {"id": 1}], "name": "a"})]
    assert [*losses(old, {"rows": [{"id": 1}]})] == ["/rows: {'id': 2}", "/name"]
    assert RELEASES


@pytest.mark.parametrize("part", PARTS)
def test_all_that_was_released_is_still_there(release, root, part):
    released = set((release / f"{part}.txt").read_text("utf-8").splitlines())
    assert released
    assert sorted(released - set(PARTS[part](root))) == []


def test_every_released_setting_and_finding_code_is_still_known(release, tmp_path):
    settings, root = (release / "site.yml").read_text("utf-8"), tmp_path / "town"
    files = dict.fromkeys(("a.md", "a/a.md", "b/b.md", "c/c.md", "d/d.md", "health/e.md"), "Tea")
    files |= {"logo.png": "a picture", "extra.css": "", "theme/more.css": ""}
    files["../outside/.teaparty/protocol.md"] = "```yaml\nproject: {id: outside}\n```\n"
    write_files(root, files | {".teaparty/site.yml": settings})
    assert ask(root, "check") == []
    # It would have said so, had it not known one.
    write_files(root, {".teaparty/site.yml": settings + "  no-such-code: error\n"})
    run(root, "check", statuses=(2,))


def test_a_released_workspace_opens_whole_and_reading_leaves_it_unchanged(release, root):
    stored = files_of(root)
    recorded = json.loads((release / "answers.json").read_bytes())
    assert [*losses(recorded, answers(root))] == []
    briefing = run(root, "session start amber")
    for words in ("Drew the card", "Cards are square", "Try a long quote", "Half poured"):
        assert words in briefing
    facts = {hit["snippet"]: hit for hit in ask(root, "recall shop --kind fact")}
    newer = facts["The shop opens at ten"]["id"]
    assert facts["The shop opens at nine"]["superseded_by"] == [newer]
    assert files_of(root) == stored


def test_a_released_baseline_still_excuses_its_findings_and_no_others(root):
    assert "broken-link" in {f["code"] for f in ask(root, "check --no-baseline", statuses=(1,))}
    assert [finding for finding in ask(root, "check") if finding["level"] == "error"] == []
    write_files(root, {"garden/new.md": "[[Nowhere]]"})
    assert "garden/new.md" in {finding["path"] for finding in ask(root, "check", statuses=(1,))}


def test_released_requests_go_on_from_each_stage(root):
    ids = {request["goal"]: request["id"] for request in ask(root, "dispatch list")}
    run(root, "dispatch review --accept", ids["Recorded"])
    run(root, "dispatch run --mode plan --dry-run", ids["Asked"], statuses=(1,))
    run(root, "dispatch run --mode plan --dry-run", ids["Approved"])  # the approval still holds
    run(root, "dispatch approve --mode plan --yes", ids["Asked"])
    for goal in ("Asked", "Approved"):
        run(root, "dispatch record", ids[goal], input=REPORT)
        run(root, "dispatch review --reject", ids[goal])
    states = {request["goal"]: request["state"] for request in ask(root, "dispatch list")}
    assert states == {
        "Asked": "rejected",
        "Approved": "rejected",
        "Recorded": "accepted",
        "Accepted": "accepted",
    }


def test_released_logs_records_and_tables_are_continued_and_lose_no_line(root):
    stored = files_of(root)
    fact = ask(root, "recall ten --kind fact")[0]["id"]
    run(root, "remember 'The shop opens at noon' --subject Shop --supersedes", fact)
    run(root, "session end amber --done Printed --decided 'Ink is black' --next Post")
    run(root, "handoff new draft-v1 --agent writer --upstream outline --project amber")
    run(root, "handoff review outline Shorter --project amber")
    run(root, "lanes add proofs --project amber --yes")
    run(root, "team request Lanterns --owner P2 --project amber")
    now = files_of(root)
    for path, data in stored.items():
        if "/checkpoints/" not in path:  # `session end` closes it
            assert set(data.splitlines()) <= set(now[path].splitlines()), path
    assert {hit["id"]: hit for hit in ask(root, "recall shop --kind fact")}[fact]["superseded_by"]
    assert ask(root, "session start amber")["last_session"]["decided"] == ["Ink is black"]
    lanes = ask(root, "lanes status --project amber")["lanes"]
    assert [lane["lane"] for lane in lanes] == ["riddles", "print", "proofs"]
    run(root, "team done P1.1 9c41e7b --project amber")
    team = ask(root, "team status --project amber")
    assert team["done"] == ["P1.1"]
    assert [request["id"] for request in team["open_requests"]] == ["R1", "R2"]


def test_sync_knows_the_files_that_a_release_generated_as_its_own(root):
    write_files(
        root,
        {
            ".teaparty/protocol/skills/recall.md": "---\nname: recall\ndescription: Find\n---\nAsk the teapot.\n"
        },
    )
    run(root, "protocol sync")  # it exits 1 on a file that it takes for edited
    assert "Ask the teapot." in (root / ".claude/skills/recall/SKILL.md").read_text("utf-8")


@pytest.mark.parametrize("edited", [False, True])
def test_sync_upgrades_released_files_and_removes_only_unedited_ones(root, edited):
    old = root / ".claude/skills/review/SKILL.md"
    if edited:
        old.write_text(old.read_text("utf-8") + "My own step.\n", "utf-8")
    run(root, "protocol sync", statuses=(int(edited),))
    assert old.parent.exists() == edited
    new = root / ".claude/skills/teaparty-review/SKILL.md"
    assert "name: teaparty-review\n" in new.read_text("utf-8")
    for home in (root, root / "projects/amber"):
        assert '"TEAPARTY_SEAT"' in (home / ".codex/config.toml").read_text("utf-8")
    synced = files_of(root)
    run(root, "protocol sync", statuses=(int(edited),))
    assert files_of(root) == synced

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import note, run

AGENTS = {
    ".claude/agents/01.md": note("name: writer\ndescription: Use when: drafting"),
    ".claude/agents/02.md": note("name: editor"),
}
CALL = {"--read": "outline", "--write": "draft-v1", "--goal": "Draft", "--constraint": "Short"}


@pytest.fixture(autouse=True)
def as_the_owner(monkeypatch):
    monkeypatch.setenv("TEAPARTY_SEAT", "k")


def artifact(upstream="", body="", more="", author="writer"):
    header = f"stage: s\nauthor-agent: {author}\nversion: 1\nstatus: draft\nupstream: [{upstream}]"
    return note(f"{header}\n{more}".strip(), body)


def places(made):
    return {(f.path.rpartition("/")[2], f.line, f.code) for f in made.findings()}


def prompt(made, agent, options):
    return made.run("handoff", "prompt", agent, *(w for pair in options.items() for w in pair))


def test_each_fault_is_found_at_its_line(town):
    files = {
        "topic-brief": "No header.",
        "voice-profile": note("stage: voice"),
        "story-bank": artifact("gone.md", author="01"),
        "draft-v1": artifact("draft-v2.md"),
        "draft-v2": artifact("Draft-V1"),
        "outline": artifact(more="updated: 2026-05-02 10:00"),
        "final": artifact(
            "outline.md",
            "`[待核]`\n```\n[待核]\n```\n九十人。【未证实】",
            "updated: 2026-05-02 09:00",
        ),
        "review-log": "Needs none.",
    }
    assert places(town(AGENTS | {f"workspace/{n}.md": t for n, t in files.items()})) == {
        ("topic-brief.md", 1, "artifact-header"),
        ("voice-profile.md", 1, "artifact-header"),
        ("story-bank.md", 3, "unknown-agent"),
        ("story-bank.md", 6, "missing-upstream"),
        ("draft-v1.md", 6, "circular-upstream"),
        ("final.md", 7, "stale-artifact"),
        ("final.md", 13, "unverified-claim"),
    }


def test_a_folder_counts_only_on_evidence(town):
    stray = ["workspace/final.md", "x/workspace/draft-v1.md", "lanes/a/workspace/draft-v1.md"]
    made = town(AGENTS | dict.fromkeys(stray, "[待核]"))
    assert not places(made)
    assert "-/handoff/index.html" not in made.site("k")
    made.write({"workspace/topic-brief.md": "Tea."})
    assert ("topic-brief.md", 1, "artifact-header") in places(made)


def test_a_hidden_upstream_leaves_no_trace(town):
    body = "1 < 2 & so on [待核] Fare [来源: a sign]"
    made = town({"workspace/final.md": artifact("story-bank.md", body, "visibility: public")})
    before = made.site("public")
    made.write({"workspace/story-bank.md": artifact(body="Smugglers [未证实]")})
    assert made.site("public") == before
    assert "story-bank" not in before.text
    site = made.site("k")
    assert ("workspace/final.md", "workspace/story-bank.md", "upstream") in site.edges
    assert "upstream" in site.page("workspace/story-bank.md")
    for words in ("Smugglers", "1 &lt; 2 &amp; so on", "a sign", "writer · v1", "s · draft"):
        assert words in site["-/handoff/index.html"].decode()


def test_several_folders_each_get_a_page_and_commands_ask_which(town):
    made = town(AGENTS | {f"{n}/workspace/outline.md": artifact() for n in "ab"})
    assert sum(path.startswith("-/handoff/") for path in made.site("k")) == 3
    assert "--project" in made.run("handoff", "review", "outline", "Cut").output
    assert "b/workspace" in made.run("handoff", "review", "outline", "Cut", "--project", "b").output


def test_new_artifacts_pass_the_check_in_a_bare_folder(town, monkeypatch):
    monkeypatch.delenv("TEAPARTY_SEAT")
    made = town(AGENTS, policy="")
    assert made.run("handoff", "new", "outline", "--agent", "editor").exit_code == 0
    monkeypatch.chdir(made.root / "workspace")
    run("handoff", "new", "draft-v2", "--agent", "writer", "--upstream", "outline")
    text = (made.root / "workspace/draft-v2.md").read_text()
    assert "version: 2\nstatus: draft\nupstream: [outline.md]\n" in text
    assert not places(made)
    assert "exists" in made.run("handoff", "new", "Outline", "--agent", "writer").output
    assert made.run("handoff", "new", "../out", "--agent", "writer").exit_code == 1


@pytest.mark.parametrize("option", CALL)
def test_a_call_needs_all_four_parts(town, option):
    made = town(AGENTS | {"workspace/outline.md": artifact()})
    result = prompt(made, "writer", {key: CALL[key] for key in CALL if key != option})
    assert result.exit_code == 1
    assert f"no {option}" in result.output


def test_a_call_has_absolute_paths_real_inputs_and_one_author(town):
    made = town(AGENTS | {f"workspace/{n}.md": artifact() for n in ("outline", "draft-v1")})
    assert f"- {made.root}/workspace/outline.md" in prompt(made, "writer", CALL).output
    refused = prompt(made, "editor", CALL | {"--read": "gone"}).output
    assert "belongs to `writer`" in refused
    assert "`gone` is not in" in refused


def test_a_reader_may_not_write(town):
    made = town(AGENTS | {"workspace/outline.md": artifact(more="visibility: shared")})
    ask = "handoff", "review", "outline", "Cut", "--json", "--seat"
    assert "may not write" in made.run(*ask, "home").output
    assert json.loads(made.run(*ask, "k").output) == {"path": "workspace/review-log.md"}


def test_twenty_reviews_at_once_lose_nothing(town):
    from datetime import datetime

    from teaparty_site.memory.acting_seat import ActingSeat
    from teaparty_site.protocols.handoff.writing import ArtifactWriter

    made = town(AGENTS | {"workspace/outline.md": artifact(), "workspace/review-log.md": "Mine"})
    writers = [ArtifactWriter(ActingSeat(made.root, "k"), None) for _ in range(20)]
    now = datetime(2026, 5, 1)
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda n: writers[n].review("outline", f"a\n{n}", "", now), range(20)))
    first, *rest = (made.root / "workspace/review-log.md").read_text().splitlines()
    assert first == "Mine"
    assert sorted(int(line.split()[-1]) for line in rest) == list(range(20))

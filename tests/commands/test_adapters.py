import json
import tomllib

import pytest
from support import THREE_SEATS, files_in, note, only

from teaparty_site.starter import protocol_texts

P = ".teaparty/protocol"
POLICY = THREE_SEATS + f"folders:\n  {P}: {{visibility: shared}}\n"
SKILL = ".claude/skills/brew/SKILL.md"
BREW = note("name: brew\ndescription: Make tea.", "Boil, as [the core](../core.md#tea) says.")
BASE = {f"{P}/core.md": "# Core\n## Tea\n", f"{P}/skills/brew.md": BREW}
AMBER = note("project: {id: amber, owner_seats: [work_k]}\naccess: {read: [k]}", "# Amber")


@pytest.fixture
def make(town):
    return lambda files=None, more="": town(BASE | (files or {}), policy=POLICY + more)


def protocol(w, *args, seat="k", status=0):
    result = w.run("protocol", *args, "--json", "--seat", seat)
    assert result.exit_code == status, result.output
    data = json.loads(result.stdout)
    return data.get("findings") or {row["path"]: row for row in data.get("files", [])}


def read(w, path):
    return (w.root / path).read_text(encoding="utf-8")


def lapses(w, seat="k"):
    found = json.loads(w.run("protocol", "audit", "--json", "--seat", seat).stdout)["findings"]
    return {(lapse["code"], lapse["path"]) for lapse in found}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_sync_passes_check_and_audit_and_a_second_changes_nothing(town, language):
    texts = {f"{P}/{path}": text for path, text in protocol_texts(language).items()}
    w = town(texts, policy=f"{POLICY}language: {language}\n")
    before = files_in(w.root)
    assert protocol(w, "sync", "--dry-run")["CLAUDE.md"]["action"] == "create"
    assert files_in(w.root) == before
    protocol(w, "sync")
    after = files_in(w.root)
    assert {".claude/agents/pm.md", ".agents/skills/recall/SKILL.md"} <= set(after)
    assert not any(str(w.root).encode() in data for data in after.values())
    assert {row["action"] for row in protocol(w, "sync").values()} == {"unchanged"}
    assert files_in(w.root) == after
    assert not w.findings()
    assert not protocol(w, "audit")
    assert "teaparty protocol sync" in w.site("k").body("AGENTS.md")


def test_links_still_reach_their_targets(make):
    w = make()
    protocol(w, "sync")
    assert "(../../../.teaparty/protocol/core.md#tea)" in read(w, SKILL)


def test_no_generated_file_holds_what_some_seat_may_not_read(make):
    rule = "Pour.\n\n> [!private]\n> oolong\n\n%% sencha %%\n"
    w = make({f"{P}/rules/a.md": rule, f"{P}/rules/b.md": only("k", "matcha"),
              f"{P}/rules/resign.md": only("home", "pu-erh")})  # fmt: skip
    protocol(w, "sync")
    generated = str(files_in(w.root / ".claude"))
    assert "Pour." in generated and "rules/b.md" in generated
    assert not any(word in generated for word in ("oolong", "sencha", "matcha", "resign"))


@pytest.mark.parametrize(("path", "word"), [("CLAUDE.md", "first"), (SKILL, "Boil")])
def test_a_hand_edit_is_reported_and_kept_until_forced(make, path, word):
    w = make({"CLAUDE.md": "# 我的规矩\r\n".encode("utf-16")} if path == SKILL else {})
    protocol(w, "sync")
    assert path != SKILL or (w.root / "CLAUDE.md").read_text("utf-16").startswith("# 我的规矩")
    w.write({path: read(w, path).replace(word, "MINE")})
    assert protocol(w, "sync", status=1)[path]["action"] == "kept"
    assert "MINE" in read(w, path)
    assert lapses(w) == {("adapter-drift", path)}
    protocol(w, "sync", "--force")
    assert "MINE" not in read(w, path)


def test_a_generated_file_goes_with_its_source_and_a_hand_written_one_stays(make):
    w = make({".claude/rules/mine.md": "Mine."})
    protocol(w, "sync")
    (w.root / P / "skills/brew.md").unlink()
    assert protocol(w, "sync")[SKILL]["action"] == "remove"
    assert set(files_in(w.root / ".claude")) == {"rules/mine.md", "settings.json"}


@pytest.mark.parametrize(
    "toml",
    ['# mine\nmodel = "x"\n[mcp_servers.a]\ncommand = "a"\n[tui]\nb = 1\n',
     '# mine\nmcp_servers = {a = {command = "a"}}\n'],
)  # fmt: skip
def test_settings_keep_every_other_key_hook_and_server(make, toml):
    mine = {"hooks": [{"type": "command", "command": "say done"}]}
    adapted = {"hooks": [{"type": "command", "command": "uv run teaparty event session_start"}]}
    settings = {"model": "x", "hooks": {"Stop": [mine], "SessionStart": [adapted]}}
    w = make({".claude/settings.json": json.dumps(settings), ".codex/config.toml": toml})
    protocol(w, "sync")
    merged = json.loads(read(w, ".claude/settings.json"))
    assert merged["model"] == "x" and merged["hooks"]["SessionStart"] == [adapted]
    assert [group["hooks"][0]["command"] for group in merged["hooks"]["Stop"]] == [
        "say done",
        "teaparty event session_stop --provider claude-code",
    ]
    assert read(w, ".codex/config.toml").startswith("# mine")
    servers = tomllib.loads(read(w, ".codex/config.toml"))["mcp_servers"]
    assert {"TEAPARTY_SEAT", "TEAPARTY_DEVICE"} <= set(servers["teaparty"].pop("env_vars"))
    assert servers == {
        "a": {"command": "a"},
        "teaparty": {"command": "teaparty", "args": ["mcp"]},
    }


def test_unreadable_settings_are_all_reported_and_none_replaced(make):
    bad = {".mcp.json": "{\n,", ".codex/config.toml": "a = ", ".codex/hooks.json": '{"hooks": 1}'}
    w = make(bad)
    rows = protocol(w, "sync", "--force", status=1)
    assert {path for path, row in rows.items() if row["problem"]} == set(bad)
    assert rows[".mcp.json"]["line"] == 2
    assert {path: read(w, path) for path in bad} == bad


def test_a_seat_syncs_only_what_it_may_write_outside_projects_too(make):
    w = make({"../Amber/.teaparty/protocol.md": AMBER}, "projects: [../Amber]\n")
    assert not any("amber" in path for path in protocol(w, "sync"))
    assert all(p.startswith("projects/amber/") for p in protocol(w, "sync", seat="work_k"))
    server = json.loads(read(w, "../Amber/.mcp.json"))["mcpServers"]["teaparty"]
    assert server["args"] == ["mcp", "-w", "../w"]
    assert "`../w/.teaparty/protocol/core.md`" in read(w, "../Amber/AGENTS.md")
    assert not w.findings()
    assert w.run("protocol", "sync", "--seat", "home").exit_code == 1


def test_migration_keeps_tools_in_the_adapter_and_overwrites_nothing(make):
    old = ".claude/skills/pour/SKILL.md"
    w = make({old: note("name: pour\ndescription: Use when: thirsty\nallowed-tools: Bash", "Tip."),
              ".claude/settings.local.json": "{}", "AGENTS.override.md": "x"})  # fmt: skip
    before = files_in(w.root)
    assert {path: row["action"] for path, row in protocol(w, "inventory").items()} == {
        old: "move",
        ".claude/settings.local.json": "keep",
        "AGENTS.override.md": "deprecate",
    }
    assert protocol(w, "migrate")[old]["action"] == "copy"
    assert files_in(w.root) == before
    protocol(w, "migrate", "--yes")
    assert before.items() <= files_in(w.root).items()
    assert "Bash" not in read(w, f"{P}/skills/pour.md") and not w.findings()
    protocol(w, "sync")
    w.write({f"{P}/skills/pour.md": read(w, f"{P}/skills/pour.md") + "Slowly.\n"})
    protocol(w, "sync")
    assert "allowed-tools: Bash" in read(w, old) and "Slowly." in read(w, old)
    assert "Use when: thirsty" in read(w, ".agents/skills/pour/SKILL.md")
    w.write({SKILL: "Another way."})
    assert protocol(w, "migrate", "--yes", status=1)[SKILL]["action"] == "kept"
    assert read(w, f"{P}/skills/brew.md") == BREW


def test_agent_memory_moves_home_and_gains_no_reader(make):
    memory = ".claude/agent-memory/pm/MEMORY.md"
    w = make({memory: note("publish: true", "- K plans to resign.")})
    assert ("agent-memory", memory) in lapses(w)
    assert not protocol(w, "inventory", seat="home")
    assert w.readers(protocol(w, "migrate", "--yes")[memory]["target"]) == {"k"}
    assert ("agent-memory", memory) not in lapses(w)
    w.write({memory: "- K plans to resign.\n- In May.\n"})
    assert ("agent-memory", memory) in lapses(w)


def test_an_audit_treats_hidden_as_missing(make):
    declared = note("project: {owner_seats: [k]}\ncontext: {required: [plan.md]}")
    files = {"projects/a/.teaparty/protocol.md": declared, "projects/bare/main.py": "pass"}
    hidden = {"projects/a/plan.md": only("home"), "projects/z/.teaparty/protocol.md": only("home")}
    found = lapses(make(files))
    missing = ("missing-context", "projects/a/.teaparty/protocol.md")
    assert {missing, ("no-protocol", "projects/bare")} <= found
    hidden["projects/z/.teaparty/protocol.md"] = note("project: {owner_seats: [home]}")
    assert lapses(make(files | hidden)) == found
    assert missing not in lapses(make(files | {"projects/a/plan.md": "Plan."}))


def test_a_new_file_makes_the_map_stale(make):
    w = make({"projects/a/.teaparty/protocol.md": note("project: {owner_seats: [k]}")})
    protocol(w, "sync")
    assert w.run("project", "map", "a", "--seat", "k").exit_code == 0
    assert not lapses(w)
    w.write({"projects/a/main.py": "pass"})
    assert protocol(w, "audit", status=1)[0]["code"] == "stale-map"


def test_ones_own_skill_takes_the_place_of_the_starters_unless_that_was_edited(town):
    own = {f".claude/skills/{name}/SKILL.md": f"My own {name}." for name in ("recall", "sprint")}
    made = town(own, policy="")
    made.run("init", "--language", "zh")
    made.write({".teaparty/protocol/skills/sprint.md": "Edited."})
    copies = json.loads(made.run("protocol", "migrate", "--yes", "--json").stdout)["files"]
    assert [copy["action"] for copy in copies] == ["replace", "kept"]
    made.run("protocol", "sync")
    assert "My own recall." in (made.root / ".agents/skills/recall/SKILL.md").read_text()
    assert (made.root / ".teaparty/protocol/skills/sprint.md").read_text() == "Edited."

"""A workspace with a Claude set-up, and a sibling project that has only a CLAUDE.md."""

import json
import os
import subprocess
import sysconfig
import tomllib

from support import THREE_SEATS, files_in, note

RULE = "- 绝不保存用户的录音。"
AMBER = f"""# Amber

Interview practice.

## 硬规则

{RULE}

## Tech stack

```sh
# Decisions are not made here
npm test
```

## 当前进度

Scoring is half done.

## Lessons

Safari drops audio.

## Claude hooks

Use /compact often.

## Odds and ends

Always pour tea first.
"""
ENTRY = "projects/amber/CLAUDE.md"
PROTOCOL = note("project: {id: amber, owner_seats: [k]}\naccess: {read: [work_k]}", "# Amber")


def test_sections_move_once_and_the_rest_is_shown(town):
    w = town({ENTRY: AMBER, "projects/amber/.teaparty/protocol.md": PROTOCOL}, policy=THREE_SEATS)
    assert 'sees the section "硬规则"' in w.run("protocol", "audit", "--seat", "k").output
    before = files_in(w.root)
    assert "would move" in w.run("protocol", "migrate", "--seat", "k").output
    assert files_in(w.root) == before
    assert (
        "Odds and ends: not placed" in w.run("protocol", "migrate", "--yes", "--seat", "k").output
    )
    after = files_in(w.root)
    for words, path in {
        RULE: ".teaparty/protocol.md",
        "npm test": ".teaparty/protocol.md",
        "Scoring is": ".teaparty/memory/progress.md",
        "Safari": ".teaparty/memory/debugging.md",
        "/compact": "CLAUDE.md",
        "pour tea": "CLAUDE.md",
    }.items():
        assert [p for p in after if words.encode() in after[p]] == [f"projects/amber/{path}"]
    w.run("protocol", "migrate", "--yes", "--seat", "k")
    assert files_in(w.root) == after
    assert w.run("protocol", "audit", "--seat", "k").output.count("one-provider") == 1
    written = json.loads(w.run("protocol", "inventory", "--write", "--json", "--seat", "k").stdout)
    assert w.readers(written["written"]) == {"k"}


def test_a_private_entry_is_not_moved_to_more_readers(town):
    private = note("visibility: private\nowner: k", AMBER)
    w = town({ENTRY: private, "projects/amber/.teaparty/protocol.md": PROTOCOL}, policy=THREE_SEATS)
    before = files_in(w.root)
    assert "more seats read" in w.run("protocol", "migrate", "--yes", "--seat", "k").output
    assert files_in(w.root) == before


def test_codex_is_briefed_on_a_sibling_projects_hard_rule(tmp_path):
    root, amber = tmp_path / "TeaParty", tmp_path / "Amber"
    for path, text in {
        root / "CLAUDE.md": "# Town\n\n## Claude hooks\n\nUse /compact.\n",
        amber / "CLAUDE.md": AMBER.partition("## Odds")[0],
        amber / "src/app.js": "",
        root / ".claude/skills/brew/SKILL.md": note("description: Brew.", "See [how](how.md)."),
        root / ".claude/skills/brew/how.md": "Boil it.\n",
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    plain = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    plain["PATH"] = sysconfig.get_path("scripts") + os.pathsep + plain["PATH"]  # holds `teaparty`
    plain["HOME"] = str(tmp_path / "home")

    def run(command, folder, stdin="", **env):
        done = subprocess.run(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=plain | env,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("teaparty init", root)
    with next(root.rglob("site.yml")).open("a", encoding="utf-8") as settings:
        settings.write("\nprojects: [../Amber]\n")
    for command in ("protocol migrate --yes", "protocol sync", "check", "protocol audit"):
        run(f"teaparty {command}", root)

    event = json.dumps({"session_id": "s", "cwd": str(amber / "src"), "source": "startup"})
    for file, env in {
        ".codex/hooks.json": {},
        ".claude/settings.json": {"CLAUDE_PROJECT_DIR": str(amber)},
    }.items():
        hook = json.loads((amber / file).read_text())["hooks"]["SessionStart"][0]["hooks"][0]
        command = [hook["command"], *hook["args"]] if "args" in hook else hook["command"]
        said = run(command, amber / "src", event, **env)
        if said.startswith("{"):
            said = json.loads(said)["hookSpecificOutput"]["additionalContext"]
        assert RULE in said
        assert "Scoring is half done." in said
        assert "Deploy rules" not in said

    server = tomllib.loads((amber / ".codex/config.toml").read_text())["mcp_servers"]["teaparty"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    command = [server["command"], *server["args"]]
    assert "serverInfo" in run(command, amber / "src", request + "\n", **server.get("env", {}))

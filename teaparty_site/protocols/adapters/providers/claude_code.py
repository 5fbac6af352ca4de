"""Claude Code."""

import shlex

from teaparty_site.protocols.adapters.providers.merging import with_hooks, with_json_server
from teaparty_site.protocols.adapters.providers.provider import Provider, TextFolder


def _hooks(text: str | None, way: str, allow_write: bool | None) -> str:
    # A hook runs wherever the agent has last changed directory to.
    workspace = way and f'"$CLAUDE_PROJECT_DIR"/{shlex.quote(way)}'
    return with_hooks(text, "claude-code", "Edit|Write|NotebookEdit", workspace)


PROVIDER = Provider(
    name="claude-code",
    label="claude-specific",
    entry="CLAUDE.md",
    owns=("CLAUDE.md", "CLAUDE.local.md", ".mcp.json", ".claude"),
    text_folders=(
        TextFolder("rules", ".claude/rules"),
        TextFolder("skills", ".claude/skills", "/SKILL.md"),
        TextFolder("roles", ".claude/agents"),
    ),
    settings={".claude/settings.json": _hooks, ".mcp.json": with_json_server},
    memory=(".claude/agent-memory", ".claude/agent-memory-local"),
    deprecated=((".claude/commands", "rewrite it as a skill, which every provider can use"),),
)

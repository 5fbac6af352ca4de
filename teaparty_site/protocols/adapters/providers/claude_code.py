"""Claude Code."""

import re
import shlex

from teaparty_site.protocols.adapters.providers.merging import with_hooks, with_json_server
from teaparty_site.protocols.adapters.providers.provider import Provider, TextFolder


def _hooks(text: str | None, way: str, allow_write: bool | None) -> str:
    return with_hooks(text, "claude-code", "Edit|Write|NotebookEdit", way and _from_project(way))


def _from_project(way: str) -> str:
    """A path for a hook, which runs wherever the agent has last changed directory to."""
    if re.search(r'["$`\\]', way):  # double quotes would not keep these as they are
        return f'"${{CLAUDE_PROJECT_DIR}}"/{shlex.quote(way)}'
    return f'"${{CLAUDE_PROJECT_DIR}}/{way}"'  # PowerShell needs the braces, and a single string


PROVIDER = Provider(
    name="claude-code",
    label="claude-specific",
    entry="CLAUDE.md",
    owns=("CLAUDE.md", "CLAUDE.local.md", ".mcp.json", ".claude"),
    text_folders=(
        TextFolder("rules", ".claude/rules"),
        TextFolder("skills", ".claude/skills", "/SKILL.md", reserved=("review",)),
        TextFolder("roles", ".claude/agents"),
    ),
    settings={".claude/settings.json": _hooks, ".mcp.json": with_json_server},
    memory=(".claude/agent-memory", ".claude/agent-memory-local"),
    deprecated=((".claude/commands", "rewrite it as a skill, which every provider can use"),),
)

"""Codex."""

import shlex

from teaparty_site.operations.providers.merging import with_hooks, with_toml_server
from teaparty_site.operations.providers.provider import Provider, Shelf


def _hooks(text: str | None, way: str) -> str:
    return with_hooks(text, "codex", "Edit|Write", way and shlex.quote(way))


PROVIDER = Provider(
    name="codex",
    label="codex-specific",
    entry="AGENTS.md",
    owns=("AGENTS.md", "AGENTS.override.md", ".agents", ".codex"),
    shelves=(Shelf("skills", ".agents/skills", "/SKILL.md"),),
    settings={".codex/hooks.json": _hooks, ".codex/config.toml": with_toml_server},
    old_shelves=(Shelf("skills", ".codex/skills", "/SKILL.md"),),
    deprecated=(("AGENTS.override.md", "Codex reads it instead of the generated AGENTS.md"),),
)

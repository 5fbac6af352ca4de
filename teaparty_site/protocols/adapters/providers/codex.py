"""Codex."""

import shlex

from teaparty_site.protocols.adapters.providers.merging import with_hooks, with_toml_server
from teaparty_site.protocols.adapters.providers.provider import Provider, TextFolder


def _hooks(text: str | None, way: str, allow_write: bool | None) -> str:
    return with_hooks(text, "codex", "Edit|Write", way and shlex.quote(way))


PROVIDER = Provider(
    name="codex",
    label="codex-specific",
    entry="AGENTS.md",
    owns=("AGENTS.md", "AGENTS.override.md", ".agents", ".codex"),
    text_folders=(TextFolder("skills", ".agents/skills", "/SKILL.md"),),
    settings={".codex/hooks.json": _hooks, ".codex/config.toml": with_toml_server},
    legacy_folders=(TextFolder("skills", ".codex/skills", "/SKILL.md"),),
    deprecated=(("AGENTS.override.md", "Codex reads it instead of the generated AGENTS.md"),),
)

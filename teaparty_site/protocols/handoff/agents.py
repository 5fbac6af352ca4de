"""The agents that `.claude/agents/` defines. They are no notes, so no view or page has them."""

import os
from pathlib import Path

from teaparty_site.base.decoding import decode
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import closest, fold, folders_above
from teaparty_site.notes.header import raw_header, split_header, with_header
from teaparty_site.workspace.model import Workspace


def agents_for(workspace: Workspace, folder: str) -> dict[str, str]:
    """Each `name` in the nearest agents' folder at or above `folder`, with its file's stem."""
    for above in folders_above(f"{folder}/"):
        if home := agents_folder(workspace, above):
            return _agents_in(home)
    return {}


def agents_folder(workspace: Workspace, folder: str) -> Path | None:
    place = workspace.root / folder
    for prefix, top in workspace.outside.items():
        if f"{fold(folder)}/".startswith(f"{fold(prefix)}/"):
            place = top.joinpath(*folder.split("/")[2:])
    home = place / ".claude" / "agents"
    return (
        home if os.path.isdir(home) and not any(map(os.path.islink, (home, home.parent))) else None
    )


def _agents_in(home: Path) -> dict[str, str]:
    agents: dict[str, str] = {}
    for file in sorted(home.rglob("*.[mM][dD]")):
        if file.is_file() and not file.is_symlink() and (name := _name_in(file)):
            agents.setdefault(name, file.stem)
    return agents


def _name_in(file: Path) -> str:
    try:
        text = decode(file.read_bytes()).text
    except OSError:
        return ""
    if name := split_header(text).header.text("name"):
        return name
    # A description often holds an unquoted `: `, which is no YAML, yet the agent works.
    lines = raw.lines.split("\n") if (raw := raw_header(text)) else []
    line = next((line for line in lines if line.startswith("name:")), "")
    return split_header(with_header(line, "")).header.text("name")


def remedy_for_agent(typed: str, agents: dict[str, str]) -> str:
    for name, stem in agents.items():
        if fold(stem) == fold(typed):
            return f"that is a file's name; the agent in it is called {quoted(name)}"
    if near := closest(typed, agents):
        return f"did you mean {quoted(near)}?"
    known = ", ".join(map(quoted, sorted(agents)[:12]))
    return f"choose from {known}" if known else "define it, with a `name`, in .claude/agents/"

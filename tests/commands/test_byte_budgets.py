"""Codex counts bytes, so Chinese fills a hook's or a tool's output three times as fast."""

import asyncio
import json

import pytest
from support import note

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.mcp_server import MOST_BYTES, server_for
from teaparty_site.protocols.sessions.events import handle

PROTOCOL = "projects/a/.teaparty/protocol.md"
FILES = {PROTOCOL: note("project: {id: a, owner_seats: [k]}", ("茶" * 60 + "\n") * 300)}


def test_a_hook_fits_and_says_how_to_get_the_rest(town):
    root = town(FILES).root
    printed = handle("session_start", {"cwd": str(root / "projects/a")}, "codex", str(root), "k")
    assert 9000 < len(printed.encode()) < 10_000
    assert "prints it all" in json.loads(printed)["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(
    ("tool", "arguments", "way_on"),
    [
        ("read", {"name": PROTOCOL}, "first_line="),
        ("context", {"project": "a"}, "from line"),
        ("grep", {"pattern": "茶", "limit": 500}, "Ask for less"),
        ("session_start", {"project": "a"}, "gives the rest"),
    ],
)
def test_a_tool_fits_and_says_how_to_get_the_rest(town, tool, arguments, way_on):
    server = server_for(ActingSeat(town(FILES).root, "k"), allow_write=True)
    text = asyncio.run(server.call_tool(tool, arguments)).content[0].text
    assert MOST_BYTES // 2 < len(text.encode()) <= MOST_BYTES
    assert way_on in text

"""`teaparty mcp`, through the `mcp` package's own client."""

import asyncio
import json
import os
import subprocess
import sys

from mcp import Client, StdioServerParameters
from support import jsonl, only, shared

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.mcp_server import MOST_BYTES, server_for

COMMAND = ["-c", "from teaparty_site.cli import main; main()", "mcp"]
READING = {"recall", "read", "grep", "graph", "query", "context"}
FILES = {
    "tea.md": shared("# Tea\n\n绿茶 brews cool. See [[pot]].\n\n> [!private]\n> SALARY brews"),
    "pot.md": shared("A clay pot."),
    "projects/amber/.teaparty/protocol.md": shared("RULES"),
    "vault/facts.jsonl": jsonl({"id": "f-1", "text": "Fridays", "visibility": "shared"}),
}


def talk(server, conversation):
    async def whole():
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return ("FAILED " if result.is_error else "") + result.content[0].text

            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            await conversation(call, tools)

    asyncio.run(asyncio.wait_for(whole(), 120))


def over_stdio(workspace, *args):
    args = [*COMMAND, "-w", str(workspace.root), *args]
    return StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))


def test_an_agent_reads_as_its_seat_and_loses_a_note_that_turns_private(town):
    workspace = town(FILES)

    async def conversation(call, tools):
        assert tools.keys() == READING
        assert not any("seat" in tool.input_schema["properties"] for tool in tools.values())
        assert all(tool.annotations.read_only_hint for tool in tools.values())
        assert "tea.md" in await call("recall", query="绿茶")
        assert "6: 绿茶 brews" in await call("read", name="tea")
        assert "Fridays" in await call("read", name="f-1")
        assert await call("grep", pattern="brews") == "tea.md:6:绿茶 brews cool. See [[pot]]."
        assert "tea.md" in await call("graph", question="backlinks", nodes=["pot"])
        assert "RULES" in await call("context", project="Amber")
        assert "SALARY" not in await call("read", name="tea")
        for tool in tools:
            assert "has no argument `seat`" in await call(tool, seat="k")
        assert (await call("remember", text="x")).startswith("FAILED")
        workspace.write({"tea.md": only("k", "绿茶 brews")})
        assert "tea.md" not in await call("recall", query="绿茶")
        hidden = await call("read", name="tea.md")
        (workspace.root / "tea.md").unlink()
        assert hidden.startswith("FAILED") and hidden == await call("read", name="tea.md")

    talk(over_stdio(workspace, "--seat", "home"), conversation)


def test_what_an_agent_remembers_even_in_parallel_is_private_to_its_seat(town):
    workspace = town(FILES)

    async def conversation(call, tools):
        assert tools.keys() == READING | {
            "write_note",
            "session_start",
            "session_end",
            "remember",
            "forget",
        }
        calls = [call("remember", text=f"kettle {n}") for n in range(6)]
        calls += [call("recall", query="kettle") for _ in range(6)]
        calls += [call("remember", link_from="tea", link_to="pot", link_type="needs")]
        assert not [text for text in await asyncio.gather(*calls) if text.startswith("FAILED")]
        assert "kettle 5" in await call("recall", query="kettle")
        assert (await call("remember", text="x", link_to="pot")).startswith("FAILED")

    talk(over_stdio(workspace, "--seat", "home", "--allow-write"), conversation)
    views = [workspace.view(seat) for seat in ("home", "k", "public")]
    assert [(len(v.facts), len(v.relations)) for v in views] == [(7, 1), (1, 0), (0, 0)]


def test_a_mistake_is_a_tool_error_with_a_remedy_and_the_server_goes_on(town):
    workspace = town(FILES)

    async def conversation(call, tools):
        for failed in (
            await call("grep", pattern="("),
            await call("read", name="../../etc/passwd"),
            await call("read", name="tea", first_line=9, last_line=2),
            await call("graph", question="backlinks", nodes=["nothing"]),
            await call("context", project="nothing"),
        ):
            assert failed.startswith("FAILED") and "help:" in failed
        assert "takes two nodes" in await call("graph", question="path", nodes=["tea"])
        assert (await call("recall", query="tea", limit=-1)).startswith("FAILED")
        workspace.write({".teaparty/site.yml": "seats: [k, home\n"})
        assert "site.yml" in await call("read", name="tea")
        workspace.write({".teaparty/site.yml": "owner: k\nseats: [k, home]\n"})
        assert "SALARY" in await call("read", name="tea")

    talk(server_for(ActingSeat(workspace.root, "k")), conversation)


def test_no_result_is_too_long_and_a_cut_note_says_where_to_go_on(town):
    long = "".join(f"line {number} {'茶' * 80}\n" for number in range(1, 601))
    workspace = town({"projects/a/.teaparty/protocol.md": long, "wide.md": "x " * 40_000})

    async def conversation(call, tools):
        first = await call("read", name="projects/a/.teaparty/protocol.md")
        others = [
            await call("read", name="wide"),
            await call("grep", pattern="line", limit=500),
            await call("context", project="a", budget=10**9),
        ]
        assert all(len(text.encode()) <= MOST_BYTES and "[Cut" in text for text in (first, *others))
        *_, last, notice = first.split("\n")
        assert f"first_line={int(last.partition(':')[0]) + 1}" in notice

    talk(server_for(ActingSeat(workspace.root, "k")), conversation)


def test_standard_output_holds_nothing_but_protocol(town):
    workspace = town(FILES | {"broken.md": "---\n: [\n---\n[[gone]]"})
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "recall", "arguments": {"query": "pot"}},
        },
    ]
    command = [sys.executable, *COMMAND, "-w", workspace.root, "--seat", "k"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        for message in messages:
            server.stdin.write(jsonl({"jsonrpc": "2.0", **message}).encode())
            server.stdin.flush()
            if "id" in message:
                reply = json.loads(server.stdout.readline())
                assert reply["id"] == message["id"]
        assert server.communicate(timeout=60)[0] == b""
    assert server.returncode == 0 and "pot.md" in reply["result"]["content"][0]["text"]


def test_without_the_extra_the_command_says_how_to_install_it(town, monkeypatch):
    monkeypatch.delitem(sys.modules, "teaparty_site.memory.mcp_server")
    monkeypatch.setitem(sys.modules, "mcp.server", None)
    result = town(FILES).run("mcp", "--seat", "k")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "pip install 'mcp>=" in result.stderr


def test_an_agent_dates_shares_and_forgets_a_fact_with_its_seats_rights(town):
    workspace = town(FILES | {"ours.md": "---\naccess: {read: [home]}\n---\nTea"})

    async def conversation(call, tools):
        fact = {"text": "kettle", "date": "2020-01-02", "visibility": "shared"}
        assert "may not share" in await call("remember", **fact, source="ours.md")
        name = (await call("remember", **fact)).split()[1]
        assert workspace.view("work_k").facts[name].date == "2020-01-02"
        assert f"Already known as {name}" in await call("remember", text="Kettle.")
        assert "Forgot" in await call("forget", id=name)
        assert name not in await call("recall", query="kettle")
        assert name not in workspace.view("work_k").facts

    talk(over_stdio(workspace, "--seat", "home", "--allow-write"), conversation)

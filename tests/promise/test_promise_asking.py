"""The promise holds for every command and tool that acts as one seat."""

import asyncio
import json
import re

import naive_model as model
import pytest
from mcp import Client
from properties import MARK, differing, for_all, on_disk, readers
from world_strategies import NAMES, NOTES, WORDS, world_pairs, worlds
from worlds import protocol_of, readable_part, with_hidden_part

from teaparty_site.access.views import whole_view
from teaparty_site.cli import teaparty
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.graph import QUESTIONS
from teaparty_site.memory.graph_export import FORMATS
from teaparty_site.memory.mcp_server import server_for

# Run by whoever holds the files, for every seat at once.
FOR_THE_KEEPER = {
    "seat",
    "build",
    "serve",
    "check",
    "verify",
    "deploy",
    "access",
    "init",
    "protocol",
}
# These write, and `test_promise_writing.py` tries them.
WRITERS = {"project", "session", "event", "dispatch", "handoff", "lanes", "team"}
WRITING_TOOLS = {"write_note", "session_start", "session_end"}
RANDOM_ID = re.compile(r"\b[fl]-[0-9a-f]{12}\b")
TODAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


def commands(path):
    """Writing comes last, since a new row's id is random."""
    return [
        ("whoami",),
        ("recall", *WORDS, "--related", "--json"),
        ("recall", '"tea plan" -茶 ambre'),
        ("recall", "tea", "--project", "p"),
        ("recall", "--tag", "plan"),
        ("reindex",),
        # A readable note's line numbers are outside the promise: see `comparable`.
        ("grep", "-N", "."),
        ("grep", "-N", "tea", path),
        ("grep", "--files-without-match", "amber"),
        *(("graph", name, *(path, "plan")[:nodes], "--json") for name, nodes in QUESTIONS.items()),
        ("graph", "neighbours", "f-1", "--depth", "2"),
        *(("graph", "export", "--format", form) for form in FORMATS),
        ("query", "TABLE rating, mood, see, file.inlinks SORT rating DESC", "--json"),
        ("query", "LIST FROM [[]]", "--this", path),
        *(("query", name) for name in ("all.base", "a/all.base", "a/al.base")),
        ("context", "p"),
        ("context", "Q", "--json"),
        ("remember", "--from", path, "--to", "amber"),
        ("remember", "new", "--source", path),
        ("remember", "newer", "--supersedes", "f-1"),
        ("forget", "f-3"),
    ]


def tool_calls(path):
    return [
        ("recall", {"query": " ".join(WORDS), "related": True, "limit": 50}),
        *(("read", {"name": name}) for name in (path, f"{path}#amber", *NAMES, "f-1", "f-3")),
        ("grep", {"pattern": "zq", "limit": 500}),
        *(("graph", {"question": q, "nodes": [path, "tea"][:n]}) for q, n in QUESTIONS.items()),
        ("context", {"project": "p", "budget": 2500}),
        ("context", {"project": "q"}),
        ("query", {"text": "TABLE length(rows), sum(rows.rating) GROUP BY see"}),
        ("query", {"text": "all.base", "this": path}),
        ("remember", {"link_from": path, "link_to": "f-2"}),
        ("remember", {"text": "new", "source": path, "supersedes": "f-2"}),
        ("forget", {"id": "f-3"}),
    ]


def declare_every_note(town, world):
    for project in world.projects:
        path = protocol_of(project)
        declared = (
            f"\n```yaml\ncontext: {json.dumps({'related': NOTES}, ensure_ascii=False)}\n```\n"
        )
        town.write({path: world.files()[path] + declared})


def call_tools(town, seat, calls):
    async def talk():
        async with Client(server_for(ActingSeat(town.root, seat), allow_write=True)) as client:
            results = [await client.call_tool(*call) for call in calls]
            return [(result.is_error, result.content[0].text) for result in results]

    return asyncio.run(talk())


def answers(world, seat, path):
    found = {}
    with on_disk(world) as town:
        declare_every_note(town, world)
        calls = tool_calls(path)
        for call, answer in zip(calls, call_tools(town, seat, calls), strict=True):
            found[f"tool {call}"] = answer
    with on_disk(world) as town:
        declare_every_note(town, world)
        for command in commands(path):
            result = town.run(*command, "--seat", seat)
            found[" ".join(command)] = result.exit_code, f"{result.stdout}\0{result.stderr}"
    return {key: (status, comparable(text)) for key, (status, text) in found.items()}


def comparable(text):
    """Without random ids, the date, and line numbers, which a hidden passage rightly moves."""
    text = re.sub(r'(?m)(^|\.md:|"line": |from line )[0-9]+(?=[:, ;}\]]|$)', r"\1N", text)
    return TODAY.sub("DATE", RANDOM_ID.sub("ID", text))


@for_all(world_pairs(), readers, examples=7)
def hidden_things_change_no_answer(pair, seat):
    world, donor = pair
    bare = readable_part(world, seat)
    # Asked after by name: a hidden note in one world, a readable one in the next.
    hidden = sorted(world.notes.keys() - bare.notes.keys())
    path = (hidden if hidden and len(world.records) % 2 else sorted(world.notes))[0]
    expected = answers(bare, seat, path)
    found = answers(world, seat, path)
    crowded = answers(with_hidden_part(bare, seat, donor), seat, path)
    for other in (found, crowded):
        keys = differing(expected, other)
        assert not keys, f"answers differ: {[(k, expected[k], other[k]) for k in keys]}"


@for_all(worlds(), readers, examples=10)
def a_seat_gets_exactly_what_it_may_read(world, seat):
    bare = readable_part(world, seat)
    passages = {p.mark for note in bare.notes.values() for p in note.passages}
    facts = {record.mark for record in bare.records if not record.ends}
    every = sorted(set(MARK.findall(repr(world))))
    with on_disk(world) as town:
        declare_every_note(town, world)

        def command(*args):
            return set(MARK.findall(town.run(*args, "--seat", seat).stdout))

        def tools(*calls):
            results = call_tools(town, seat, calls)
            return {mark for failed, text in results if not failed for mark in MARK.findall(text)}

        assert command("grep", "zq") == passages | facts, "grep"
        assert tools(("grep", {"pattern": "zq"})) == passages | facts, "grep"
        assert tools(*(("read", {"name": f"/{path}"}) for path in world.notes)) == passages, "read"
        assert tools(*(("recall", {"query": f'"{m}"'}) for m in every)) == passages | facts
        assert facts <= command("recall", "--kind", "fact") <= passages | facts
        graph = json.loads(town.run("graph", "export", "--seat", seat).stdout)
        notes = {node["id"] for node in graph["nodes"] if node["kind"] == "note"}
        assert notes & world.notes.keys() == bare.notes.keys(), "graph"
        is_known = seat in model.note_readers(world, protocol_of("p"))
        for found in (command("context", "p"), tools(("context", {"project": "p"}))):
            assert found - facts == (passages if is_known else set()), "context"


def test_hidden_things_change_no_output_and_no_exit_status():
    hidden_things_change_no_answer.run(shrink=False)


def test_a_seat_gets_exactly_what_it_may_read():
    a_seat_gets_exactly_what_it_may_read.run(shrink=False)


def test_no_command_or_tool_escapes_these_properties(town):
    tried = {command[0] for command in commands("a.md")}
    assert tried | FOR_THE_KEEPER | WRITERS | {"mcp"} == set(teaparty.list_commands(None))
    offered = asyncio.run(server_for(ActingSeat(town({}).root, "k"), allow_write=True).list_tools())
    assert {tool.name for tool in offered} - WRITING_TOOLS == {
        name for name, _ in tool_calls("a.md")
    }


@pytest.mark.parametrize(
    ("by", "saying"),
    [
        (hidden_things_change_no_answer, "answers differ"),
        (a_seat_gets_exactly_what_it_may_read, "grep"),
    ],
)
def test_answering_from_the_whole_workspace_is_caught(monkeypatch, by, saying):
    monkeypatch.setattr(ActingSeat, "view", lambda actor: whole_view(actor.decisions()))
    with pytest.raises(AssertionError, match=saying):
        by.run(shrink=False)

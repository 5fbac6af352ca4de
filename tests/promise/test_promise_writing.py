"""What a command that writes prints, refuses and leaves does not depend on what is hidden.

One case is left out, since no command can help it: a write to the very path of a hidden file
is refused. So a file that is written to here may be shared by its header, but never narrowed.
"""

import asyncio
import re
from contextlib import chdir
from dataclasses import replace
from itertools import count
from unittest.mock import patch

import pytest
from hypothesis import strategies as st
from mcp import Client
from properties import differing, for_all, on_disk
from support import jsonl, note
from test_promise_asking import WRITERS, WRITING_TOOLS, comparable
from world_strategies import SEATS, statements, world_pairs
from worlds import Note, Passage, readable_part, with_hidden_part

from teaparty_site.access.views import whole_view
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.mcp_server import server_for

HOMES = ("a", "projects/p", "seats/k", "seats/work_k")
LANES = "_system/collaboration"
ARTIFACT = {"stage": "s", "author-agent": "writer", "version": 1, "status": "draft"}
REQUEST = {"provider": "codex", "project": "p", "cwd": "projects/p", "goal": "Brew"}
# An approval's digests cover the request's name, which holds the time.
CLOCK = re.compile(r"[0-9]{8}-[0-9]{6}|[0-9]{2}:[0-9]{2}[0-9:.+]*|approved_(?:digest|shown): \S+")


def table(*rows):
    lines = [rows[0], "|".join("-" for _ in rows[0].split("|")), *rows[1:]]
    return "".join(f"| {line} |\n" for line in lines) + "\n"


# In each home: a file's path, its text, and the other keys of its header.
WRITTEN_TO = (
    ("team/STATUS.md", table("Part | State | Step", "P1 | blocked | P1.1"), {}),
    (f"{LANES}/agent-lanes.md", table("lane | purpose | current_session | write_scope | worklog | workspace", "brew | tea | x:1 | a/** | - | -"), {}),
)  # fmt: skip
ONLY_READ = (
    ("team/PARTS.md", table("Step | Needs", "P1.1 | -", "P1.2 | P1.1"), {}),
    (f"{LANES}/lanes/brew/worklog.md", "## Current\n\nSteeping", {}),
    ("workspace/outline.md", "Tea", ARTIFACT),
    ("workspace/story-bank.md", "Tea", ARTIFACT),
)
ELSEWHERE = (
    (".teaparty/dispatch/requests/old.md", "Notes", REQUEST),
    (".teaparty/dispatch/results/was.md", "Report", {"request": "old", "project": "p", "status": "success"}),
    *((f"seats/{seat}/.teaparty/sessions/2020-01-01.md", "## Next\n\n- Pour", {}) for seat in SEATS),
)  # fmt: skip


@st.composite
def with_protocol_files(draw):
    world, donor = draw(world_pairs())
    widened = st.sampled_from(({}, {}, {"visibility": "shared"}))
    any_header = widened | statements()
    files = [(*file, any_header) for file in ELSEWHERE]
    for home in ("projects/p", draw(st.sampled_from(HOMES))):
        for kind, header in ((WRITTEN_TO, widened), (ONLY_READ, any_header)):
            files += [(f"{home}/{path}", text, keys, header) for path, text, keys in kind]
    notes = {
        path: Note(draw(header), keys, (Passage("plain", (), f"zqw{number}x", text),))
        for number, (path, text, keys, header) in enumerate(files)
    }
    return replace(world, notes=world.notes | notes), donor


def commands(path):
    """`ID` is the request that `dispatch new` makes."""
    in_a_home = [
        ("team", "status"),
        ("team", "patrol"),
        ("team", "set", "P1", "--state", "active"),
        ("team", "done", "P1.1", "abcdef1"),
        ("team", "decision", "Oolong"),
        ("lanes", "status"),
        ("lanes", "add", "pour", "--write", "a/b", "--yes"),
        ("lanes", "bind", "brew", "--session", "x:2", "--force", "--yes"),
        ("lanes", "share", "brew", "--title", "T", "--path", path, "--yes"),
        ("handoff", "new", "final", "--agent", "writer", "--upstream", "story-bank"),
        ("handoff", "review", "outline", "Cut"),
        ("handoff", "prompt", "writer", "--read", "outline", "--write", "draft-v1", "--goal", "G", "--constraint", "C"),
    ]  # fmt: skip
    return [
        *((*call, *where) for call in in_a_home for where in ((), ("--project", "p"))),
        *((name, "status", "--project", home) for name in ("team", "lanes") for home in HOMES),
        ("lanes", "init", "--project", "./a/b"),
        ("team", "init", "--project", "./a/b"),
        ("session", "start"),
        ("session", "start", "q"),
        ("session", "start", "p"),
        ("session", "end", "--done", "A", "--decided", "B", "--next", "C"),
        ("event", "session_start"),
        # The earlier request also sorts first by name, in whichever second each is made.
        ("dispatch", "new", "q", "--provider", "claude-code", "--goal", "Boil"),
        ("dispatch", "review", "old"),
        ("dispatch", "new", "p", "--provider", "codex", "--goal", "Boil"),
        ("dispatch", "approve", "ID", "--mode", "implement", "--yes"),
        ("dispatch", "run", "ID", "--mode", "implement", "--dry-run"),
        ("dispatch", "record", "ID"),
        ("dispatch", "review", "ID", "--reject"),
        ("dispatch", "list", "--json"),
        ("project", "new", "r", "--idea", path),
        ("project", "new", "p"),
        ("project", "new", "s"),
        ("project", "map"),
        # Facts of one day are listed by their ids, which are random.
        ("remember", "Tea is hot", "--subject", "amber", "--date", "2020-01-01"),
        ("remember", "tea is hot."),
        ("remember", "Tea is cold", "--supersedes", "f-1", "--date", "2020-01-02"),
        ("remember", "Tea is warm", "--supersedes", "f-2", "--same-audience"),
        ("forget", "f-1"),
        ("forget", "f-3"),
        ("forget", "--from", path, "--to", "amber"),
        ("grep", "-N", "."),  # what all that has left for the seat to read
    ]


def answers(world, seat, path):
    found, request, numbers = {}, "none", count()
    # `grep` lists facts by id, so random ids would list the new ones in a random order.
    rising_ids = patch("secrets.token_hex", lambda size: f"{next(numbers):0{2 * size}x}")
    with on_disk(world) as town, chdir(town.root), rising_ids:
        town.write({".claude/agents/writer.md": "---\nname: writer\n---\n"})
        for command in commands(path):
            args = [request if word == "ID" else word for word in command]
            result = town.run(*args, "--seat", seat)
            text = f"{result.stdout}\0{result.stderr}".replace(str(town.root), "ROOT")
            if command[:3] == ("dispatch", "new", "p") and not result.exit_code:
                request = result.stdout.split()[1]
            found[command] = result.exit_code, comparable(CLOCK.sub("TIME", text))
    return found


def hidden_things_change_no_writer(succeeded):
    @for_all(with_protocol_files(), st.sampled_from(SEATS), examples=6)
    def holds(pair, seat):
        world, donor = pair
        bare = readable_part(world, seat)
        path = min(world.notes.keys() - bare.notes.keys() or world.notes)
        expected = answers(bare, seat, path)
        found = answers(with_hidden_part(world, seat, donor), seat, path)
        keys = differing(expected, found)
        assert not keys, f"answers differ: {[(k, expected[k], found[k]) for k in keys[:2]]}"
        succeeded.update(command[:2] for command, (status, _) in found.items() if not status)

    holds.run(shrink=False)


def test_hidden_things_change_nothing_that_a_writer_prints_refuses_or_leaves():
    succeeded = set()
    hidden_things_change_no_writer(succeeded)
    # Which records a seat may write is left to chance here; the tests below make sure of it.
    assert succeeded >= {
        c[:2] for c in commands("a.md") if c[0] != "forget" and "--supersedes" not in c
    }
    assert {name for name, _ in succeeded} >= WRITERS


def edits(path):
    """Each but an append is made to the version that `read` gives just before it."""
    return [
        {"path": path, "action": "append", "text": "## Brew\n\n- Boil"},
        {"path": path, "action": "append", "text": "- Pour", "section": "Brew"},
        {"path": path, "action": "replace_section", "section": "Brew", "text": "Steep"},
        {"path": path, "action": "replace_section", "section": "Top", "text": "Sip"},
        {"path": path, "action": "set_property", "property": "tags", "value": ["new"]},
        {"path": path, "action": "set_property", "property": "rating", "value": 3},
        {"path": path, "action": "remove_property", "property": "mood"},
    ]


def tool_answers(world, seat, paths):
    found = {}

    async def talk(town):
        async with Client(server_for(ActingSeat(town.root, seat), allow_write=True)) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                text = result.content[0].text
                key = len(found), arguments.get("action", tool)
                found[key] = result.is_error, comparable(CLOCK.sub("TIME", text))
                return text

            await call("session_start")
            for home in HOMES:
                await call("write_note", path=f"{home}/fresh", action="create", text="New")
            for edit in (edit for path in paths for edit in edits(path)):
                version = re.search(r"Version: (\w+)", await call("read", name=edit["path"]))
                await call("write_note", **edit, version=version[1] if version else "none")
            await call("grep", pattern=".", limit=500)
            await call("session_end", done=["A"], decided=["B"], next=["C"], project="p")

    with on_disk(world) as town:
        asyncio.run(talk(town))
    return found


def under_a_heading(world):
    """Each note's passages stand in the section `Top`, so that replacing it meets them all."""
    top = Passage("plain", (), "zqw0x", "\n\n## Top")
    notes = {p: n._replace(passages=(top, *n.passages)) for p, n in world.notes.items()}
    return replace(world, notes=notes)


def test_hidden_things_change_nothing_that_a_writing_tool_answers_or_leaves():
    succeeded = set()

    @for_all(world_pairs(), st.sampled_from(SEATS), examples=6)
    def holds(pair, seat):
        world = under_a_heading(pair[0])
        bare = readable_part(world, seat)
        paths = [*sorted(bare.notes)[-4:], *sorted(world.notes.keys() - bare.notes.keys())[:1]]
        expected, found = tool_answers(bare, seat, paths), tool_answers(world, seat, paths)
        keys = differing(expected, found)
        assert not keys, f"answers differ: {[(k, expected[k], found[k]) for k in keys[:2]]}"
        succeeded.update(name for (_, name), (failed, _) in found.items() if not failed)

    holds.run(shrink=False)
    actions = {"create", *(edit["action"] for edit in edits(""))}
    assert succeeded >= actions | WRITING_TOOLS - {"write_note"}


def test_a_writer_that_looks_at_the_whole_workspace_is_caught(monkeypatch):
    monkeypatch.setattr(ActingSeat, "view", lambda actor: whole_view(actor.decisions()))
    with pytest.raises(AssertionError, match="answers differ"):
        hidden_things_change_no_writer(set())


FACTS = "vault/facts.jsonl"
OURS = {
    "id": "f-1",
    "text": "Tea is hot",
    "subject": "Tea",
    "visibility": "shared",
    "owner": "home",
}
HIDDEN = [
    OURS | {"visibility": "private", "owner": "k"},
    {"id": "f-2", "text": "Tea is cold", "subject": "Tea", "supersedes": "f-1"},
]


@pytest.mark.parametrize(
    ("command", "says"),
    [
        (("remember", "Tea is cold", "--subject", "Tea"), "f-1 Tea is hot"),
        (("remember", "Tea is hot"), "Already known as f-1"),
        (("remember", "Tea is cold", "--supersedes", "f-1"), "Others still see"),
        (("remember", "Tea is cold", "--supersedes", "f-1", "--same-audience"), "home, k, work_k"),
        (("forget", "f-1"), "Forgot f-1"),
        (("forget", "f-2"), "no fact or link"),
    ],
)
def test_hidden_facts_and_sources_change_no_answer_and_are_not_changed(town, command, says):
    ours = OURS | {"source": "plan.md"}
    bare = town({FACTS: jsonl(ours)})
    full = town({FACTS: jsonl(ours, *HIDDEN), "plan.md": note("deny: [work_k]")})
    found, expected = (comparable(w.run(*command, "--seat", "home").output) for w in (full, bare))
    assert found == expected and says in found
    assert {"Tea is hot", "Tea is cold"} <= {fact.text for fact in full.view("k").facts.values()}
    assert not full.view("work_k").facts

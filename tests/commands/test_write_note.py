"""`write_note`, and a memory that is kept through MCP alone."""

import json
import re
import tomllib
from datetime import datetime

import pytest
from support import files_in, jsonl, note, only
from test_mcp import over_stdio, talk

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.mcp_server import server_for
from teaparty_site.memory.read import version_of
from teaparty_site.memory.write_note_tool import NoteWriter
from teaparty_site.protocols.sessions import tools as session_tools

POLICY = """owner: k
seats: [k, work_k, home]
exclude: [team/old/]
folders:
  team: {access: {read: [work_k, home], write: [k, work_k]}}
"""
PLAN = """---
tags: [tea]  # keep
salary: HIDDEN-KEY
---
# Plan

## Steps

Boil %% HIDDEN-INLINE %% water.

> [!private]
> HIDDEN-CALLOUT[^1]

> [!private|work_k]
> For two seats

%%
## HIDDEN-HEADING
%%

[^1]: HIDDEN-FOOTNOTE

## Later

- Pour
"""


def write(workspace, seat, path, action, **arguments):
    actor = ActingSeat(workspace.root, seat)
    if action not in ("create", "append") and "version" not in arguments:
        arguments["version"] = version_of(actor.links(), actor.view().notes[path])
    return NoteWriter(actor).write_note(path, action, **arguments)


def text_for(workspace, seat, path="team/plan.md"):
    return workspace.view(seat).notes[path].source.text


def test_a_replaced_section_keeps_all_that_the_writer_cannot_read(town):
    workspace = town({"team/plan.md": PLAN}, policy=POLICY)
    write(
        workspace,
        "work_k",
        "team/plan.md",
        "replace_section",
        section="steps",
        text="## Steps\nSteep",
    )
    write(workspace, "work_k", "team/plan.md", "append", text="- Sip")
    write(workspace, "work_k", "team/plan.md", "set_property", property="tags", value=["a", "茶"])
    saved = (workspace.root / "team/plan.md").read_text()
    assert sorted(re.findall("HIDDEN-.*", saved.replace(" water.", ""))) == sorted(
        re.findall("HIDDEN-.*", PLAN.replace(" water.", ""))
    )
    assert saved.startswith("---\ntags: [a, 茶]\n# keep\nsalary") and saved.endswith(
        "Pour\n- Sip\n"
    )
    assert text_for(workspace, "work_k").split() == [
        "#",
        "Plan",
        "##",
        "Steps",
        "Steep",
        "##",
        "Later",
        "-",
        "Pour",
        "-",
        "Sip",
    ]
    assert "HIDDEN-CALLOUT" in text_for(workspace, "k")


def test_a_version_goes_stale_by_what_the_seat_reads_and_by_nothing_else(town):
    workspace = town({"team/plan.md": PLAN}, policy=POLICY)
    version = write(workspace, "work_k", "team/plan.md", "append", text="A").split()[-1][:-1]
    file = workspace.root / "team/plan.md"
    file.write_text(file.read_text().replace("HIDDEN-CALLOUT", "More\n> lines"))
    write(workspace, "work_k", "team/plan.md", "append", text="B", version=version)
    with pytest.raises(TeaPartyError, match="has changed"):
        write(workspace, "work_k", "team/plan.md", "append", text="C", version=version)


def test_text_goes_above_a_comment_that_never_closes(town):
    workspace = town({"team/plan.md": "A\n\n%% HIDDEN\n"}, policy=POLICY)
    write(workspace, "work_k", "team/plan.md", "append", text="B %% mine %%")
    assert text_for(workspace, "home").split() == ["A", "B"]


REFUSED = [
    ("team/plan.md", "append", {"text": "See[^1]"}, "safely"),
    ("team/plan.md", "append", {"text": "![[photo.png]]"}, "publish a file"),
    ("team/plan.md", "append", {"text": "[[all.base]]"}, "publish a file"),
    ("team/plan.md", "append", {"text": "[[map.canvas]]"}, "publish a file"),
    *(("team/plan.md", "append", {"text": end}, "open") for end in ("%%", "<!-- a", "```", "<div hidden>")),
    ("team/plan.md", "replace_section", {"section": "Steps", "text": "For two seats"}, "private text"),
    ("team/plan.md", "replace_section", {"section": "HIDDEN-HEADING", "text": "x"}, "no section"),
    ("team/plan.md", "replace_section", {"section": "Steps", "text": "x", "version": ""}, "needs `version`"),
    ("team/plan.md", "set_property", {"property": "salary", "value": 1}, "not given"),
    ("team/plan.md", "set_property", {"property": "absent", "value": 1}, "not given"),
    ("team/plan.md", "set_property", {"property": "Visibility", "value": "public"}, "may not share"),
    ("team/plan.md", "set_property", {"property": "aliases", "value": ["gone"]}, "records"),
    ("team/plan.md", "create", {"text": "x"}, "taken"),
    ("team/mine.md", "append", {"text": "x"}, "no note or fact"),
    ("team/mine.md", "create", {"text": "x"}, "may not write"),
    ("team/gone.md", "create", {"text": "x"}, "records"),
    ("team/a/b.md", "create", {"text": "---\nvisibility: public\n---\n"}, "may not share"),
    ("team/b.md", "create", {"text": "---\nowner: work_k\nvisibility: private\n---\n"}, "owners"),
    ("team/b.md", "create", {"text": "---\naccess: {share: [work_k]}\n---\n"}, "may not share"),
    ("b.md", "create", {"text": "x"}, "may not write"),
    ("team/old/b.md", "create", {"text": "x"}, "leaves out"),
    ("team/b.canvas", "create", {"text": "{}"}, "no Markdown"),
    *((path, "create", {"text": "x"}, "no path") for path in ("../b.md", "team/../../b.md", "/b.md")),
    *(
        (f"team/{path}", "create", {"text": "x"}, "place for policy")
        for path in (".teaparty/protocol.md", "agents.md", "CLAUDE.md", ".claude/rules/a.md")
    ),
]  # fmt: skip


@pytest.mark.parametrize(("path", "action", "arguments", "saying"), REFUSED)
def test_a_refused_write_says_why_and_leaves_every_file(town, path, action, arguments, saying):
    files = {"team/plan.md": PLAN, "team/mine.md": only("k"), "team/photo.png": b"png"}
    files |= {"team/all.base": "views: []", "team/map.canvas": "{}"}
    files["vault/facts.jsonl"] = jsonl({"text": "HIDDEN-FACT", "source": "[[gone]]"})
    workspace = town(files, policy=POLICY)
    before = files_in(workspace.root), sorted(workspace.root.rglob("*"))
    with pytest.raises(TeaPartyError, match=saying):
        write(workspace, "work_k", path, action, **arguments)
    assert (files_in(workspace.root), sorted(workspace.root.rglob("*"))) == before


def test_a_seat_that_may_share_widens_a_note_and_embeds_a_file(town):
    workspace = town({"team/plan.md": PLAN, "team/photo.png": b"png"}, policy=POLICY)
    write(workspace, "k", "team/plan.md", "append", text="![[photo.png]]")
    said = write(
        workspace, "k", "team/plan.md", "set_property", property="visibility", value="public"
    )
    assert "public" in said and "HIDDEN" not in text_for(workspace, "public")
    assert "public" in workspace.views().attachment_readers("team/photo.png")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_file_keeps_its_encoding_and_line_ends(town, encoding):
    text = note("status: 草稿", "# 绿茶\n\n今天的会议决定先做导出功能，下周再讨论。").replace(
        "\n", "\r\n"
    )
    workspace = town({"a.md": text.encode(encoding)})
    write(workspace, "k", "a.md", "append", text="乌龙")
    write(workspace, "k", "a.md", "set_property", property="status", value="完成")
    expected = text.replace("草稿", "完成") + "\r\n乌龙\r\n"
    assert (workspace.root / "a.md").read_bytes() == expected.encode(encoding)


def test_mixed_line_ends_stay_as_they_were(town):
    workspace = town({"a.md": "A\r\nB\n\nC\r\n"})
    write(workspace, "k", "a.md", "append", text="D")
    assert (workspace.root / "a.md").read_bytes() == b"A\r\nB\n\nC\r\n\r\nD\r\n"


def test_sync_registers_a_server_that_writes_until_it_is_told_otherwise(town):
    workspace = town({"a.md": "A"})

    def registered(*options):
        assert not workspace.run("protocol", "sync", "--seat", "k", *options).exit_code
        claude = json.loads((workspace.root / ".mcp.json").read_text())["mcpServers"]
        codex = tomllib.loads((workspace.root / ".codex/config.toml").read_text())["mcp_servers"]
        assert claude["teaparty"]["args"] == codex["teaparty"]["args"]
        return claude["teaparty"]["args"]

    assert registered() == ["mcp"]
    assert registered("--allow-write") == registered() == ["mcp", "--allow-write"]
    assert registered("--read-only") == ["mcp"]


def test_three_days_through_the_client_alone(town, monkeypatch):
    workspace = town({})
    assert not workspace.run("project", "new", "amber", "--seat", "k").exit_code
    path = "projects/amber/export.md"

    def live(day, session_variable, conversation):
        class Clock(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime(2026, 3, day, 17, tzinfo=tz)

        with monkeypatch.context() as patch:
            patch.setattr(session_tools, "datetime", Clock)
            patch.setenv(session_variable, f"day-{day}")
            talk(server_for(ActingSeat(workspace.root, "k"), allow_write=True), conversation)

    async def monday(call, tools):
        assert "No earlier session" in await call("session_start", project="amber")
        assert "Nothing matches" in await call("recall", query="semicolons")
        text = "# Export\n\n## Format\n\nFields are parted by semicolons."
        assert "Wrote" in await call("write_note", path=path, action="create", text=text)
        assert "Added" in await call("remember", text="The launch is on Friday", subject="launch")
        left = await call("session_end", done=["Drafted"], decided=["Use CSV"], next=["Try Excel"])
        assert "2026-03-02.md" in left and "decisions.md" in left

    async def tuesday(call, tools):
        briefing = await call("session_start")
        assert "Project: amber" in briefing and "Next: Try Excel" in briefing
        assert "teaparty session" not in briefing.rpartition("\n\n")[2]
        assert path in await call("recall", query="semicolons")
        version = re.search(r"Version: (\w+)", await call("read", name=path))[1]
        edit = {"path": path, "action": "replace_section", "section": "Format", "version": version}
        assert "Wrote" in await call("write_note", **edit, text="Fields are parted by commas.")
        assert "has changed" in await call("write_note", **edit, text="Tabs")
        old = re.search(r"f-\w+", await call("recall", query="launch", kind="fact"))[0]
        assert "Added" in await call("remember", text="The launch is on Monday", supersedes=old)
        assert "2026-03-03.md" in await call("session_end", decided="Use commas", next="Ship it")

    async def wednesday(call, tools):
        assert "Next: Ship it" in await call("session_start")
        assert "Monday" in (await call("recall", query="launch", kind="fact")).split("\n")[0]
        assert "Nothing matches" in await call("grep", pattern="semicolons")
        assert "parted by commas" in await call("read", name="export")
        decisions = await call("read", name="projects/amber/.teaparty/memory/decisions.md")
        assert "Use CSV" in decisions and "Use commas" in decisions

    live(2, "CLAUDE_CODE_SESSION_ID", monday)
    live(3, "CODEX_THREAD_ID", tuesday)
    talk(over_stdio(workspace, "--seat", "k", "--allow-write"), wednesday)

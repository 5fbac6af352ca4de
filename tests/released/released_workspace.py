"""The workspace that a release writes with its own commands, and how it is stored."""

import io
import json
import re
import shlex
import tarfile
from contextlib import chdir

from click.testing import CliRunner

from teaparty_site.cli import teaparty

REPORT = "## Summary\nOolong.\n## Changed files\nNone.\n## Implementation plan\nSteep.\n## Risks\nBitterness.\n"

# What a person types into an editor.
TYPED = {
    ".teaparty/site.yml": """\
name: Old Town
owner: k
seats: {k: {title: K}, guest: {gate: password}, public: {url: "https://example.com/"}}
folders: {.teaparty/protocol: {visibility: shared}, garden: {visibility: public}}
deny: [{path: "**/health/**", seats: [guest]}]
properties: [origin]
protocol_pages: true
""",
    "garden/Green Tea.md": """\
---
aliases: [Sencha]
tags: [tea/green]
date: 2026-01-02
origin: Uji
---
# Green tea

## Brewing & storing

Steep it briefly, unlike [[乌龙茶#冲泡]]. ^steep

## Brewing & storing

### What's `80 °C`, *really*?

![[cup.png]] Cooler water.[^why]

> [!private]
> The supplier owes us money.

[^why]: It keeps the leaf sweet.
""",
    "garden/乌龙茶.md": "## 冲泡\n\n用沸水。见 [[Sencha#^steep]]。 #茶\n\n- 第一泡 ^first\n",
    "garden/C++ & tea (2).md": "An old slip: [[Nowhere]].\n",
    "garden/alone.md": "Nothing links here.\n",
    "garden/health/sleep.md": "No tea after four.\n",
    "garden/cup.png": "a picture",
    ".claude/agents/writer.md": "---\nname: writer\ndescription: Writes drafts\n---\nWrite.\n",
}

WRITING = """
project new amber --read guest
remember "Oolong is brewed at 90 degrees" --subject Oolong --tag tea --date 2026-01-03 --visibility shared
remember "乌龙茶要用沸水" --subject 乌龙茶 --source garden/乌龙茶.md
remember --from "garden/Green Tea.md" --to garden/乌龙茶.md --type contrasts
session end amber --done "Drew the card" --decided "Cards are square" --next "Try a long quote"
handoff new topic-brief --agent writer --project amber
handoff new outline --agent writer --upstream topic-brief --project amber
handoff review outline "Move the bell" --from writer --project amber
lanes init --lanes riddles,print --project amber --yes
lanes bind riddles --session claude-code:7d1c --project amber --yes
lanes share riddles --title "Too hard" --path workspace/outline.md --audience print --project amber --yes
team init --language zh --part 灯谜 --part 灯架 --project amber
team set P1 --state active --step P1.1 --project amber
team set P2 --state blocked --note "No bamboo" --project amber
team request "Add the market days" --owner P1 --project amber
team issue "The moon is late" --to P2 --from P1 --project amber
team decision "Weeks start on Monday" --from P1 --project amber
protocol sync
"""


def run(root, line, *more, statuses=(0,), input=None):
    """What a command prints when it is typed in the folder `root`, by the seat `k`."""
    with chdir(root):
        arguments = [*shlex.split(line), *map(str, more)]
        options = {"env": {"TEAPARTY_SEAT": "k"}, "input": input, "catch_exceptions": False}
        result = CliRunner().invoke(teaparty, arguments, **options)
    assert result.exit_code in statuses, f"teaparty {line}: {result.output}"
    return result.stdout


def ask(root, line, *more, **options):
    return json.loads(run(root, line, *more, "--json", **options))


def write_files(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, "utf-8", newline="")


def write_workspace(root):
    root.mkdir()
    run(root, "init --seat k")
    write_files(root, TYPED)
    for line in WRITING.strip().splitlines():
        run(root, line)
    old = ask(root, "remember 'The shop opens at nine' --subject Shop")["id"]
    run(root, "remember 'The shop opens at ten' --subject Shop --supersedes", old)
    hook = {
        "session_id": "7d1c",
        "cwd": str(root / "projects/amber"),
        "last_assistant_message": "Half poured",
    }
    run(root, "event session_stop --provider claude-code", input=json.dumps(hook))
    shared = root / "projects/amber/_system/collaboration/shared.md"
    shared.write_text(with_a_row_in_each_empty_table(shared.read_text("utf-8")), "utf-8")
    # One request is left at each stage, and its goal says which.
    for steps, goal in enumerate(("Asked", "Approved", "Recorded", "Accepted")):
        name = ask(root, "dispatch new amber --provider codex --goal", goal)["id"]
        stages = ("approve {} --mode plan --yes", "record {}", "review {} --accept")
        for stage in stages[:steps]:
            run(root, f"dispatch {stage.format(name)}", input=REPORT)
    run(root, "check --write-baseline")


def with_a_row_in_each_empty_table(text):
    """The lanes' requests and agreements are typed by hand."""
    rule = re.compile(r"^\|[-| ]+\|$(?!\n\|)", re.MULTILINE)
    return rule.sub(lambda found: f"{found[0]}\n{re.sub('-+', 'open', found[0])}", text)


def files_of(root):
    files = (path for path in sorted(root.rglob("*")) if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def pack(root, archive):
    """With no owner and no time, which would tell of the machine."""
    with tarfile.open(archive, "w:xz") as tar:
        for path, data in files_of(root).items():
            assert str(root.parent).encode() not in data, f"{path} holds an absolute path"
            member = tarfile.TarInfo(path)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))


def unpack(archive, root):
    with tarfile.open(archive) as tar:
        write_files(root, {m.name: tar.extractfile(m).read().decode() for m in tar})
    return root

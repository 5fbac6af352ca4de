"""What users can depend on, as sets of lines: the same code lists a release's and today's."""

import asyncio
import dataclasses
import inspect
import json
import os
import re
import subprocess
import sys

import click
from mcp import Client, StdioServerParameters
from released_workspace import REPORT, ask, run, write_files

import teaparty_site
from teaparty_site.cli import teaparty

# These only read, and their answers are recorded whole. Each says what the workspace holds.
READING = """
access list
dispatch list
lanes status --project amber
team status --project amber
graph export
graph export --seat guest
graph export --seat public
grep .+ vault garden seats projects/amber/.teaparty/memory
"""

# Every command that has `--json`, in an order that works. `ID` is the request last made.
WITH_JSON = """
build --no-index -o ../site
check --no-baseline
verify --seat public
deploy --dry-run
reindex
recall oolong --related
recall shop
recall oolonk
grep -C1 Steep
grep -c Steep
grep -l Steep
graph backlinks Sencha
graph communities
graph export
graph hubs
graph neighbours Sencha
graph orphans
graph path Sencha 乌龙茶
context amber
context amber --budget 600
whoami
access list
access list --seat guest
access show "garden/Green Tea.md"
access show garden/health/sleep.md
access show garden/cup.png
access show garden
access show vault/links.jsonl:1
access share diary.md --to guest
access share diary.md --to guest --yes
remember "Tea is a leaf" --subject Tea --tag tea --source garden/alone.md
remember --from Sencha --to Tea
access diff
project new birch
project map amber
protocol inventory
protocol migrate
protocol sync --dry-run
protocol sync
session start amber
session end amber --done A --decided B --next C
dispatch new amber --provider codex --goal Boil
dispatch approve ID --mode plan --yes
dispatch run ID --mode plan --dry-run
team decision Meanwhile --project amber
dispatch record ID
dispatch review ID
dispatch review ID --accept --anyway
dispatch list
handoff new draft-v1 --agent writer --upstream outline --project amber
handoff prompt writer --read outline --write draft-v1 --goal G --constraint C --project amber
handoff review outline Cut --project amber
protocol audit
lanes init --lanes one --project birch --yes
lanes add review --purpose Try --write "reviews/**" --project amber --yes
lanes bind review --session claude-code:9e --project amber --yes
lanes share review --title T --path workspace/draft-v1.md --project amber --yes
lanes status --project amber
lanes release review --project amber --yes
team init --part One --project birch
team status --project amber
team patrol --all --project amber
team set P1 --state active --project amber
team request More --owner P1 --project amber
team issue Late --to P1 --project amber
team done P1.1 9c41e7b --project amber
team status --project amber
team lint "DONE P1.1 9c41e7b"
team lint Hello
init ../another
"""

TOOL_CALLS = (
    ("recall", {"query": "steep oolong shop", "related": True, "limit": 50}),
    ("read", {"name": "Sencha", "section": "^steep"}),
    ("grep", {"pattern": "Steep it"}),
    *(("graph", {"question": name}) for name in ("hubs", "orphans", "communities")),
    *(("graph", {"question": name, "nodes": ["Sencha"]}) for name in ("neighbours", "backlinks")),
    ("graph", {"question": "path", "nodes": ["Sencha", "乌龙茶"]}),
    ("context", {"project": "amber"}),
    ("remember", {"text": "Tea is a leaf"}),
)


def commands(group=teaparty, words=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def flags(root):
    for name, command in [("teaparty", teaparty), *commands()]:
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        yield name
        for parameter in command.get_params(click.Context(command, **teaparty.context_settings)):
            if parameter in arguments:
                spellings, traits = [f"argument {arguments.index(parameter) + 1}"], []
            else:
                spellings = [*parameter.opts, *parameter.secondary_opts]
                traits = ["flag" if parameter.is_flag else "value"]
            traits += ["optional"] * (not parameter.required)
            traits += ["repeatable"] * (parameter.multiple or parameter.nargs == -1)
            traits += [f"={choice}" for choice in getattr(parameter.type, "choices", ())]
            yield from (f"{name} {s}: {trait}" for s in spellings for trait in traits or ["value"])


def fields(value, path):
    """The path of each field in some JSON, and its type unless it is null."""
    yield path
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from fields(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from fields(inner, f"{path}[]")
    elif value is not None:
        yield f"{path}: {type(value).__name__.replace('float', 'int').replace('int', 'number')}"


def json_fields(root):
    git = [
        "git",
        "-c",
        "user.name=K",
        "-c",
        "user.email=k@example.com",
        "-c",
        "commit.gpgsign=false",
    ]
    write_files(
        root, {"diary.md": "[[Sencha]] ![[cup.png]] [[Gone]]", ".claude/rules/own.md": "Be brief."}
    )
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *step], cwd=root, check=True, capture_output=True)
    names, request = [name for name, _ in commands()], ""
    for line in WITH_JSON.strip().splitlines():
        name = next(name for name in names if f"{line} ".startswith(f"{name} "))
        answer = ask(root, line.replace("ID", request), statuses=(0, 1), input=REPORT)
        request = answer["id"] if name == "dispatch new" else request
        yield from fields(answer, f"{name} $")


def tools(root):
    arguments = ["-m", "teaparty_site", "mcp", "--seat", "k", "--allow-write"]
    server = StdioServerParameters(
        command=sys.executable, args=arguments, env=dict(os.environ), cwd=root
    )

    async def talk():
        async with Client(server) as client:
            offered = (await client.list_tools()).tools
            return offered, [await client.call_tool(*call) for call in TOOL_CALLS]

    offered, results = asyncio.run(talk())
    for tool in offered:
        for name, schema in tool.input_schema["properties"].items():
            traits = ["optional"] * (name not in tool.input_schema.get("required", ()))
            for choice in schema.get("anyOf", [schema]):
                traits += [choice["type"], *(f"={value}" for value in choice.get("enum", ()))]
            yield from (f"{tool.name}({name}): {trait}" for trait in traits)
    for (name, given), result in zip(TOOL_CALLS, results, strict=True):
        text, call = result.content[0].text, f"{name} {given.get('question', '')}".strip()
        assert not result.is_error, text
        if name in ("read", "grep"):
            yield from (f"{call} gives {line}" for line in text.splitlines())
        for line in text.splitlines() if name in ("recall", "graph") else ():
            yield from fields(json.loads(line), f"{call} $") if line.startswith("{") else ()


def public_api(root):
    def signature(name, function):
        for place, p in enumerate(inspect.signature(function).parameters.values(), 1):
            yield f"{name}: parameter {place} is {p.name}, {p.kind.description}"
            if p.default is not p.empty:
                yield f"{name}: {p.name} defaults to {p.default!r}"

    for name in teaparty_site.__all__:
        value = getattr(teaparty_site, name)
        if inspect.isclass(value):
            yield from (f"{name}: is a {base.__name__}" for base in value.__mro__)
        else:
            yield from signature(name, value)
    recall = teaparty_site.open_recall(root, "k")
    yield from signature("open_recall().search", recall.search)
    for hit in recall.search("oolong"):
        for name, value in dataclasses.asdict(hit).items():
            yield f"open_recall().search()[].{name}: {type(value).__name__}"


def addresses(root):
    """Every file but the theme's and the search's, and every id in a page's own content."""
    run(root, "build --no-index -o ../site")
    for file in (site := root.parent / "site").glob("*/**/*"):
        path = file.relative_to(site).as_posix()
        if file.is_file() and not re.search("/-/(assets|search)/", path):
            yield (url := path.removesuffix("index.html"))
            page = file.read_text("utf-8") if path.endswith(".html") else ""
            article = page.partition("<article")[2].partition(">")[2].rpartition("</article>")[0]
            yield from (f"{url}#{name}" for name in re.findall(r'<[^<>]* id="([^"]*)"', article))


def answers(root):
    return {line: ask(root, line) for line in READING.strip().splitlines()}


# Each is given a fresh copy of the release's workspace.
PARTS = {part.__name__: part for part in (flags, json_fields, tools, public_api, addresses)}

"""`teaparty graph`."""

from collections.abc import Callable
from typing import Any

import click

from teaparty_site.base.disk import typed_path
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.cli.options import (
    acting_as,
    json_option,
    print_json,
    say,
    seat_option,
    workspace_option,
)

Row = dict[str, Any]
_ENDINGS = {".graphml": "graphml", ".gexf": "gexf", ".mmd": "mermaid", ".mermaid": "mermaid"}


class _Questions(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return super().get_command(ctx, "neighbours" if cmd_name == "neighbors" else cmd_name)


@click.group(cls=_Questions)
@workspace_option
@seat_option
@click.pass_context
def graph(ctx: click.Context, workspace: str | None, seat: str | None) -> None:
    """Ask about a seat's knowledge graph, or export it.

    A node is a note's path, name or alias, a #tag, or a fact's id or subject.
    """
    given = {name: value for name, value in (("workspace", workspace), ("seat", seat)) if value}
    ctx.default_map = dict.fromkeys(("neighbors", *graph.commands), given)


def _shared(command: Callable[..., None]) -> Callable[..., None]:
    return workspace_option(seat_option(json_option(command)))


def _limit(default: int | None = None) -> Callable[[Callable[..., None]], Callable[..., None]]:
    words = f"How many to show. Default: {default or 'all'}."
    return click.option("-n", "--limit", type=click.IntRange(min=1), default=default, help=words)


@graph.command()
@click.argument("node")
@click.option("-d", "--depth", type=click.IntRange(min=1), default=1, help="How many steps to go.")
@_limit()
@_shared
def neighbours(node: str, **options: Any) -> None:
    """List what is joined to NODE, in either direction. Also spelt `neighbors`."""

    def line(row: Row) -> str:
        via = f"  (via {row['via']})" if row["distance"] > 1 else ""
        return f"{_arrows(row)}  {_named(row)}{via}"

    _answer("neighbours", [node], line, "Nothing is joined to it.", **options)


@graph.command()
@click.argument("node")
@_limit()
@_shared
def backlinks(node: str, **options: Any) -> None:
    """List what points to NODE, with the line that does."""

    def line(row: Row) -> str:
        if row["line"]:
            return f"{row['id']}:{row['line']}:{row['text']}"
        return f"{_named(row)}  ({', '.join(edge['kind'] for edge in row['edges'])})"

    _answer("backlinks", [node], line, "Nothing points to it.", **options)


@graph.command()
@click.argument("start")
@click.argument("end")
@_shared
def path(start: str, end: str, **options: Any) -> None:
    """Show a shortest way from START to END, along edges in either direction. Exit 1 if none."""

    def line(row: Row) -> str:
        return f"  {_arrows(row)}  {_named(row)}" if row["distance"] else _named(row)

    if not _answer("path", [start, end], line, "No path joins the two.", **options):
        raise SystemExit(1)


@graph.command()
@_limit(10)
@_shared
def hubs(**options: Any) -> None:
    """List the notes that most others link to."""

    def line(row: Row) -> str:
        return f"{row['backlinks']:>4}  {_named(row)}"

    _answer("hubs", [], line, "No note is linked from two others.", **options)


@graph.command()
@_limit()
@_shared
def orphans(**options: Any) -> None:
    """List the notes with no link in or out."""
    _answer("orphans", [], lambda row: row["id"], "There are no orphans.", **options)


@graph.command()
@_limit()
@_shared
def communities(**options: Any) -> None:
    """List the groups of closely joined nodes, largest first."""

    def lines(row: Row) -> str:
        members = "".join(f"  {_named(node)}\n" for node in row["nodes"])
        return f"{row['size']} nodes around {row['nodes'][0]['title']}\n{members}"

    _answer("communities", [], lines, "The graph has no edges.", **options)


@graph.command()
@click.option(
    "-f",
    "--format",
    "form",
    type=click.Choice(["json", "graphml", "gexf", "mermaid"], case_sensitive=False),
    help="Default: what the output file's ending says, else json.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    metavar="FILE",
    help="Write here, not to standard output.",
)
@click.option("--force", is_flag=True, help="Replace the file if there is one.")
@_shared
def export(
    form: str | None,
    output: str,
    force: bool,
    workspace: str | None,
    seat: str | None,
    as_json: bool,
) -> None:
    """Write the seat's whole graph for another tool."""
    from teaparty_site.base.disk import write_atomically
    from teaparty_site.graph.knowledge import Knowledge
    from teaparty_site.memory.graph_export import FORMATS

    if as_json and form not in (None, "json"):
        raise click.UsageError(f"--json and --format {form} disagree; give one of them")
    file = typed_path(output)
    if output != "-" and file.is_file() and not force:
        raise TeaPartyError(f"{output} exists\n  help: give --force to replace it, or another name")
    form = "json" if as_json else form or _ENDINGS.get(file.suffix.lower(), "json")
    actor = acting_as(workspace, seat)
    data = FORMATS[form](Knowledge(actor.parsed_links())).encode(errors="replace")
    if output == "-":
        click.echo(data, nl=False)
    elif file.exists() and not file.is_file():  # a pipe or a device must not be replaced
        file.write_bytes(data)
    else:
        write_atomically(file.resolve(), data, 0o644 if actor.view().is_public else 0o600)


def _answer(
    question: str,
    nodes: list[str],
    line: Callable[[Row], str],
    nothing: str,
    *,
    workspace: str | None,
    seat: str | None,
    as_json: bool,
    **bounds: Any,
) -> bool:
    from teaparty_site.memory.graph import ask

    rows = ask(acting_as(workspace, seat).parsed_links(), question, *nodes, **bounds)
    if as_json:
        print_json(rows)
    elif rows:
        say("\n".join(map(line, rows)).rstrip("\n"))
    else:
        click.echo(nothing, err=True)
    return bool(rows)


def _named(row: Row) -> str:
    said = row["kind"] in ("tag", "subject") or row["id"].endswith(f"{row['title']}.md")
    return str(row["id"]) if said else f"{row['id']}  {row['title']}"


def _arrows(row: Row) -> str:
    return " ".join(
        f"-{edge['kind']}->" if edge["target"] == row["id"] else f"<-{edge['kind']}-"
        for edge in row["edges"]
    )

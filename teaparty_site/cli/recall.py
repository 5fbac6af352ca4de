"""`teaparty recall` and `teaparty reindex`."""

import re
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from teaparty_site.base.terminal import printable
from teaparty_site.cli.options import (
    acting_as,
    json_option,
    print_json,
    say,
    seat_options,
    workspace_option,
)

if TYPE_CHECKING:
    from teaparty_site.recall.hits import Hit

_ATTACHED = re.compile(r"-n[0-9]+|-w[./~].*")


class _QueryCommand(click.Command):
    """Takes `-word` as part of the query, where click would read `-w ord`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        is_flag = {name: option.is_flag for option in known for name in option.opts}
        options: list[str] = []
        words: list[str] = []
        rest = iter(args)
        for arg in rest:
            name = arg.partition("=")[0] if arg.startswith("--") else arg
            if arg == "--":
                words += rest
            elif arg in is_flag and not is_flag[arg]:
                if (value := next(rest, None)) is None:
                    raise click.BadOptionUsage(arg, f"Option '{arg}' requires an argument.", ctx)
                options += (arg, value)
            elif (
                name in is_flag
                or _ATTACHED.fullmatch(arg)
                or _is_mistyped_option(name, list(is_flag))
            ):
                options.append(arg)
            else:
                words.append(arg)
        return super().parse_args(ctx, [*options, "--", *words] if args else [])


def _is_mistyped_option(arg: str, options: list[str]) -> bool:
    """Whether a word is a mistyped option. Searching for it could search as the wrong seat."""
    from teaparty_site.base.names import edit_distance

    is_long = arg.startswith("--") and len(arg) < 20
    return is_long and any(edit_distance(arg, name) <= 1 for name in options if len(name) > 2)


@click.command(cls=_QueryCommand)
@click.argument("query", nargs=-1)
@click.option(
    "-n", "--limit", type=click.IntRange(min=1), default=10, help="How many hits. Default: 10."
)
@click.option("--related", is_flag=True, help="Also show what is linked with the hits.")
@click.option("--tag", multiple=True, metavar="TAG", help="Only with this tag. Repeatable.")
@click.option("--project", metavar="ID", help="Only this project's notes and facts.")
@click.option("--kind", metavar="note|fact", help="Only notes, or only facts.")
@click.option("--since", metavar="DATE", help="Only from this year, month or day on.")
@click.option("--until", metavar="DATE", help="Only up to the end of this year, month or day.")
@click.option("--as-of", metavar="DATE", help="As things stood at the end of this day.")
@seat_options
def recall(
    query: tuple[str, ...],
    workspace: str | None,
    seat: str | None,
    limit: int,
    related: bool,
    as_json: bool,
    **filters: Any,
) -> None:
    """Search the notes and facts that a seat may read, in Chinese or English.

    QUERY is a question or keywords. It may hold "a phrase", -word, and filters such as tag:tea.
    """
    from teaparty_site.build.indexes import index_of
    from teaparty_site.memory import recall as operation

    if not query and not any(filters.values()):
        raise click.UsageError("Give a QUERY or a filter.")
    actor = acting_as(workspace, seat)
    if sys.stderr.isatty() and not index_of(actor.root, actor.seat).folder.exists():
        click.echo(f"Indexing what {actor.seat} reads. Later queries will be quick.", err=True)
    results = operation.recall(actor, " ".join(query), limit, related=related, **filters)
    if as_json:
        print_json([asdict(hit) for hit in results.hits])
    else:
        for hit in results.hits:
            _show(hit)
        if not results.hits:
            click.echo("Nothing matches.", err=True)
    if results.notice:
        say(results.notice, err=True)
    if results.suggestion:
        say(f"Did you mean: {results.suggestion}", err=True)


def _show(hit: "Hit") -> None:
    title = f"{hit.title} › {hit.heading}" if hit.heading not in ("", hit.title) else hit.title
    place = f"fact {hit.id}  {hit.path}" if hit.kind == "fact" else f"{hit.path}:{hit.line}"
    details = (place, hit.date, f"via {hit.via}" if hit.via else f"{hit.score:.2f}")
    click.secho(printable(title), bold=True, nl=False)
    click.secho(printable("  " + "  ".join(filter(None, details))), dim=True)
    if hit.superseded_by:
        click.secho(printable(f"  superseded by {', '.join(hit.superseded_by)}"), fg="yellow")
    line, shown = "", 0
    for start, end in hit.highlights:
        line += hit.snippet[shown:start] + click.style(hit.snippet[start:end], "green", bold=True)
        shown = end
    click.echo(f"  {line}{hit.snippet[shown:]}\n")


@click.command()
@workspace_option
@click.option(
    "--seat", "seats", multiple=True, metavar="SEAT", help="Only this seat. Default: every seat."
)
@json_option
def reindex(workspace: str | None, seats: tuple[str, ...], as_json: bool) -> None:
    """Rebuild the recall indexes from nothing. A query keeps its own up to date.

    For recall by meaning, it also embeds each sentence that has no vector yet.
    """
    from teaparty_site.build.indexes import embed_all, index_of
    from teaparty_site.cli.progress import shown_progress
    from teaparty_site.memory import recall as operation
    from teaparty_site.workspace.locate import find_root

    root = find_root(workspace)
    views = operation.reindex(root, seats)
    with shown_progress() as progress:
        notice = embed_all({seat: index_of(root, seat) for seat in views}, progress)
    if notice:
        say(notice, err=True)
    counts = [(seat, len(view.notes), len(view.facts)) for seat, view in views.items()]
    if as_json:
        print_json([{"seat": s, "notes": notes, "facts": facts} for s, notes, facts in counts])
        return
    for seat, notes, facts in counts:
        click.echo(f"{seat}: {notes} note{'s' * (notes != 1)}, {facts} fact{'s' * (facts != 1)}")

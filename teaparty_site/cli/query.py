"""`teaparty query`."""

import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from teaparty_site.cli.options import acting_as, date_option, print_json, say, seat_options

if TYPE_CHECKING:
    from teaparty_site.memory.query import Table

_WIDEST_PADDING = 50


@click.command()
@click.argument("text", metavar="TEXT|FILE.base")
@click.option("--view", default="", metavar="NAME", help="A base's view. Default: its first.")
@click.option("--this", default="", metavar="NOTE", help="The note that `this` stands for.")
@date_option
@seat_options
def query(
    text: str,
    view: str,
    this: str,
    today: str,
    workspace: str | None,
    seat: str | None,
    as_json: bool,
) -> None:
    """Run a Dataview query or a base on what a seat may read, as its site does."""
    from teaparty_site.memory import query as queries

    actor = acting_as(workspace, seat).without_records()
    actor.today = today
    table = queries.query(actor.parsed_links(), text, view, this)
    if as_json:
        summaries = {"summaries": table.summaries} if table.summaries else {}
        print_json(queries.json_value({"columns": table.columns, "rows": table.rows} | summaries))
    elif table.rows:
        say("\n".join(_lines(table)))
    else:
        click.echo("No results.", err=True)


def _lines(table: "Table") -> Iterator[str]:
    from teaparty_site.query.values import text_of

    rows = [[" ".join(text_of(c).split()) for c in row] for row in (table.columns, *table.rows)]
    columns = zip(*rows, strict=True)
    widths = [min(max(map(_width, column)), _WIDEST_PADDING) for column in columns]
    for row in rows:
        padded = (
            cell + " " * (room - _width(cell)) for cell, room in zip(row, widths, strict=True)
        )
        yield "  ".join(padded).rstrip()
    for summary in table.summaries:
        group = f" ({text_of(summary['group'])})" if "group" in summary else ""
        yield f"{summary['name']} of {summary['column']}{group}: {text_of(summary['value'])}"


def _width(text: str) -> int:
    """In a terminal, where a Chinese character takes two places."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)

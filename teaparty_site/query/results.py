"""What a query comes to, before it is drawn on a page or printed."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from teaparty_site.query.values import Value


class Row(NamedTuple):
    cells: Sequence[Value]  # one for each column
    file: str = ""  # the file that it comes from; links in its texts are resolved from there
    image: Value = None  # a card's cover
    children: Sequence["Row"] = ()  # the items under a task


class Group(NamedTuple):
    rows: Sequence[Row]
    label: Value = None
    summaries: Mapping[int, tuple[str, Value]] = {}  # by column: the summary's name and its value


class Result(NamedTuple):
    """The cells of a row are, by `kind`:

    - `tasks`: the box's symbol (" ", "x", …; None for a plain item), and the text as Markdown;
    - `calendar`: a date and a link;
    - `value`: the one value of an inline query, in the only row.
    """

    kind: Literal["table", "cards", "list", "tasks", "calendar", "value"]
    columns: Sequence[str]
    groups: Sequence[Group]  # just one, unless `grouped_by` is set
    name: str = ""  # of a base's view
    grouped_by: str = ""
    summaries: Mapping[int, tuple[str, Value]] = {}  # over all rows
    options: Mapping[str, str] = {}  # a view's own settings, such as `imageFit`
    is_markdown: bool = False  # whether text in a cell is Markdown, as in Dataview


class Failure(NamedTuple):
    """Stands for a result that cannot be shown."""

    problem: str
    remedy: str = ""
    line: int = 0  # within the query's text, from 1; 0 for the whole query
    name: str = ""  # of a base's view

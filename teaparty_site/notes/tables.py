"""Read Markdown tables, and change one cell or add one row without touching anything else."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import word
from teaparty_site.notes.body import read_body
from teaparty_site.notes.escaping import as_cell
from teaparty_site.notes.wikilinks import WIKILINK

Names = str | tuple[str, ...]  # a column's name, or all that it may be called

_RULE = re.compile(r"\s*\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *")
_BAR = re.compile(r"(?<!\\)\|")
_COMMENT = re.compile(r"%%.*?%%|<!--.*?-->")


class Row(NamedTuple):
    line: int  # in the text, from 1
    cells: tuple[str, ...]  # trimmed, with `\|` as `|`


class Table(NamedTuple):
    heading: str  # the nearest one above
    line: int  # of the row of column names
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    ruled: bool = True  # whether a sound `|---|` line stands under the names

    def column(self, names: Names) -> int | None:
        wanted = {_key(name) for name in ((names,) if isinstance(names, str) else names)}
        return next((n for n, column in enumerate(self.columns) if _key(column) in wanted), None)

    def has(self, *columns: Names) -> bool:
        return all(self.column(names) is not None for names in columns)

    def get(self, row: Row, names: Names) -> str:
        place = self.column(names)
        return row.cells[place] if place is not None and place < len(row.cells) else ""

    def faults(self) -> Iterator[tuple[int, str]]:
        """Each line at which the table is malformed, with what is wrong."""
        if not self.ruled:
            yield (
                self.line,
                f"no `|---|` line of {len(self.columns)} cells follows the column names",
            )
        for line, cells in self.rows:
            if len(cells) != len(self.columns):
                yield (
                    line,
                    f"this row has {len(cells)} cells, and the table {len(self.columns)} columns",
                )


def read_tables(text: str) -> list[Table]:
    """The tables outside code, comments and quotations, and paragraphs meant as tables."""
    body = read_body(text)
    tables, heading = [], ""
    for node in body.outside_quotations():
        if node.kind == "heading":
            heading = node.words().strip()
        elif node.kind in ("table", "paragraph"):
            for has_bars, lines in groupby(body.lines_of(node), key=_has_bars):
                if has_bars and (table := _table(heading, list(lines))):
                    tables.append(table)
    return tables


def _has_bars(line: tuple[int, str]) -> bool:
    return bool(_bars(line[1]))


def _bars(line: str) -> list[int]:
    """Where the bars that part cells stand. The one in `[[Note|label]]` parts none."""
    plain = WIKILINK.sub(lambda link: "_" * len(link[0]), line)
    return [bar.start() for bar in _BAR.finditer(plain)]


def find_table(text: str, *columns: Names) -> Table | None:
    """The first table that has all these columns."""
    return next((table for table in read_tables(text) if table.has(*columns)), None)


def set_cells(text: str, table: Table, row: Row, values: Mapping[Names, str]) -> str:
    """`text` with these cells of one row changed. A column that the table lacks is passed over."""
    lines = text.split("\n")
    line = lines[row.line - 1]
    commented = _cells(line) != row.cells
    if commented and _squeezed(_cells(_masked(line))) != _squeezed(row.cells):
        raise TeaPartyError(
            f"a comment runs into or out of the row at line {row.line}\n"
            "  help: move it below the table"
        )
    for names, value in values.items():
        if (place := table.column(names)) is None or table.get(row, names) == as_cell(value):
            continue
        while place >= len(spans := _spans(_masked(line) if commented else line)):
            line = line.rstrip() + (" |" if line.rstrip().endswith("|") else " | |")
        start, end = spans[place]
        cell = " ".join([as_cell(value), *_COMMENT.findall(line[start:end] if commented else "")])
        # A cell that was padded to line up with its column keeps its width.
        width = end - start if line[start:end].endswith("  ") else 0
        line = line[:start] + f" {cell} ".ljust(width) + line[end:]
    lines[row.line - 1] = line
    return "\n".join(lines)


def append_row(text: str, table: Table, values: Mapping[Names, str]) -> str:
    by_place = {table.column(names): as_cell(value) for names, value in values.items()}
    cells = (by_place.get(place, "") for place in range(len(table.columns)))
    lines = text.split("\n")
    last = table.rows[-1].line if table.rows else table.line + table.ruled
    lines.insert(last, f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n" * (last == len(lines) - 1)


def _table(heading: str, block: list[tuple[int, str]]) -> Table | None:
    rule = next((n for n, (_, line) in enumerate(block) if n and _RULE.fullmatch(line)), None)
    if rule is None and not block[0][1].lstrip().startswith("|"):
        return None  # prose with a bar in it
    number, names = block[rule - 1 if rule else 0]
    columns = _cells(names)
    rows = tuple(Row(n, _cells(line)) for n, line in block[(rule or 0) + 1 :])
    ruled = rule is not None and len(_cells(block[rule][1])) == len(columns)
    return Table(heading, number, columns, rows, ruled)


def _masked(line: str) -> str:
    return _COMMENT.sub(lambda comment: " " * len(comment[0]), line)


def _squeezed(cells: tuple[str, ...]) -> list[str]:
    return ["".join(cell.split()) for cell in cells]


def _spans(line: str) -> list[tuple[int, int]]:
    edges = [-1, *_bars(line), len(line)]
    spans = [(before + 1, after) for before, after in pairwise(edges)]
    first, last = (not line[start:end].strip() for start, end in (spans[0], spans[-1]))
    return spans[first : len(spans) - last]


def _cells(line: str) -> tuple[str, ...]:
    return tuple(line[start:end].strip().replace("\\|", "|") for start, end in _spans(line))


def _key(name: str) -> str:
    """Column names ignore case, emphasis, separators and a remark in brackets."""
    return re.sub(r"[\W_]+", "", word(name).partition("(")[0]) or word(name)

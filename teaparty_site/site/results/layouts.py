"""A result's rows as a table, cards, a list, tasks or a calendar.

The browser finds the rows by `data-row`, and their groups by the class `tp-group`.
"""

import calendar
import datetime
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape

from teaparty_site.base import limits
from teaparty_site.notes.markup import checkbox
from teaparty_site.query.results import Group, Result, Row
from teaparty_site.query.values import Value
from teaparty_site.site.results.cells import Cells, sort_attribute

_RIGHT = ' class="tp-number"'
_NUMBER = re.compile(r"[0-9]{1,4}(?:\.[0-9]+)?")


class Layout:
    """Draws one result. It stops at the limit on rows, or when `room` characters are used."""

    def __init__(
        self, result: Result, cells: Cells, words: Mapping[str, str], this: str, room: int
    ) -> None:
        self._result, self._cells, self._words, self._this = result, cells, words, this
        self._room = room
        self.columns = [cells.words(name) for name in result.columns]
        self.drawn = 0  # rows

    def html(self) -> str:
        kind = self._result.kind
        if kind == "table":
            return self._table()
        if kind == "calendar":
            return self._calendar()
        draw = {"cards": self._card, "tasks": self._task}.get(kind, self._item)
        tag = "ol" if self._result.options.get("markers") == "number" else "ul"
        html = ""
        for group in self._groups():
            head = f'<div class="tp-group__head">{self._label(group)}</div>'
            html += (
                f'<div class="tp-group">{head if self._result.grouped_by else ""}'
                f'<{tag} class="tp-result__rows"{self._settings()}>'
                f"{self._rows(group.rows, draw)}</{tag}>{self._totals(group.summaries)}</div>\n"
            )
        return html + self._totals(self._result.summaries)

    def _groups(self) -> Iterator[Group]:
        return (group for group in self._result.groups if group.rows and self._has_room())

    def _has_room(self) -> bool:
        return self._room > 0 and self.drawn < limits.RESULT_ROWS

    def _rows(self, rows: Sequence[Row], draw: Callable[[Row], str]) -> str:
        drawn = []
        for row in rows:
            if not self._has_room():
                break
            drawn.append(draw(row))
            self._room -= len(drawn[-1])
            self.drawn += 1
        return "".join(drawn)

    def _value(self, value: Value, row: Row | None = None) -> str:
        return self._cells.html(value, (row and row.file) or self._this)

    def _label(self, group: Group) -> str:
        label = self._value(group.label, group.rows[0]) or self._words["result_no_value"]
        return f'{label} <span class="tp-result__count">{len(group.rows):,}</span>'

    def _summary(self, name: str, value: Value) -> str:
        if isinstance(value, float):
            value = round(value, 2) if abs(value) >= 1 else float(f"{value:.3g}")
        name = self._words.get(f"summary_{name.lower()}") or self._cells.words(name)
        return f'<span class="tp-quiet">{name}</span> {self._value(value) or "–"}'

    def _totals(self, summaries: Mapping[int, tuple[str, Value]]) -> str:
        totals = (
            f"<span>{self.columns[place]}: {self._summary(*summary)}</span> "
            for place, summary in sorted(summaries.items())
        )
        return f'<div class="tp-result__totals">{"".join(totals)}</div>' if summaries else ""

    def _settings(self) -> str:
        """A view's own settings, each checked before it reaches an attribute."""
        options, style = self._result.options, ""
        if _NUMBER.fullmatch(size := str(options.get("cardSize", ""))):
            style += f"--card:{min(max(float(size), 110), 800):g}px;"
        if _NUMBER.fullmatch(ratio := str(options.get("imageAspectRatio", ""))):
            style += f"--ratio:1/{min(max(float(ratio), 0.25), 2.5):g};"
        if options.get("imageFit") == "contain":
            style += "--fit:contain;"
        if options.get("markers") == "none":
            style += "list-style:none;"
        return f' style="{style}"' if style else ""

    # Tables

    def _table(self) -> str:
        result, bodies = self._result, []
        for group in self._groups():
            rows = self._rows(group.rows, self._table_row)
            if result.grouped_by:
                cell = f'<th scope="rowgroup" colspan="{len(self.columns)}">'
                rows = f'<tr class="tp-group__head">{cell}{self._label(group)}</th></tr>{rows}'
                rows += self._summary_row(group.summaries)
            bodies.append(f'<tbody class="tp-group">{rows}</tbody>\n')
        heads = "".join(
            f'<th scope="col"{self._side(place)}>{name}</th>' if name else "<td></td>"
            for place, name in enumerate(self.columns)
        )
        totals = result.summaries or ({} if result.grouped_by else result.groups[0].summaries)
        foot = f"<tfoot>{self._summary_row(totals)}</tfoot>" if totals else ""
        name = self._cells.words(result.name) or self._words["result_table"]
        return (
            f'<div class="tp-result__scroll" tabindex="0" role="group" aria-label="{name}">'
            f'<table class="tp-result__table"><thead><tr>{heads}</tr></thead>\n'
            f"{''.join(bodies)}{foot}</table></div>"
        )

    def _side(self, place: int) -> str:
        """A column of numbers stands to the right."""
        values = (row.cells[place] for group in self._result.groups for row in group.rows)
        first = next((value for value in values if value is not None), None)
        return _RIGHT * _is_number(first)

    def _table_row(self, row: Row) -> str:
        cells = "".join(
            f"<td{_RIGHT * _is_number(value)}{sort_attribute(value)}>{self._value(value, row)}</td>"
            for value in row.cells
        )
        return f"<tr data-row>{cells}</tr>\n"

    def _summary_row(self, summaries: Mapping[int, tuple[str, Value]]) -> str:
        if not summaries:
            return ""
        cells = (
            f"<td{self._side(place)}>{self._summary(*summaries[place])}</td>"
            if place in summaries
            else "<td></td>"
            for place in range(len(self.columns))
        )
        return f'<tr class="tp-result__summary">{"".join(cells)}</tr>'

    # Cards, lists and tasks

    def _fields(self, row: Row, tag: str) -> list[tuple[int, str]]:
        """The cells that show anything, each with the place of its column."""
        return [
            (place, f'<{tag} data-column="{place}"{sort_attribute(value)}>{html}</{tag}>')
            for place, value in enumerate(row.cells)
            if (html := self._value(value, row))
        ]

    def _card(self, row: Row) -> str:
        fields = "".join(
            f'<div class="tp-result__field"><span>{self.columns[place]}</span>{html}</div>'
            if place
            else f'<div class="tp-result__title">{html}</div>'
            for place, html in self._fields(row, "div")
        )
        has_cover = row.image is not None or self._result.options.get("image")
        cover = self._cells.cover(row.image, row.file or self._this) if has_cover else ""
        return f"<li data-row>{cover}{fields}</li>\n"

    def _item(self, row: Row) -> str:
        result, fields = self._result, [html for _, html in self._fields(row, "span")]
        if str(result.options.get("indentProperties")).lower() == "true" and len(fields) > 1:
            below = "".join(f"<li>{field}</li>" for field in fields[1:])
            return f"<li data-row>{fields[0]}<ul>{below}</ul></li>\n"
        separator = str(result.options.get("separator") or (": " if result.is_markdown else ", "))
        separator = escape("".join(filter(str.isprintable, separator)))
        return f"<li data-row>{separator.join(fields) or '–'}</li>\n"

    def _task(self, row: Row, mark: str = " data-row") -> str:
        symbol, text = row.cells[:2]
        box = "" if symbol is None else checkbox(symbol != " ") + " "
        below = "".join(self._task(child, "") for child in row.children)
        words = self._cells.markdown(str(text), row.file or self._this)
        return f"<li{mark}>{box}{words}{f'<ul>{below}</ul>' if below else ''}</li>\n"

    # Calendars

    def _calendar(self) -> str:
        """The months that hold anything, the latest first."""
        months: dict[tuple[int, int], dict[int, list[Row]]] = {}
        for row in (row for group in self._result.groups for row in group.rows):
            if isinstance(day := row.cells[0], datetime.date):
                months.setdefault((day.year, day.month), {}).setdefault(day.day, []).append(row)
        latest = sorted(months, reverse=True)
        drawn = "".join(self._month(*month, months[month]) for month in latest if self._has_room())
        return f'<div class="tp-group">{drawn}</div>'

    def _month(self, year: int, month: int, days: Mapping[int, list[Row]]) -> str:
        words = self._words
        name = words["result_months"].split("|")[month - 1]
        name = words["result_month"].format(month=name, year=year)
        weekdays = words["result_weekdays"].split("|")
        first, length = calendar.monthrange(year, month)
        html = "".join(f'<li aria-hidden="true">{weekday}</li>' for weekday in weekdays)
        html += '<li aria-hidden="true"></li>' * first
        for day in range(1, length + 1):
            if day in days:
                links = self._rows(days[day], lambda r: f"<div>{self._value(r.cells[1], r)}</div>")
                html += f'<li data-day><time datetime="{year:04}-{month:02}-{day:02}">{day}</time>'
                html += f"<div>{links}</div></li>"
            else:
                html += f'<li aria-hidden="true">{day}</li>'
        html += '<li aria-hidden="true"></li>' * (-(first + length) % 7)
        self._room -= len(html)
        head = f'<div class="tp-group__head">{name}</div>'
        return f'<div class="tp-month" data-row>{head}<ul>{html}</ul></div>\n'


def _is_number(value: Value) -> bool:
    return type(value) in (int, float)

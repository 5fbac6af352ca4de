"""What an expression can come to, and how such values are ordered and written."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from teaparty_site.base.names import fold, stem_of

# None, bool, int, float, str, date, datetime (with no zone), list, Mapping, a function of values,
# `vault.File`, or one of the classes below. Each operation checks the types that it is given.
Value = Any

_MONTH, _DAY = 30 * 86_400, 86_400


@dataclass(frozen=True)
class Link:
    """Links are equal if they lead to the same place, whatever their labels."""

    path: str  # a file of the view; if there is none, what was typed (or a mark, under `redact`)
    exists: bool = True
    anchor: str = ""
    label: Value = field(default=None, compare=False)
    embed: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class WebLink:
    url: str
    label: Value = None


@dataclass(frozen=True)
class Duration:
    """Months are kept apart, since their length depends on the date that they are added to."""

    months: float = 0
    seconds: float = 0

    @property
    def total_seconds(self) -> float:
        years, months = divmod(abs(self.months), 12)
        length = years * 365 * _DAY + months * _MONTH
        return (length if self.months >= 0 else -length) + self.seconds


@dataclass(frozen=True)
class Image:
    source: Link | str  # an attachment, or a URL


@dataclass(frozen=True)
class Icon:
    name: str


@dataclass(frozen=True)
class Html:
    """Written by a user, and not yet sanitised."""

    text: str


def moment(day: datetime.date) -> datetime.datetime:
    """A date as its midnight, so that it compares with dates that have a time."""
    if isinstance(day, datetime.datetime):
        return day
    return datetime.datetime(day.year, day.month, day.day)


def shifted(day: datetime.date, by: Duration) -> datetime.date:
    """Raises OverflowError or ValueError past the year 9999."""
    from dateutil.relativedelta import relativedelta

    months, part = divmod(by.months, 1)
    seconds = by.seconds + part * _MONTH
    later = moment(day) + relativedelta(months=int(months)) + datetime.timedelta(seconds=seconds)
    has_time = isinstance(day, datetime.datetime) or seconds % _DAY
    return later if has_time else later.date()


def sort_key(value: Value) -> tuple[Any, ...]:
    """Orders any two values: by type, and then by content. Equal keys mean equal values."""
    if value is None:
        return (0,)
    if isinstance(value, str):
        return 5, fold(value), value
    if isinstance(value, bool):
        return 1, value
    if isinstance(value, int | float):
        return (2, value) if value == value else (0,)  # not a number
    if isinstance(value, datetime.date):
        return 3, moment(value)
    if isinstance(value, Duration):
        return 4, value.total_seconds
    if isinstance(value, list):
        return 7, tuple(map(sort_key, value))
    if isinstance(value, Mapping) and not hasattr(value, "path"):
        return 8, tuple((key, sort_key(value[key])) for key in sorted(value))
    if path := getattr(value, "path", None):  # a link, or the file that it leads to
        return 6, fold(stem_of(path)), path, getattr(value, "anchor", "")
    return 9, text_of(value)


def text_of(value: Value) -> str:
    """A value as a reader sees it, in plain text."""
    if value is None or callable(value):
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds" if value.second else "minutes")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Duration):
        return _duration_text(value)
    if isinstance(value, list):
        return ", ".join(map(text_of, value))
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {text_of(item)}" for key, item in value.items())
    if isinstance(value, Link):
        return text_of(value.label) or stem_of(value.path)
    if isinstance(value, WebLink):
        return text_of(value.label) or value.url
    if isinstance(value, Image):
        return text_of(value.source)
    return str(value.text if isinstance(value, Html) else value.name)


def _duration_text(duration: Duration) -> str:
    years, months = divmod(abs(duration.months), 12)
    days, rest = divmod(abs(duration.seconds), _DAY)
    hours, rest = divmod(rest, 3600)
    counts = years, months, days, hours, *divmod(rest, 60)
    units = "year", "month", "day", "hour", "minute", "second"
    parts = [f"{n:g} {unit}{'s' * (n != 1)}" for n, unit in zip(counts, units, strict=True) if n]
    return "-" * (duration.total_seconds < 0) + (", ".join(parts) or "0 seconds")

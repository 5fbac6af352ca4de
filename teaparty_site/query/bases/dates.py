"""Dates and durations, read and written as Moment.js does in English."""

import datetime
import re
from collections.abc import Callable

from teaparty_site.query.values import Duration, Value, moment

_EPOCH = datetime.datetime(1970, 1, 1)
_DAY = 86_400
_YEAR = 365.2425 * _DAY
SECONDS_IN = {
    "years": _YEAR,
    "months": _YEAR / 12,
    "weeks": 7 * _DAY,
    "days": _DAY,
    "hours": 3600,
    "minutes": 60,
    "seconds": 1,
    "milliseconds": 0.001,
}
_SHORT_UNITS = dict(zip(("y", "M", "w", "d", "h", "m", "s", "ms"), SECONDS_IN, strict=True))
_AMOUNT = re.compile(r"([-+]?) ?([0-9]{1,15}(?:\.[0-9]{1,15})?) ?([A-Za-z]{1,12})[ ,]*")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"


def as_date(value: Value) -> datetime.date | None:
    """A date, or a text that spells one year first. A zone is dropped, as it is in a header."""
    if isinstance(value, datetime.date):
        return value
    if not isinstance(value, str) or not _ISO_DATE.match(value):
        return None
    try:
        read = datetime.datetime.fromisoformat(value).replace(tzinfo=None)
    except ValueError:
        return None
    return read if len(value) > 10 else read.date()


def as_duration(value: Value) -> Duration | None:
    """A duration, a number of milliseconds, or a text such as `1d` or `2 weeks 3 days`."""
    if isinstance(value, int | float):
        return Duration(seconds=value / 1000)
    if not isinstance(value, str):
        return value if isinstance(value, Duration) else None
    if not value.strip() or _AMOUNT.sub("", value).strip():
        return None
    months = seconds = 0.0
    for sign, digits, typed in _AMOUNT.findall(value):
        count = float(sign + digits)
        unit = _SHORT_UNITS.get(typed) or _SHORT_UNITS.get(typed.lower())
        unit = unit or typed.lower().removesuffix("s") + "s"
        if unit in ("years", "months"):
            months += count * (12 if unit == "years" else 1)
        elif unit in SECONDS_IN:
            seconds += count * SECONDS_IN[unit]
        else:
            return None
    return Duration(months, seconds)


def milliseconds(day: datetime.date) -> int:
    return (moment(day) - _EPOCH) // datetime.timedelta(milliseconds=1)


def from_milliseconds(count: float) -> datetime.datetime:
    return _EPOCH + datetime.timedelta(milliseconds=count)


def relative(day: datetime.date, today: datetime.date) -> str:
    """Such as `3 days ago`. A site knows the day of its build but not the hour."""
    days = (moment(day).date() - today).days
    if not days:
        return "today"
    unit = "days" if abs(days) < 26 else "months" if abs(days) < 320 else "years"
    count = round(abs(days) * _DAY / SECONDS_IN[unit])
    span = f"a {unit[:-1]}" if count == 1 else f"{count} {unit}"
    return f"in {span}" if days > 0 else f"{span} ago"


def _sunday_week(day: datetime.datetime) -> tuple[int, int]:
    """The year and number of a week that starts on Sunday. Week 1 holds the first of January."""
    saturday = day + datetime.timedelta(days=6 - day.isoweekday() % 7)
    return saturday.year, (saturday.timetuple().tm_yday + 6) // 7


# Each may be doubled, to be padded with zeros, or be followed by `o`, to be an ordinal.
_NUMBERS: dict[str, Callable[[datetime.datetime], int]] = {
    "M": lambda day: day.month,
    "Q": lambda day: (day.month + 2) // 3,
    "D": lambda day: day.day,
    "DDD": lambda day: day.timetuple().tm_yday,
    "d": lambda day: day.isoweekday() % 7,
    "e": lambda day: day.isoweekday() % 7,
    "E": lambda day: day.isoweekday(),
    "w": lambda day: _sunday_week(day)[1],
    "W": lambda day: day.isocalendar().week,
    "H": lambda day: day.hour,
    "h": lambda day: day.hour % 12 or 12,
    "k": lambda day: day.hour or 24,
    "m": lambda day: day.minute,
    "s": lambda day: day.second,
}
_TEXTS: dict[str, Callable[[datetime.datetime], object]] = {
    "YYYY": lambda day: f"{day.year:04}",
    "YY": lambda day: f"{day.year % 100:02}",
    "Y": lambda day: day.year,
    "gggg": lambda day: _sunday_week(day)[0],
    "GGGG": lambda day: day.isocalendar().year,
    "MMMM": lambda day: _MONTHS.split()[day.month - 1],
    "MMM": lambda day: _MONTHS.split()[day.month - 1][:3],
    "DDDD": lambda day: f"{day.timetuple().tm_yday:03}",
    "dddd": lambda day: _WEEKDAYS.split()[day.weekday()],
    "ddd": lambda day: _WEEKDAYS.split()[day.weekday()][:3],
    "dd": lambda day: _WEEKDAYS.split()[day.weekday()][:2],
    "A": lambda day: "AM" if day.hour < 12 else "PM",
    "a": lambda day: "am" if day.hour < 12 else "pm",
    "SSS": lambda day: f"{day.microsecond // 1000:03}",
    "ZZ": lambda day: "+0000",
    "Z": lambda day: "+00:00",
    "X": lambda day: milliseconds(day) // 1000,
    "x": milliseconds,
}
_SHORTHANDS = {
    "LT": "h:mm A",
    "LTS": "h:mm:ss A",
    "L": "MM/DD/YYYY",
    "LL": "MMMM D, YYYY",
    "LLL": "LL LT",
    "LLLL": "dddd, LLL",
    "l": "M/D/YYYY",
    "ll": "MMM D, YYYY",
    "lll": "ll LT",
    "llll": "ddd, lll",
}
_TOKENS = [*_TEXTS, *_SHORTHANDS, *(n + end for n in _NUMBERS for end in ("", n[0], "o"))]
_TOKEN = re.compile(r"\[[^\[\]]*\]|" + "|".join(sorted(_TOKENS, key=len, reverse=True)))


def formatted(day: datetime.date, pattern: str) -> str:
    def written(found: re.Match[str]) -> str:
        token = found[0]
        if token.startswith("["):
            return token[1:-1]
        if token in _SHORTHANDS:
            return formatted(day, _SHORTHANDS[token])
        if write := _TEXTS.get(token) or _NUMBERS.get(token):
            return str(write(moment(day)))
        number = _NUMBERS[token[:-1]](moment(day))
        if not token.endswith("o"):
            return f"{number:02}"
        last = 0 if number % 100 in (11, 12, 13) else number % 10
        return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"

    return _TOKEN.sub(written, pattern)

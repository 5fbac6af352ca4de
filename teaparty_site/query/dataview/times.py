"""Dates and durations, from the text that Dataview takes for one."""

import datetime
import re

from teaparty_site.query.values import Duration

DAY = 86_400
_ISO = re.compile(
    r"[0-9]{4}-[0-9]{2}(-[0-9]{2}(T[0-9]{2}(?::[0-9]{2}){0,2}(?:\.[0-9]+)?"
    r"(?:Z|[+-][0-9]{2}(?::?[0-9]{2})?)?(?:\[[\w/+-]+\])?)?)?"
)
_IN_NAME = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})|([0-9]{4})([0-9]{2})([0-9]{2})")
_UNITS = {
    name: length
    for names, length in {
        "s sec secs second seconds": Duration(0, 1),
        "m min mins minute minutes": Duration(0, 60),
        "h hr hrs hour hours": Duration(0, 3600),
        "d day days": Duration(0, DAY),
        "w wk wks week weeks": Duration(0, 7 * DAY),
        "mo month months": Duration(1),
        "yr yrs year years": Duration(12),
    }.items()
    for name in names.split()
}
_AMOUNT = re.compile(r"(-?[0-9]{1,15}+(?:\.[0-9]++)?) *+([a-z]++)[ ,]*+")
_AMOUNTS = re.compile(f"(?:{_AMOUNT.pattern})++")


def parse_date(text: str) -> datetime.date | None:
    """ISO 8601, from the month on. A time stays as typed, and its zone is dropped."""
    if not (found := _ISO.fullmatch(text)):
        return None
    try:
        if found[2]:
            return datetime.datetime.fromisoformat(text.partition("[")[0]).replace(tzinfo=None)
        return datetime.date.fromisoformat(text if found[1] else f"{text}-01")
    except ValueError:
        return None


def date_in_name(name: str) -> datetime.date | None:
    """`2021-08-08` or `20210808`, anywhere in a file's name."""
    days = (parse_date("-".join(filter(None, parts))) for parts in _IN_NAME.findall(name))
    return next(filter(None, days), None)


def named_date(name: str, today: datetime.date) -> datetime.date | None:
    """`tomorrow`, `sow` (start of week), `eom` (end of month) and their like."""
    day, name = datetime.timedelta(days=1), name.lower()
    if name == "now":  # a site has a date and no clock
        return datetime.datetime.combine(today, datetime.time())
    if name == "today":  # by far the commonest, and asked for again in every row
        return today
    monday, first = today - today.weekday() * day, today.replace(day=1)
    starts = {"tomorrow": today + day, "yesterday": today - day}
    starts |= {"sow": monday, "som": first, "soy": first.replace(month=1)}
    ends = {
        "eow": monday + 6 * day,
        "eom": (first + 31 * day).replace(day=1) - day,
        "eoy": today.replace(month=12, day=31),
    }
    if name in ends:
        return datetime.datetime.combine(ends[name], datetime.time(23, 59, 59))
    return starts.get(name)


def parse_duration(text: str) -> Duration | None:
    """`6hr7min`, or `9 years, 8 months`."""
    amounts = _AMOUNT.findall(text) if _AMOUNTS.fullmatch(text) else []
    if not amounts or any(unit not in _UNITS for _, unit in amounts):
        return None
    return Duration(
        sum(float(count) * _UNITS[unit].months for count, unit in amounts),
        sum(float(count) * _UNITS[unit].seconds for count, unit in amounts),
    )

"""Dates as people type them."""

import datetime
import re
import unicodedata
from functools import lru_cache

_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/._年 ]\s*(\d{1,2})\s*[-/._月 ]\s*(\d{1,2})(?!\d)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:$|[T_ -]|\d{4}$|\d{6}$)")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/. ]) ?(\d{1,2})[-/. ] ?(\d{4})(?!\d)")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = re.compile(rf"(?<![a-z])({'|'.join(_MONTHS)})[a-z]*")
_WEEKDAY = re.compile(
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?:星期|周)[一二三四五六日天])[.,\s]*"
)
_DASH = re.compile("[\u2010-\u2015\u2212]")
_CHINESE_NUMBER = re.compile("[〇零一二三四五六七八九十]+(?=[年月日号])")
_CHINESE_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")
_SHORT_YEAR = re.compile(r"\d{1,2}([-/.])(?:\d{1,2}|[a-z]{3})\1\d\d(?!\d)")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")


@lru_cache(maxsize=4096)
def read_date(typed: str) -> str:
    """`2026-05-18`, or "" for what is no date, an impossible one, or an ambiguous one."""
    text = _plain(typed)
    if found := _YEAR_FIRST.match(text) or _COMPACT.match(text):
        return _checked(*map(int, found.groups()))
    if found := _YEAR_LAST.match(text):
        readings = _readings(found)
        return readings.pop() if len(readings) == 1 else ""
    if found := _EPOCH.fullmatch(text):
        return datetime.datetime.fromtimestamp(int(found[1]), datetime.UTC).date().isoformat()
    month, year = _MONTH.search(text), re.search(r"(?<!\d)\d{4}(?!\d)", text)
    day = re.search(r"(?<![\d:])\d{1,2}(?![\d:])", text)
    if month and year and day:
        return _checked(int(year[0]), _MONTHS.index(month[1]) + 1, int(day[0]))
    return ""


def is_ambiguous(typed: str) -> bool:
    """Whether it reads as two dates, as `05/06/2026` and `18.05.26` do."""
    if _SHORT_YEAR.match(_plain(typed)):
        return True
    found = _YEAR_LAST.match(_plain(typed))
    return found is not None and len(_readings(found)) > 1


def _plain(typed: str) -> str:
    text = unicodedata.normalize("NFKC", typed[:80]).strip(" \t[]\"'").lower()
    text = _DASH.sub("-", _WEEKDAY.sub("", text))
    return _CHINESE_NUMBER.sub(_digits, text)


def _digits(found: re.Match[str]) -> str:
    tens, ten, ones = found[0].translate(_CHINESE_DIGITS).partition("十")
    return (tens or "1") + (ones or "0") if ten else tens


def _readings(found: re.Match[str]) -> set[str]:
    first, second, year = int(found[1]), int(found[3]), int(found[4])
    month_first = "" if found[2] == "." else _checked(year, first, second)
    return {_checked(year, second, first), month_first} - {""}


def _checked(year: int, month: int, day: int) -> str:
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return ""

"""The stretches of time that a question names, in English or Chinese.

The libraries that find dates in free text take longer to import than a whole query may.
"""

import re
from calendar import monthrange
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from teaparty_site.recall.tokens import normalised

RECENT_DAYS = 14
OTHER_YEAR = 0.7  # how well any other March fits "in March"
JUST_AFTER = 0.6  # how well the next day fits, since things are written down late
DAYS_AFTER = 10  # by when that has faded to nothing


class Period(NamedTuple):
    first: date
    last: date
    is_relative: bool = False  # as "last week" is: its words say nothing of the subject
    any_year: bool = False

    def fit(self, day: date) -> float:
        """1 for a day in the period, and less for one that may still be meant."""
        if self.first <= day <= self.last:
            return 1.0
        if self.any_year and day.month == self.first.month:
            return OTHER_YEAR * (self.first.day <= day.day <= self.last.day)
        late = (day - self.last).days
        return JUST_AFTER * (1 - late / DAYS_AFTER) if 0 < late < DAYS_AFTER else 0.0


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_COUNTS = {word: number for number, word in enumerate(_NUMBERS.split(), 1)}
_COUNTS |= {"a": 1, "an": 1, "a couple of": 2, "a few": 3, "几": 3, "两": 2}
_UNITS = {"天": "day", "日": "day", "周": "week", "星期": "week", "礼拜": "week"}
_UNITS |= {"月": "month", "季度": "quarter", "年": "year"}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_STEPS = {"this": 0, "last": -1, "previous": -1, "next": 1, "本": 0, "这": 0, "今": 0, "上": -1}
_STEPS |= {"上上": -2, "下": 1, "去": -1, "昨": -1, "前": -2, "大前": -3, "明": 1}
_STEPS |= {"today": 0, "tonight": 0, "yesterday": -1, "day before yesterday": -2, "tomorrow": 1}
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_SEASONS |= {"春": 3, "夏": 6, "秋": 9, "冬": 12}
_DIGITS = str.maketrans("〇零一二三四五六七八九", "00123456789")

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_OF_YEAR = rf"(?:[ ,-]*(?:of )?(?:{_YEAR}|(?P<step>last|this|next) year))"
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_UNIT = "(?P<unit>day|week|month|quarter|year)"
_SEASON = "(?P<season>spring|summer|autumn|fall|winter)"
_ZH_NUMBER = r"(?:\d{1,3}|[一二三四五六七八九十两几]{1,3})"
_ZH_YEAR = r"(?:(?P<year>\d{4}|[一二][〇零一二三四五六七八九]{3})|(?P<step>[今去前明])) ?年"
_ZH_UNIT = " ?个?(?P<unit>天|周|星期|礼拜|月|季度|年)"
_ZH_DAY = rf"(?: ?(?P<day>{_ZH_NUMBER}) ?[日号])?"
# Not the 上 of 晚上 or 马上, nor the 本 of 版本.
_ZH_STEP = "(?<![晚早马网线以加版基一])(?P<step>上上|[上下本这])一?"

Parts = dict[str, str]


def _number(text: str) -> int:
    if text in _COUNTS:
        return _COUNTS[text]
    if text[:3] in _MONTHS:
        return _MONTHS.index(text[:3]) + 1
    tens, ten, ones = text.translate(_DIGITS).partition("十")
    return int(tens or 1) * 10 + int(ones or 0) if ten else int(tens)


def _months(year: int, month: int, count: int = 1) -> Period:
    """`month` may run past either end of the year."""
    (year, first), (last_year, last) = (divmod(year * 12 + month + n, 12) for n in (-1, count - 2))
    end = date(last_year, last + 1, monthrange(last_year, last + 1)[1])
    return Period(date(year, first + 1, 1), end)


def _shifted(today: date, unit: str, steps: int) -> Period:
    """The calendar day, week, month, quarter or year that is so many from today's."""
    unit = _UNITS.get(unit, unit)
    if size := _MONTHS_IN.get(unit):
        first, last, *_ = _months(today.year, ((today.month - 1) // size + steps) * size + 1, size)
    elif unit == "week":
        first = today + timedelta(7 * steps - today.weekday())
        last = first + timedelta(6)
    else:
        first = last = today + timedelta(steps)
    return Period(first, last, is_relative=True)


def _calendar(parts: Parts, today: date) -> Period:
    """A year, month or day. With no year, the latest that has begun."""
    year = today.year + _STEPS[parts.get("step", "this")]
    year = _number(parts["year"]) if "year" in parts else year
    if "month" not in parts:
        return _months(year, 1, 12)._replace(is_relative="step" in parts)
    month, day = _number(parts["month"]), _number(parts.get("day", "1"))
    any_year = not parts.keys() & {"year", "step"}
    if any_year and (month, day) > (today.month, today.day):
        year -= 1
    first = date(year, month, day)
    return Period(first, first if "day" in parts else _months(year, month).last, False, any_year)


def _last_named_month(parts: Parts, today: date) -> Period:
    month = _number(parts["month"])
    return _months(today.year - (month >= today.month), month)


def _season(parts: Parts, today: date) -> Period:
    """As in the northern hemisphere."""
    month = _SEASONS[parts["season"]]
    if parts.keys() & {"year", "step"}:
        return _months(_calendar(parts, today).first.year, month, 3)
    seasons = (_months(today.year - back, month, 3) for back in range(3))
    return next(one for one in seasons if (one.last if "over" in parts else one.first) <= today)


def _quarter(parts: Parts, today: date) -> Period:
    return _months(_calendar(parts, today).first.year, 3 * _number(parts["count"]) - 2, 3)


def _stepped(parts: Parts, today: date) -> Period:
    period = _shifted(today, parts.get("unit", "day"), _STEPS[parts["step"]])
    if "weekend" in parts:
        return period._replace(first=period.last - timedelta(1))
    if "day" in parts:
        day = period.first.replace(day=_number(parts["day"]))
        return Period(day, day, is_relative=True)
    return period


def _before_last(parts: Parts, today: date) -> Period:
    return _shifted(today, parts["unit"], -2)


def _ago(parts: Parts, today: date) -> Period:
    if parts["count"] in ("a few", "几"):
        return _past(parts | {"count": "6"}, today)
    return _shifted(today, parts["unit"], -_number(parts["count"]))


def _past(parts: Parts, today: date) -> Period:
    days = RECENT_DAYS
    if unit := parts.get("unit"):
        unit = _UNITS.get(unit, unit)
        length = {"day": 1, "week": 7}.get(unit) or 30.5 * _MONTHS_IN[unit]
        days = round(length * _number(parts.get("count", "1")))
    return Period(today - timedelta(days), today, is_relative=True)


def _weekday(parts: Parts, today: date) -> Period:
    name = parts["weekday"].replace("天", "日")
    number = _WEEKDAYS.index(name) if name in _WEEKDAYS else "一二三四五六日".index(name)
    if "step" in parts:
        day = _shifted(today, "week", _STEPS[parts["step"]]).first + timedelta(number)
    else:
        day = today - timedelta((today.weekday() - number) % 7 or 7)
    return Period(day, day, is_relative="latest" not in parts)


# Each stretch of the question goes to the first of these that reads it as a real date.
_ENGLISH: tuple[tuple[str, Callable[[Parts, date], Period]], ...] = (
    (rf"{_DAY}(?: of |[ -])?{_MONTH}{_OF_YEAR}", _calendar),
    (rf"{_MONTH} (?:the )?{_DAY}\b{_OF_YEAR}?", _calendar),
    (rf"{_DAY}(?: of |[ -])?{_MONTH}(?! (?:be|have|not)\b)", _calendar),
    (rf"{_MONTH}{_OF_YEAR}", _calendar),
    (rf"last {_MONTH}", _last_named_month),
    (rf"(?:in|during|of|from|since|early|late|mid|(?<=\w )this(?! may))[ -]{_MONTH}", _calendar),
    (rf"{_SEASON}{_OF_YEAR}", _season),
    (rf"(?:(?P<over>last)|this|(?:in|during|over) the) {_SEASON}", _season),
    (rf"q(?P<count>[1-4]){_OF_YEAR}", _quarter),
    (rf"(?:in|during|of|from|since) {_YEAR}", _calendar),
    (rf"{_COUNT} {_UNIT}s? (?:ago|back)", _ago),
    (rf"(?:last|past|previous) {_COUNT} {_UNIT}s", _past),
    (rf"(?:last|past) (?:few|couple of) {_UNIT}s", lambda p, day: _past(p | {"count": "3"}, day)),
    (rf"(?:past|(?:in|over|during) the last) {_UNIT}(?! of)", _past),
    (rf"{_UNIT} before last", _before_last),
    (rf"(?P<step>this|last|previous|next) {_UNIT}(?P<weekend>end)?(?! of)(?:['’]s)?", _stepped),
    (r"(?P<step>day before yesterday|yesterday|today|tonight|tomorrow)(?:['’]s)?", _stepped),
    (r"(?P<step>last|this) (?:night|morning|afternoon|evening)", _stepped),
    (rf"(?P<step>this) (?P<weekday>{'|'.join(_WEEKDAYS)})", _weekday),
    (rf"(?:last|(?P<latest>on)) (?P<weekday>{'|'.join(_WEEKDAYS)})", _weekday),
    (r"recently|lately|the other day", _past),
)
_NUMERIC = (
    (rf"{_YEAR}[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?", _calendar),
    (rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)", _calendar),
    (rf"(?P<month>\d\d?)/{_YEAR}", _calendar),
)
_EITHER_ORDER = rf"(?<![\d.])(\d\d?)[-/.](\d\d?)[-/.]{_YEAR}(?!\d)"
_CHINESE = (
    (rf"(?:{_ZH_YEAR}的? ?)?(?P<month>{_ZH_NUMBER}) ?月份?{_ZH_DAY}", _calendar),
    (rf"(?:{_ZH_YEAR}的?)?(?P<season>[春夏秋冬])[天季]", _season),
    (rf"(?:{_ZH_YEAR})?第(?P<count>[1-4一二三四])季度", _quarter),
    (rf"(?:最近|过去|近|这|前)的? ?(?P<count>{_ZH_NUMBER}){_ZH_UNIT}", _past),
    (rf"(?<!\d)(?P<count>{_ZH_NUMBER}){_ZH_UNIT}[以之]?前", _ago),
    (rf"(?<![以之目提]){_ZH_YEAR}", _calendar),
    (rf"{_ZH_STEP}个?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])(?![共起些直])", _weekday),
    (rf"{_ZH_STEP}个?(?P<unit>周|星期|礼拜|月|季度)(?:(?<=周)(?P<weekend>末))?{_ZH_DAY}", _stepped),
    (r"(?<![以之目提如])(?P<step>大前|[今昨前明])(?:天|(?<!前)[日晚早])", _stepped),
    (r"最近|近期|近来", _past),
)
# Compiling every pattern takes longer than most searches, so look for a sign of each kind first.
_KINDS = (
    (r"\d{4}", r"(?<![a-z\d.]){}(?!\d)", _NUMERIC),
    (
        rf"(?<![a-z])(?:{'|'.join((*_MONTHS, *_SEASONS))}|recently|lately)"
        r"|day|week|month|quarter|year|night|morning|noon|evening|tomorrow|\d{4}",
        r"(?a)\b(?:{})(?!\w)",
        _ENGLISH,
    ),
    ("[年月日天周期拜季晚早近]", "{}", _CHINESE),
)


def periods_in(question: str, today: date) -> tuple[tuple[Period, ...], str]:
    """The periods, and the question without the words that name them."""
    text = " ".join(normalised(question).split())
    found: list[Period] = []
    for match in re.finditer(_EITHER_ORDER, text):
        for month, day in {match.group(1, 2), match.group(2, 1)}:
            with suppress(ValueError):
                found.append(_calendar({"year": match[3], "month": month, "day": day}, today))
                text = _blanked(text, match)
    places: list[tuple[int, int, Period]] = []
    whole = text
    for pattern, read in _rules_for(text):
        for match in re.finditer(pattern, text):
            with suppress(ValueError, OverflowError):  # "31 February" is just words
                parts = {name: part for name, part in match.groupdict().items() if part}
                places.append((*match.span(), read(parts, today)))
                text = _blanked(text, match)
    return (*sorted(found), *_ranges(sorted(places), whole, today)), text


def _rules_for(text: str) -> Iterator[tuple[str, Callable[[Parts, date], Period]]]:
    for sign, frame, rules in _KINDS:
        if re.search(sign, text):
            yield from ((frame.format(pattern), read) for pattern, read in rules)


def _blanked(text: str, match: re.Match[str]) -> str:
    return text[: match.start()] + " " * len(match[0]) + text[match.end() :]


def _ranges(places: list[tuple[int, int, Period]], text: str, today: date) -> list[Period]:
    """Reads "since …", "from … to …", and "before …" as shortly before."""
    periods: list[Period] = []
    before = 0
    for start, end, period in places:
        gap, words = text[before:start].strip(), text[start:end]
        joins = gap in ("to", "until", "through", "-", "–", "到", "至") or (
            gap == "and" and "between " in text[:before]
        )
        if periods and joins:
            earlier = periods.pop().first
            if earlier > period.last:  # its year was left out
                earlier = _months(period.last.year, earlier.month).first + timedelta(
                    earlier.day - 1
                )
            period = Period(earlier, period.last)
        elif gap.endswith("since") or words.startswith("since") or text.startswith("以来", end):
            period = Period(period.first, max(today, period.last), period.is_relative)
        elif gap.endswith("before") and period.first.year > 1:
            period = period._replace(first=period.first - timedelta(RECENT_DAYS), any_year=False)
        periods.append(period)
        before = end
    return periods

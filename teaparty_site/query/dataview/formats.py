"""The formats of Luxon, the date library that Dataview uses. Names are English; the zone is UTC."""

import datetime
import re
from collections.abc import Callable

from teaparty_site.query.dataview.times import DAY
from teaparty_site.query.values import Duration, moment

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_WEEKDAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"
_EPOCH = datetime.datetime(1970, 1, 1)
_MILLISECOND = datetime.timedelta(milliseconds=1)
_TOKEN = re.compile(r"'[^']*'?|(.)\1*", re.DOTALL)
_ZONE = "'Coordinated Universal Time'"
# Tokens that stand for a whole format.
_MACROS = {
    "D": "M/d/yyyy",
    "DD": "MMM d, yyyy",
    "DDD": "MMMM d, yyyy",
    "DDDD": "EEEE, MMMM d, yyyy",
    "t": "h:mm a",
    "tt": "h:mm:ss a",
    "ttt": "tt 'UTC'",
    "tttt": f"tt {_ZONE}",
    "T": "HH:mm",
    "TT": "HH:mm:ss",
    "TTT": "TT 'UTC'",
    "TTTT": f"TT {_ZONE}",
    "f": "D, t",
    "ff": "DD, t",
    "fff": "DDD, t 'UTC'",
    "ffff": f"DDDD, t {_ZONE}",
    "F": "D, tt",
    "FF": "DD, tt",
    "FFF": "DDD, ttt",
    "FFFF": "DDDD, tttt",
    "Z": "'+0'",
    "ZZ": "'+00:00'",
    "ZZZ": "'+0000'",
    "ZZZZ": "'UTC'",
    "ZZZZZ": _ZONE,
    "z": "'UTC'",
    "G": "'AD'",
    "GG": "'Anno Domini'",
    "GGGGG": "'A'",
}
# By a token's letter. The token's length is the number of digits.
_NUMBERS: dict[str, Callable[[datetime.datetime], int]] = {
    "y": lambda at: at.year,
    **dict.fromkeys("ML", lambda at: at.month),
    "d": lambda at: at.day,
    "H": lambda at: at.hour,
    "h": lambda at: at.hour % 12 or 12,
    "m": lambda at: at.minute,
    "s": lambda at: at.second,
    "S": lambda at: at.microsecond // 1000,
    **dict.fromkeys("Ec", lambda at: at.isoweekday()),
    **dict.fromkeys("ki", lambda at: at.isocalendar().year),
    **dict.fromkeys("Wn", lambda at: at.isocalendar().week),
    "o": lambda at: at.timetuple().tm_yday,
    "q": lambda at: (at.month + 2) // 3,
    "X": lambda at: (at - _EPOCH) // _MILLISECOND // 1000,
    "x": lambda at: (at - _EPOCH) // _MILLISECOND,
}
_NAMES = {"M": _MONTHS, "L": _MONTHS, "E": _WEEKDAYS, "c": _WEEKDAYS}
_NAME_LENGTHS = {3: 3, 4: None, 5: 1}  # by the token's length
_FRACTION_DIGITS = {"u": 3, "uu": 2, "uuu": 1}
_SECONDS = {"y": 365 * DAY, "M": 30 * DAY, "w": 7 * DAY, "d": DAY, "h": 3600, "m": 60, "s": 1}
_MILLISECONDS = {unit: seconds * 1000 for unit, seconds in _SECONDS.items()} | {"S": 1}
# A word with other letters in it, such as `months`, is kept as it is.
_DURATION_TOKEN = re.compile(r"'[^']*'?|(?P<units>[yMwdhmsS]++)(?![A-Za-z])|[A-Za-z]+")


def _tokens(form: str) -> list[str]:
    tokens = (found[0] for found in _TOKEN.finditer(form))
    return [part for t in tokens for part in (_tokens(_MACROS[t]) if t in _MACROS else [t])]


def _literal(token: str) -> str:
    return token.strip("'") or "'" if token[0] == "'" else token


def format_date(day: datetime.date, form: str) -> str:
    return "".join(_written(moment(day), token) for token in _tokens(form))


def _written(at: datetime.datetime, token: str) -> str:
    letter, width = token[0], len(token)
    if token == "a":
        return "AM" if at.hour < 12 else "PM"
    if token in _FRACTION_DIGITS:
        return f"{at.microsecond:06}"[: _FRACTION_DIGITS[token]]
    if letter not in _NUMBERS:
        return _literal(token)
    number = _NUMBERS[letter](at)
    if letter in _NAMES and width in _NAME_LENGTHS:
        return _NAMES[letter][number - 1][: _NAME_LENGTHS[width]]
    return f"{number % 100 if token in ('yy', 'kk', 'ii') else number:0{width}}"


def read_date(text: str, form: str, today: datetime.date) -> datetime.date | None:
    """None if the text does not fit the format, or names no real day."""
    read: dict[str, int] = {}
    place = 0
    for token in _tokens(form):  # one token at a time, so that nothing is ever tried twice
        if not (found := re.compile(_pattern(token), re.IGNORECASE).match(text, place)):
            return None
        place, letter, word = found.end(), token[0], found[0].lower()
        if token == "a":
            read["a"] = 12 * (word == "pm")
        elif letter in _NAMES and word.isalpha():
            read[letter] = 1 + [n.lower().startswith(word) for n in _NAMES[letter]].index(True)
        elif token in ("yy", "kk"):
            read[letter] = int(word) + (1900 if int(word) > 60 else 2000)
        elif letter in _NUMBERS:
            read[letter] = int(word)
    try:
        return _date_of(read, today) if place == len(text) else None
    except (ValueError, OverflowError):
        return None


def _pattern(token: str) -> str:
    letter, width = token[0], len(token)
    if token == "a":
        return "[ap]m"
    if letter in _NAMES and width in _NAME_LENGTHS:
        return "|".join(name[: _NAME_LENGTHS[width]] for name in _NAMES[letter])
    if letter in "xX":
        return "-?[0-9]{1,16}"
    if letter in _NUMBERS:
        most = {"y": 6, "S": 3, "o": 3}.get(letter, 2)
        return f"[0-9]{{{width}}}" if width > 1 else f"[0-9]{{1,{most}}}"
    return re.escape(_literal(token))


def _date_of(read: dict[str, int], today: datetime.date) -> datetime.date:
    if "x" in read or "X" in read:
        return _EPOCH + read.get("x", read.get("X", 0) * 1000) * _MILLISECOND
    year = read.get("y", today.year)
    if "W" in read:
        weekday = read.get("E", read.get("c", 1))
        day = datetime.date.fromisocalendar(read.get("k", year), read["W"], weekday)
    elif "o" in read:
        day = datetime.date(year, 1, 1) + datetime.timedelta(days=read["o"] - 1)
    elif read.keys() & set("yMLqd"):
        first = 3 * read.get("q", 1) - 2 if read.keys() & set("yq") else today.month
        day = datetime.date(year, read.get("M", read.get("L", first)), read.get("d", 1))
    else:
        day = today
    if not read.keys() & set("HhmsS"):
        return day
    hour = read.get("H", read.get("h", 0))
    hour = hour % 12 + read["a"] if "a" in read else hour
    time = datetime.time(hour, read.get("m", 0), read.get("s", 0), read.get("S", 0) * 1000)
    return datetime.datetime.combine(day, time)


def format_duration(duration: Duration, form: str) -> str:
    """The whole duration is shared out among the units that the format names, largest first."""
    named = "".join(found["units"] or "" for found in _DURATION_TOKEN.finditer(form))
    sign = -1 if duration.total_seconds < 0 else 1
    months, counts = sign * duration.months, dict.fromkeys(named, 0.0)
    for unit, length in (("y", 12), ("M", 1)):
        if unit in counts:
            counts[unit], months = divmod(months, length)
    left = round(Duration(months, sign * duration.seconds).total_seconds * 1000)
    for unit, length in _MILLISECONDS.items():
        if unit in counts:
            whole, left = divmod(left, length)
            counts[unit] += whole

    def written(found: re.Match[str]) -> str:
        if not found["units"]:
            return _literal(found[0])
        return "".join(f"{sign * int(counts[t[0]]):0{len(t)}}" for t in _tokens(found[0]))

    return _DURATION_TOKEN.sub(written, form)

"""Dataview's functions of text."""

import datetime
import re
from collections.abc import Mapping

from teaparty_site.notes.parse import parse
from teaparty_site.query.dataview.formats import format_date
from teaparty_site.query.dataview.functions_base import items_of, typed, unscoped
from teaparty_site.query.evaluator import Function, Scope
from teaparty_site.query.patterns import Pattern
from teaparty_site.query.values import Link, Value, WebLink, moment, text_of

_NUMBER = int, float
_CHINESE_OR_JAPANESE = "\u3040-\u30ff\u3400-\u9fff"
_WORD_LETTER = rf"[^\W{_CHINESE_OR_JAPANESE}]"  # those two are written without spaces


def as_markdown(scope: Scope, value: Value) -> str:
    """A value as text, in which a link is still a link."""
    scope.work.spend_on_text(len(value) if isinstance(value, str) else 0)
    if isinstance(value, list):
        return ", ".join(as_markdown(scope, item) for item in value)
    if isinstance(value, Mapping):
        if path := getattr(value, "path", ""):
            return as_markdown(scope, Link(path))
        pairs = (f"{key}: {as_markdown(scope, item)}" for key, item in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, Link):
        label = as_markdown(scope, value.label or ("" if value.embed else text_of(value)))
        if not value.exists and scope.vault.view.settings.dialect.redact:
            return label
        target = value.path + (f"#{value.anchor}" if value.anchor else "")
        scope.work.spend_on_text(len(target))
        return f"{'!' * value.embed}[[{target}{'|' * bool(label)}{label}]]"
    if isinstance(value, WebLink):
        return f"[{as_markdown(scope, value.label or value.url)}]({as_markdown(scope, value.url)})"
    if isinstance(value, datetime.date):
        suffix = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
        return _date_text(value, f"MMMM d'{suffix.get(value.day, 'th')}', yyyy")
    return "-" if value is None else text_of(value)


def _date_text(day: datetime.date, form: str) -> str:
    return format_date(day, form if moment(day).time() == datetime.time() else f"t - {form}")


def _display(scope: Scope, value: Value) -> str:
    if isinstance(value, list):
        return ", ".join(_display(scope, item) for item in items_of(scope, value))
    if isinstance(value, datetime.date):
        return _date_text(value, "MMMM dd, yyyy")
    markdown = "" if value is None else as_markdown(scope, value)
    scope.work.spend(20 + len(markdown))
    return " ".join(block.words() for block in parse(markdown).root.nodes)


def _join(scope: Scope, values: Value, delimiter: str | None = None) -> str:
    items, delimiter = items_of(scope, values), ", " if delimiter is None else delimiter
    scope.work.spend_on_text(len(items) * len(delimiter))
    return delimiter.join(as_markdown(scope, item) for item in items)


def _replace(scope: Scope, text: str, old: str, new: str) -> str:
    scope.work.spend_on_text(text.count(old) * len(new))
    return text.replace(old, new)


def _split(scope: Scope, text: str, delimiter: str, limit: float | None = None) -> list[str]:
    # The manual splits "hello  world" at `\s` into two words.
    pattern = Pattern(r"\s+" if delimiter == r"\s" else delimiter)
    return pattern.split(scope.work, text)[: None if limit is None else int(limit)]


def _padding(scope: Scope, text: str, length: float, filler: str = " ") -> str:
    missing = max(int(length) - len(text), 0)
    scope.work.spend_on_text(missing)
    return (filler * (missing // max(len(filler), 1) + 1))[:missing]


def _substring(text: str, start: float, end: float | None = None) -> str:
    first, last = sorted(max(int(place), 0) for place in (start, len(text) if end is None else end))
    return text[first:last]


def _truncate(text: str, length: float, suffix: str = "...") -> str:
    return text if len(text) <= length else text[: max(int(length) - len(suffix), 0)] + suffix


def _contains_word(scope: Scope, text: str, word: str) -> bool:
    scope.work.spend(len(word) + len(text) * len(word) // 2_000)
    before = f"(?<!{_WORD_LETTER})" if re.match(_WORD_LETTER, word) else ""
    after = f"(?!{_WORD_LETTER})" if re.match(_WORD_LETTER, word[-1:]) else ""
    return bool(re.search(before + re.escape(word) + after, text, re.IGNORECASE))


def _regex_test(scope: Scope, pattern: str, text: str) -> bool:
    return Pattern(pattern).search(scope.work, text)


def _regex_match(scope: Scope, pattern: str, text: str) -> bool:
    return Pattern(pattern).fullmatch(scope.work, text)


def _regex_replace(scope: Scope, text: str, pattern: str, replacement: str) -> str:
    return Pattern(pattern, "g").replace(scope.work, text, replacement)


TEXT_FUNCTIONS: dict[str, Function] = {
    "string": as_markdown,
    "display": _display,
    "join": _join,
    "containsword": typed(_contains_word, str, str, otherwise=False),
    "regextest": typed(_regex_test, str, str, otherwise=False),
    "regexmatch": typed(_regex_match, str, str, otherwise=False),
    "regexreplace": typed(_regex_replace, str, str, str),
    "replace": typed(_replace, str, str, str),
    "lower": typed(unscoped(str.lower), str),
    "upper": typed(unscoped(str.upper), str),
    "split": typed(_split, str, str),
    "startswith": typed(unscoped(str.startswith), str, str),
    "endswith": typed(unscoped(str.endswith), str, str),
    "padleft": typed(lambda scope, text, *how: _padding(scope, text, *how) + text, str, _NUMBER),
    "padright": typed(lambda scope, text, *how: text + _padding(scope, text, *how), str, _NUMBER),
    "substring": typed(unscoped(_substring), str, _NUMBER),
    "truncate": typed(unscoped(_truncate), str, _NUMBER),
}

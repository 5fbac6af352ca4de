"""The YAML that nearly every header is: plain keys, each with a plain value or a list of them.

Reading it directly is several times faster. Anything else is left to the real parser, and a
property test holds that the two agree.
"""

import re

from teaparty_site.base.data import Table, Value

NULLS = {"", "~", "null", "Null", "NULL"}

_LONGEST = 20_000
_UNUSUAL = re.compile(
    "[^\n -~\u00a1-\u2027\u202a-\u2fff\u3001-\ud7ff\ue000-\ufefe\uff00-\ufffd\U00010000-\U0010ffff]"
)
_ENTRY = re.compile(r"(\w[\w. -]{0,100}+)(?<! ):(?: +(.*))?|( *)- +(.*)")
_INDICATORS = frozenset("-?:,[]{}#&*!|>'\"%@`")
_SIMPLE_LIST = re.compile(r"\[(?:\w[\w./ -]*+(?:, *\w[\w./ -]*+)*+)?\]")
_QUOTED = re.compile(r"\"[^\"\\]*\"|'[^']*'")


class _NotFlat(Exception):
    pass


def read_flat(text: str, first_line: int) -> Table | None:
    if len(text) > _LONGEST or _UNUSUAL.search(text):
        return None
    table = Table()
    items: list[Value] | None = None  # of the last key, while it has no value of its own
    indent = ""
    try:
        for number, line in enumerate(text.rstrip("\n").split("\n"), first_line):
            if not (found := _ENTRY.fullmatch(line.rstrip(" "))):
                return None
            key, value, item_indent, item = found.groups()
            if key:
                table.add(key, _value(value) if value else None, number)
                items = None if value else []
            elif items is None or (items and item_indent != indent):
                return None
            else:
                if not items:
                    table.entries[-1] = table.entries[-1]._replace(value=items)
                items.append(_value(item))
                indent = item_indent
    except _NotFlat:
        return None
    return table


def _value(text: str) -> Value:
    if text[0] not in _INDICATORS:
        if ": " in text or " #" in text or text[-1] == ":":
            raise _NotFlat
        return None if text in NULLS else text
    if _QUOTED.fullmatch(text):
        return text[1:-1]
    if _SIMPLE_LIST.fullmatch(text):
        return [_value(item.strip(" ")) for item in text[1:-1].split(",") if item]
    raise _NotFlat

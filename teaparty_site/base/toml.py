"""Read untrusted TOML into the same shape, and within the same bounds, as YAML."""

import re

from teaparty_site.base import limits
from teaparty_site.base.data import Quoted, Table, Value
from teaparty_site.base.yaml import YamlError

_KEY = re.compile(r"""[ \t\["']*+([^=\]."']*+)""")
_DEEP_KEY = re.compile(rf"(?:^[ \t\[]*+|[{{,] *+)(?:[\w\"'-]++ *+\. *+){{{limits.YAML_DEPTH}}}")
_TOO_DEEP = f"it nests deeper than {limits.YAML_DEPTH} levels"


def read_toml(text: str, first_line: int = 1) -> Table:
    import tomllib  # few notes need it

    if len(text) > limits.YAML_BYTES:
        raise YamlError(first_line, f"it is longer than {limits.YAML_BYTES // 1024} KB", True)
    # The parser gives no positions, so a key gets the first line that starts with it.
    lines: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), first_line):
        if _DEEP_KEY.search(line):
            raise YamlError(number, _TOO_DEEP, True)  # long dotted keys parse in quadratic time
        if key := _KEY.match(line):
            lines.setdefault(key[1].strip(), number)
    try:
        return _table(tomllib.loads(text, parse_float=_as_typed), lines, first_line, 1)
    except RecursionError:
        raise YamlError(first_line, _TOO_DEEP, True) from None
    except ValueError as error:
        problem, _, place = str(error).partition(" (at ")
        offset = int(found[1]) - 1 if (found := re.match(r"line (\d+)", place)) else 0
        raise YamlError(first_line + offset, f"it is no TOML: {problem}") from None


def _as_typed(number: str) -> bytes:
    """Bytes, so that `1.10` keeps its zero and is still told apart from the string `"1.10"`."""
    return number.encode()


def _table(parsed: dict[str, object], lines: dict[str, int], line: int, depth: int) -> Table:
    table = Table()
    for key, value in parsed.items():
        own_line = max(lines.get(key, line), line)
        table.add(key, _value(value, lines, own_line, depth), own_line)
    return table


def _value(parsed: object, lines: dict[str, int], line: int, depth: int) -> Value:
    if depth > limits.YAML_DEPTH:
        raise RecursionError
    match parsed:
        case dict():
            return _table(parsed, lines, line, depth + 1)
        case list():
            return [_value(item, lines, line, depth + 1) for item in parsed]
        case str():
            return Quoted(parsed)
        case bytes():
            return parsed.decode()
    return str(parsed).lower()  # a flag, an integer or a date

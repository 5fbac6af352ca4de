"""Set or remove one key of a header, and leave every other character as it was typed."""

import re
from typing import Any

import yaml

from teaparty_site.base.names import word
from teaparty_site.notes.comments import comments_in
from teaparty_site.notes.header import raw_header, split_header, with_header

_QUOTED_DATE = re.compile(r"'([0-9]{4}-[0-9]{2}-[0-9]{2})'$")


def with_property(text: str, name: str, value: object) -> str:
    """A note's text with this property; None removes it. Raises ValueError for an odd header."""
    if split_header(text).problems:
        raise ValueError
    raw = raw_header(text)
    if raw is None:
        return text if value is None else with_header(_entry(name, value), text)
    try:
        lines = (_in_toml if raw.is_toml else _in_yaml)(raw.lines, name, value)
    except yaml.YAMLError:
        raise ValueError from None
    return "".join(raw._replace(lines=lines))


def _in_toml(lines: str, name: str, value: object) -> str:
    import tomlkit

    header: Any = tomlkit.parse(lines)
    key = next((key for key in header if word(key) == word(name)), name)
    if comments_in(str(header.get(key, ""))):
        raise ValueError
    if value is None:
        header.pop(key, None)
    else:
        header[key] = value
    return tomlkit.dumps(header)


def _in_yaml(lines: str, name: str, value: object) -> str:
    top = yaml.compose(lines, yaml.BaseLoader)
    if top and (not isinstance(top, yaml.MappingNode) or top.flow_style):
        raise ValueError
    pairs = top.value if top else []
    places = [i for i, (key, _) in enumerate(pairs) if word(str(key.value)) == word(name)]
    indent = " " * pairs[0][0].start_mark.column if pairs else ""
    starts = [key.start_mark.index - key.start_mark.column for key, _ in pairs] + [len(lines)]
    edited = lines if places else lines + _entry(name, value, indent)
    for place in reversed(places):
        start, end = starts[place : place + 2]
        entry = _entry(pairs[place][0].value, value, indent) if place == places[0] else ""
        edited = edited[:start] + entry + _remarks(lines[start:end], indent) + edited[end:]
    if _others(edited, name) != _others(lines, name):  # they may refer to the old value
        raise ValueError
    return edited


def _entry(name: str, value: object, indent: str = "") -> str:
    if value is None:
        return ""
    style = None if isinstance(value, list | dict) else False
    typed = yaml.safe_dump({name: value}, allow_unicode=True, default_flow_style=style, width=1e9)
    return "".join(f"{indent}{line}\n" for line in _QUOTED_DATE.sub(r"\1", typed).splitlines())


def _remarks(entry: str, indent: str) -> str:
    """The comments in an entry's lines, both YAML's and Markdown's, as lines of YAML comments."""
    bare, kept = entry, []
    for token in yaml.scan(entry, yaml.BaseLoader):
        if isinstance(token, yaml.ScalarToken):
            start, end = token.start_mark.index, token.end_mark.index
            bare = bare[:start] + " " * (end - start) + bare[end:]
            kept += [f"# {line}" for one in comments_in(token.value) for line in one.splitlines()]
    kept += re.findall("#.*", bare)
    return "".join(f"{indent}{line}\n" for line in kept) + "\n" * entry.endswith("\n\n")


def _others(lines: str, name: str) -> dict[str, object]:
    header = yaml.load(lines, yaml.BaseLoader) or {}
    return {key: value for key, value in header.items() if word(key) != word(name)}

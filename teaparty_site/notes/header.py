"""Split a note into header and body, write a header, and say when one cannot be trusted."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from teaparty_site.base.data import Table
from teaparty_site.base.findings import Problem
from teaparty_site.base.toml import read_toml
from teaparty_site.base.yaml import YamlError, read_yaml
from teaparty_site.notes.access_keys import ACCESS_KEYS, HIDING_STATEMENT, access_line, doubt
from teaparty_site.notes.document import Source
from teaparty_site.notes.stray_keys import ONE_HEADER, indented_keys, key_outside_header

# Wider than the library's own delimiters: a header that goes unnoticed would lose its access keys.
_OPENING = re.compile(
    r"[\s\u200b\ufeff]*+(?:-{3,}|\+\+\+|—-?)[ \t\u00a0\u3000]*(?:ya?ml|(?<=- )#.*)?\n"
)
_CLOSING = re.compile(r"^(?: ?-{3,}|\.\.\.|\+\+\+|—-?)[ \t\u00a0\u3000]*$\n?", re.MULTILINE)
_DELIMITER = re.compile(rf"\A{_OPENING.pattern}|(?!\A){_CLOSING.pattern}", re.MULTILINE)
_YAML_START = re.compile(r"(?:\s*+#.*+)*+\s*+[\w. -]++:")
_KEY_LINES = re.compile(r"(?:[^\s:#>*][^:\n]{0,60}:(?: .*)?(?:\n|\Z)(?:[ \t-].*\n)*)+")
_WIDE_COLON = re.compile(rf"(?im)^[ \t\u3000]+(?:{'|'.join(ACCESS_KEYS)}|public) *：")
# An access key inside `{…}` or run into another line, or TOML's `[access]` table.
_INLINE_ACCESS_KEY = re.compile(
    r"(?im)[{,]\s*[\"']?(?:visibility|access|private|draft)\b\W*[:=]|^[ \t]*\[ *access *\]"
    rf"|{HIDING_STATEMENT}[ \t]*$"
    r"|\b(?:publi[a-z:]{1,5} *false|draf[t:]{1,2} *true)"
)


class _Handler(YAMLHandler):
    FM_BOUNDARY = _DELIMITER

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        """The lines given as `typed`, unchanged; else `metadata` as YAML."""
        if isinstance(typed := kwargs.get("typed"), str):
            return typed.removesuffix("\n")
        style = {"sort_keys": False, "default_flow_style": None, "width": 1000}
        return super().export(metadata, Dumper=yaml.SafeDumper, **style)


_HANDLER = _Handler()


class RawHeader(NamedTuple):
    """A note's text in four parts, which give the text again when they are joined."""

    opening: str
    lines: str
    closing: str
    body: str

    @property
    def is_toml(self) -> bool:
        """YAML between two `+++` lines is still read as YAML."""
        return "+++" in self.opening and not _YAML_START.match(self.lines)


class Split(NamedTuple):
    header: Table
    body: Source
    problems: list[Problem]


def raw_header(text: str) -> RawHeader | None:
    """The header as it was typed, unparsed. None if there is none, or it never closes."""
    if not (opening := _OPENING.match(text)):
        return None
    try:
        lines, body = _HANDLER.split(text)
    except ValueError:
        return None
    closing = text[opening.end() + len(lines) : len(text) - len(body)]
    return RawHeader(opening[0], lines, closing, body)


def with_header(header: Mapping[str, object] | str, body: str) -> str:
    """A new note's text. `header` is its values, or lines of YAML to be written as they are."""
    post = frontmatter.Post("", _HANDLER)  # without the body, whose ends the library would strip
    if not isinstance(header, str):
        post.metadata.update(header)
    return f"{frontmatter.dumps(post, typed=header)}\n{body}"


def split_header(text: str) -> Split:
    """A header that cannot be read is left empty, and the problems say why."""
    if not (raw := raw_header(text)):
        return _unclosed(text)
    line = raw.opening.count("\n") + 1
    body = Source(raw.body, text.count("\n", 0, len(text) - len(raw.body)) + 1)
    try:
        if raw.is_toml:
            header = read_toml(raw.lines, line)
            return Split(header, body, _keys_under_a_table(header))
        header = _yaml_header(raw.lines, line)
        return Split(header, body, indented_keys(header))
    except YamlError as error:
        return Split(Table(), body, [_broken(raw, line, error)])


def _yaml_header(lines: str, first_line: int) -> Table:
    header = read_yaml(lines, first_line)
    if header is not None and not isinstance(header, Table):
        raise YamlError(first_line, "it is not a list of `key: value` lines")
    # Indented, such a line is valid YAML: it runs on from the value above.
    if "：" in lines and (wide := _WIDE_COLON.search(lines)):
        raise YamlError(first_line + lines.count("\n", 0, wide.start()), "a colon is full-width")
    return header or Table()


def _keys_under_a_table(header: Table, nested: bool = False) -> list[Problem]:
    """In TOML a key added at the header's end falls into the last `[table]`, and has no effect."""
    problems = []
    for entry in header:
        if nested and entry.key in ACCESS_KEYS:
            message = f"`{entry.key}` belongs to the table above it"
            problems.append(doubt(entry.line, message, "move it above the first `[table]` line"))
        for value in entry.value if isinstance(entry.value, list) else [entry.value]:
            if isinstance(value, Table):
                problems += _keys_under_a_table(value, nested=True)
    return problems


def cut_misplaced_header(body: Source, after_header: bool) -> tuple[Source, list[Problem]]:
    """Cut a header that stands under another or under a comment, and doubt a stray access key."""
    problems: list[Problem] = []
    text, position = body.text, 0
    remedy = ONE_HEADER
    # Under a header, the second one may share its opening `---` with the first one's end.
    keys = _KEY_LINES.match(text) if after_header else None
    if keys and _CLOSING.match(text, keys.end()) and access_line(keys[0], True) is not None:
        return body, [doubt(body.line_in_file(1), "a second header has an access key", remedy)]
    while len(problems) < 8 and (opening := _OPENING.match(text, position)):
        closing = _CLOSING.search(text, opening.end())
        block = text[opening.end() : closing.start() if closing else len(text)]
        first = text.count("\n", 0, opening.end()) + 1
        if (offset := access_line(block, prose=True)) is not None:
            line = body.line_in_file(first + offset)
            return body, [doubt(line, "a second header has an access key", remedy)]
        if not (closing and _KEY_LINES.fullmatch(block)):
            break
        line = body.line_in_file(first)
        problems.append(Problem(line, "bad-header", "a second header is dropped", remedy))
        position = closing.end()
    if stray := key_outside_header(body):
        return body, stray
    cut = text.count("\n", 0, position)
    lines = body.lines[cut:] if body.lines else None
    return Source(text[position:], body.first_line + cut, lines), problems


def _unclosed(text: str) -> Split:
    if not (opening := _OPENING.match(text)):
        return Split(Table(), Source(text), [])
    start, line = opening.end(), opening[0].count("\n") + 1
    remedy = "end the header with a line of `---`"
    keys = _KEY_LINES.match(text, start)
    end = keys.end() if keys else 0
    body = Source(text[end:], text.count("\n", 0, end) + 1)
    if access_line(text[start:], prose=True) is not None:
        message = "the header never closes, and has an access key"
        return Split(Table(), body, [doubt(line - 1, message, remedy)])
    problem = Problem(line - 1, "bad-header", "the header never closes, and is dropped", remedy)
    return Split(Table(), body, [problem] if keys else [])  # no keys: a horizontal rule


def _broken(raw: RawHeader, line: int, error: YamlError) -> Problem:
    remedy = "write `key: value` with a plain colon and a space; quote a value that holds `: `"
    if raw.is_toml:
        remedy = 'between `+++` lines, write TOML: `key = "value"`'
    if error.over_limit:
        remedy = "move what is large into the body of the note"
    if access_line(raw.lines) is not None or _INLINE_ACCESS_KEY.search(raw.lines):
        message = f"the header has an access key and cannot be read: {error.problem}"
        return doubt(error.line, message, remedy)
    code = "over-limit" if error.over_limit else "bad-header"
    return Problem(max(error.line, line), code, f"the header is dropped: {error.problem}", remedy)

"""Split a note into its header and its body, and say when the header cannot be trusted."""

import re
from typing import NamedTuple

from teaparty_site.base.data import Table
from teaparty_site.base.findings import Problem
from teaparty_site.base.yaml import YamlError, read_yaml
from teaparty_site.notes.document import Source
from teaparty_site.workspace.statement import access_line, doubt

_OPENING = re.compile(
    r"[\s\u200b\ufeff]*+(-{3,}|\+\+\+|—-?)[ \t\u00a0\u3000]*(?:ya?ml|(?<=- )#.*)?\n"
)
_CLOSING = re.compile(r"^(?: {0,1}-{3,}|\.\.\.|\+\+\+|—-?)[ \t\u00a0\u3000]*$\n?", re.MULTILINE)
_KEY_LINES = re.compile(r"(?:[^\s:#>*][^:\n]{0,60}:(?: .*)?(?:\n|\Z)(?:[ \t-].*\n)*)+")
_WIDE_COLON = re.compile(r"(?im)^[ \t\u3000]+(?:visibility|access|private|publish|draft) *：")
# With no `---` around it, or among Logseq's `key:: value` lines.
_BARE_STATEMENT = re.compile(
    r"\s*+(?:- )?(?:[\w-]++::.*\n *+)*?"
    r"(?:visibility *[:：]+ *(?:private|restricted|shared)|private *[:：]+ *(?:true|yes)) *$",
    re.IGNORECASE | re.MULTILINE,
)


class Split(NamedTuple):
    header: Table
    body: Source
    problems: list[Problem]


def split_header(text: str) -> Split:
    opening = _OPENING.match(text)
    if not opening:
        return Split(Table(), Source(text), [])
    line = text.count("\n", 0, opening.end()) + 1
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        return _unclosed(text, opening.end(), line)
    block = text[opening.end() : closing.start()]
    body = Source(text[closing.end() :], text.count("\n", 0, closing.end()) + 1)
    try:
        header = read_yaml(block, line)
        if header is not None and not isinstance(header, Table):
            raise YamlError(line, "it is not a list of `key: value` lines")
        # Indented, such a line is valid YAML: it runs on from the value above.
        if "：" in block and (wide := _WIDE_COLON.search(block)):
            raise YamlError(line + block.count("\n", 0, wide.start()), "a colon is full-width")
    except YamlError as error:
        return Split(Table(), body, [_broken(block, line, error)])
    return Split(header or Table(), body, [])


def cut_misplaced_header(body: Source, after_header: bool) -> tuple[Source, list[Problem]]:
    """A header under another, or under a comment, was meant as one: its word must not be lost."""
    problems: list[Problem] = []
    text, position = body.text, 0
    remedy = "keep one header, between two `---` lines at the very top of the file"
    if bare := _BARE_STATEMENT.match(text):
        line = body.line_in_file(text.count("\n", 0, bare.end()) + 1)
        return body, [doubt(line, "this access line stands outside the header", remedy)]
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
    cut = text.count("\n", 0, position)
    lines = body.lines[cut:] if body.lines else None
    return Source(text[position:], body.first_line + cut, lines), problems


def _unclosed(text: str, start: int, line: int) -> Split:
    remedy = "end the header with a line of `---`"
    keys = _KEY_LINES.match(text, start)
    end = keys.end() if keys else 0
    body = Source(text[end:], text.count("\n", 0, end) + 1)
    if access_line(text[start:], prose=True) is not None:
        message = "the header never closes, and has an access key"
        return Split(Table(), body, [doubt(line - 1, message, remedy)])
    problem = Problem(line - 1, "bad-header", "the header never closes, and is dropped", remedy)
    return Split(Table(), body, [problem] if keys else [])  # no keys: a horizontal rule


def _broken(block: str, line: int, error: YamlError) -> Problem:
    remedy = "write `key: value` with a plain colon and a space; quote a value that holds `: `"
    if error.over_limit:
        remedy = "move what is large into the body of the note"
    # A header too big to read might hold an access key anywhere, even inside a flow mapping.
    hidden_key = re.search(r"(?i)[{,]\s*[\"']?(?:visibility|access|private|draft)\b\W*:", block)
    if access_line(block) is not None or hidden_key:
        message = f"the header has an access key and cannot be read: {error.problem}"
        return doubt(error.line, message, remedy)
    code = "over-limit" if error.over_limit else "bad-header"
    return Problem(max(error.line, line), code, f"the header is dropped: {error.problem}", remedy)

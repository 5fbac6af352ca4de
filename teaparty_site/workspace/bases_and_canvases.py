"""A `.base` or `.canvas` file, read as a note that has no header."""

import re
from collections.abc import Iterable

from teaparty_site.base.data import Table
from teaparty_site.base.decoding import decode
from teaparty_site.base.findings import Problem, quoted
from teaparty_site.base.names import NotePath, ending_of, word
from teaparty_site.base.yaml import YamlError, read_yaml, without_comments
from teaparty_site.notes.access_keys import ACCESS_KEYS, doubt
from teaparty_site.notes.bounds import excess
from teaparty_site.notes.canvas_json import parse_canvas
from teaparty_site.notes.canvas_text import CanvasTexts
from teaparty_site.notes.document import Source
from teaparty_site.notes.encoding import encoding_problems
from teaparty_site.view import Shown
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.notes import NoteFile

# Stands for a base that cannot be parsed: none of its text is shown, as any might be a comment.
UNREADABLE_BASE = "this base cannot be read"


def read_base_or_canvas(path: NotePath, data: bytes, config: Config) -> NoteFile:
    decoded = decode(data)
    read = _base if ending_of(path) == "base" else _canvas
    file = read(path, decoded.text, config)
    # With its ending, so that `Books.base` can be told from `Books.md` in every list.
    file.shown = Shown(title=path.rpartition("/")[2])
    file.problems += tuple(encoding_problems(data, decoded))
    return file


def _base(path: NotePath, text: str, config: Config) -> NoteFile:
    try:
        top = read_yaml(text)
        if top is not None and not isinstance(top, Table):
            raise YamlError(1, "it is not a list of `key: value` lines")
        lines = without_comments(text)
        problems = _access_keys(((entry.key, entry.line) for entry in top or ()), config)
    except YamlError as error:
        lines = [(error.line, UNREADABLE_BASE)]
        remedy = "mend its YAML; if it is no Obsidian base, list it under `exclude:`"
        message = f"the base cannot be read: {error.problem}"
        problems = [Problem(error.line, "bad-file", message, remedy)]
    code = "".join(f"{line}\n" for _, line in lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    numbers = [number for number, _ in lines] or [1]
    source = Source(f"{fence}base\n{code}{fence}\n", 1, (1, *numbers, numbers[-1]))
    return NoteFile(path, source=source, problems=tuple(problems))


def _canvas(path: NotePath, text: str, config: Config) -> NoteFile:
    parsed = parse_canvas(text)
    texts = CanvasTexts(parsed.canvas, parsed.lines, config.dialect.redact)
    if too_much := excess(texts.source):
        return NoteFile(path, problems=(too_much,), readable=False)
    doubts = _access_keys(((word(key), 1) for key in parsed.keys), config)
    problems = (*parsed.problems, *doubts, *texts.problems)
    return NoteFile(
        path, source=texts.source, passages=texts.passages, problems=problems, canvas=texts
    )


def _access_keys(keys: Iterable[tuple[str, int]], config: Config) -> list[Problem]:
    """Whoever writes `visibility: private` in such a file takes it to be hidden."""
    remedy = "remove it; to hide the file, move it or list it under `deny:` in site.yml"
    return [
        doubt(line, f"{quoted(key)} has no effect, as a base or canvas has no header", remedy)
        for key, line in keys
        if key and (key in ACCESS_KEYS or key == config.publish_key)
    ]

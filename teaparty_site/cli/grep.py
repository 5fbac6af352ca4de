"""`teaparty grep`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from teaparty_site.base.disk import typed_path
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.terminal import printable
from teaparty_site.cli.options import acting_as, print_json, seat_options

if TYPE_CHECKING:
    from teaparty_site.memory.acting_seat import ActingSeat
    from teaparty_site.memory.grep import Line

_NUMBER: dict[str, Any] = {"type": click.IntRange(0, 10**9), "metavar": "N"}
_COLOURED = {"auto": None, "always": True, "never": False}
_TYPES = {"md": "note", "markdown": "note", "json": "fact", "jsonl": "fact"}
_WORDS = "-w is the workspace; for whole words, give --word-regexp"


@click.command()
@click.argument("words", nargs=-1, metavar="PATTERN [PATH]...")
@click.option("-e", "--regexp", multiple=True, metavar="PATTERN", help="A pattern. Repeatable.")
@click.option("-i", "--ignore-case", "case", flag_value="ignore", help="Ignore letter case.")
@click.option("-S", "--smart-case", "case", flag_value="smart", help="-i, if all is lower case.")
@click.option("-s", "--case-sensitive", "case", flag_value="exact", help="Heed case (the default).")
@click.option("-F", "--fixed-strings", "fixed", is_flag=True, help="The pattern is plain text.")
@click.option("--word-regexp", "word", is_flag=True, help="Match whole words (ripgrep's -w).")
@click.option("-x", "--line-regexp", "whole_line", is_flag=True, help="Match whole lines.")
@click.option("-v", "--invert-match", "invert", is_flag=True, help="Show lines that do not match.")
@click.option(
    "-g",
    "--glob",
    "--iglob",
    "globs",
    multiple=True,
    metavar="GLOB",
    help="Only such paths, in any letter case; `!GLOB` leaves them out.",
)
@click.option(
    "-t",
    "--type",
    "types",
    multiple=True,
    type=click.Choice([*_TYPES]),
    metavar="md|jsonl",
    help="Only notes, or only facts.",
)
@click.option("-m", "--max-count", **_NUMBER, help="At most N matching lines in each note.")
@click.option("-A", "--after-context", "after", **_NUMBER, help="Show N lines after a match.")
@click.option("-B", "--before-context", "before", **_NUMBER, help="Show N lines before a match.")
@click.option("-C", "--context", **_NUMBER, default=0, help="Show N lines on both sides.")
@click.option("-o", "--only-matching", is_flag=True, help="Print only what matches.")
@click.option(
    "-n/-N", "--line-number/--no-line-number", default=True, help="Print line numbers (default)."
)
@click.option(
    "-H/-I", "--with-filename/--no-filename", "named", default=True, help="Print paths (default)."
)
@click.option("--column", is_flag=True, help="Print the first match's column, in bytes from 1.")
@click.option("--no-heading", is_flag=True, expose_value=False, help="The default.")
@click.option("--color", type=click.Choice([*_COLOURED]), default="auto", help="When to colour.")
@click.option("--files", "mode", flag_value="files", help="List what would be searched.")
@click.option("-l", "--files-with-matches", "mode", flag_value="with", help="Print only the paths.")
@click.option("--files-without-match", "mode", flag_value="without", help="Print the other paths.")
@click.option("-c", "--count", "mode", flag_value="count", help="Count each note's matching lines.")
@click.option("--count-matches", "mode", flag_value="matches", help="Count each note's matches.")
@click.option("-q", "--quiet", is_flag=True, help="Print nothing; only set the exit status.")
@seat_options
def grep(
    words: tuple[str, ...],
    regexp: tuple[str, ...],
    case: str | None,
    types: tuple[str, ...],
    after: int | None,
    before: int | None,
    context: int,
    only_matching: bool,
    line_number: bool,
    named: bool,
    column: bool,
    color: str,
    mode: str | None,
    quiet: bool,
    workspace: str | None,
    seat: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Find a pattern in the notes and facts that a seat may read.

    The flags are ripgrep's, but -w is the workspace: for whole words, give --word-regexp.
    Exit 0 if something matches, 1 if nothing does, 2 on an error.
    """
    from teaparty_site.memory import grep as asking
    from teaparty_site.memory.grep_texts import KINDS, texts

    if workspace and not typed_path(workspace).exists():
        raise UsageError(f"the workspace {workspace} does not exist\n  help: {_WORDS}")
    if not regexp and not words and mode != "files":
        raise click.UsageError(f"give a pattern ({_WORDS})" if workspace else "give a pattern")
    patterns, typed = (regexp, words) if regexp or mode == "files" else (words[:1], words[1:])
    before, after = (0 if mode else context if n is None else n for n in (before, after))
    options |= {"ignore_case": case == "ignore", "smart_case": case == "smart"}
    options["kinds"] = [_TYPES[name] for name in types] or KINDS
    try:
        actor = acting_as(workspace, seat)
        view, paths = actor.view(), [_in_workspace(actor, path) for path in typed]
        found = asking.grep(view, patterns, paths=paths, before=before, after=after, **options)
        lines = [] if mode == "files" else list(found)
        searched = texts(view, paths, options["globs"], options["kinds"])
        listed = [text.path for text in searched] if mode in ("files", "without") else []
    except (TeaPartyError, OSError) as error:  # 1 would say that nothing matches
        raise UsageError(str(error)) from error
    split = only_matching or mode == "matches"
    placed = [part for line in lines for part in (_parts(line) if split else [_whole(line)])]
    lines = [line for line, _ in placed]
    counts = Counter(line.path for line in lines)
    data: list[Any]
    printed: Iterable[str]
    if mode in ("count", "matches"):
        data = [{"path": path, "count": count} for path, count in counts.items()]
        printed = (printable(f"{path}:{n}" if named else str(n)) for path, n in counts.items())
    elif mode:
        data = list(counts) if mode == "with" else [p for p in listed if p not in counts]
        printed = map(printable, data)
    else:
        data = [line._asdict() for line in lines]
        printed = _shown(placed, named, line_number, column, bool(before or after))
    if as_json and not quiet:
        print_json(data)
    elif data and not quiet:
        click.echo("\n".join(printed), color=_COLOURED[color])
    if not data:
        raise SystemExit(1)


def _in_workspace(actor: "ActingSeat", typed: str) -> str:
    """A path counts from the top, unless it is absolute, or starts with `.` or `..` from within."""
    dotted = typed.split("/")[0] in (".", "..") and Path.cwd().is_relative_to(actor.root.resolve())
    return actor.path_of(typed) if dotted or Path(typed).is_absolute() else typed


class _Placed(NamedTuple):
    line: "Line"
    start: tuple[str, int] | None  # the whole line, and where in it the match starts


def _whole(line: "Line") -> _Placed:
    return _Placed(line, (line.text, line.spans[0][0]) if line.spans else None)


def _parts(line: "Line") -> list[_Placed]:
    spans = [(a, b) for a, b in line.spans if a < b] or line.spans[:1]
    return [
        _Placed(line._replace(text=line.text[a:b], spans=((0, b - a),)), (line.text, a))
        for a, b in spans
    ] or [_whole(line)]


def _shown(
    placed: list[_Placed], named: bool, numbered: bool, columns: bool, with_gaps: bool
) -> Iterator[str]:
    last = None
    for line, start in placed:
        if with_gaps and last and (last.path != line.path or line.line - last.line > 1):
            yield "--"
        last = line
        fields = [click.style(printable(line.path), fg="magenta")] if named else []
        if numbered and line.kind != "fact":
            fields.append(click.style(str(line.line), fg="green"))
        if columns and start and line.kind != "fact":
            text, place = start
            fields.append(str(len(text[:place].encode(errors="replace")) + 1))
        yield (":" if line.match else "-").join([*fields, _marked(line)])


def _marked(line: "Line") -> str:
    text, position = printable(line.text), 0
    pieces: list[str] = []
    for start, end in line.spans:
        pieces += text[position:start], click.style(text[start:end], fg="red", bold=True)
        position = end
    return "".join(pieces) + text[position:]

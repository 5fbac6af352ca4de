"""The rows of `vault/facts.jsonl` and `vault/links.jsonl`."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from teaparty_site.base import limits
from teaparty_site.base.data import Table, Value, as_flag, as_list, as_text
from teaparty_site.base.decoding import decode
from teaparty_site.base.findings import Finding, Problem
from teaparty_site.notes.encoding import SAVE_AS_UTF8, not_utf8
from teaparty_site.notes.inline import plain_words
from teaparty_site.workspace.notes import date_in, read_tags
from teaparty_site.workspace.retractions import apply_retractions
from teaparty_site.workspace.statement import Statement, read_statement

FACTS, LINKS = "vault/facts.jsonl", "vault/links.jsonl"

RowTexts = list[tuple[int, str]]  # each with the line on which it starts

_WIKILINK = re.compile(r"!?\[\[([^\[\]|#]*+)[^\[\]]*+\]\]")
_NOTE_FILE = re.compile(r"(.*\.md)(?:#.*|:[0-9-]+)?", re.IGNORECASE | re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_INDENTED = re.compile(r"[\s\[]*+\{[ \t]*\n")
_NEXT_OBJECT = re.compile(r"[^\s,\[\]]")
_NEXT_VALUE = re.compile("[^ \t,\ufeff]")
_TEXTS = ("text", "fact", "content", "statement")
_DATES = ("date", "created", "timestamp", "created_at")


class Record(NamedTuple):
    """A fact, or a link if it has two `ends`, or a retraction if it `retracts` any."""

    file: str
    line: int
    statement: Statement | None
    source_notes: tuple[str, ...]  # sources spelt as notes, which decide who reads it
    source: str = ""
    id: str = ""
    text: str = ""
    subject: str = ""
    date: str = ""
    tags: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()
    type: str = ""
    link_id: str = ""
    retracts: tuple[str, ...] = ()  # with these, `id` is that of the row that is meant


def read_records(file: str, data: bytes, redact: bool) -> tuple[list[Record], list[Finding]]:
    problems: list[Problem] = []
    records = [record for record, _ in _read(file, data, redact, problems)]
    return records, [problem.at(file) for problem in problems]


def record_rows(file: str, data: bytes, redact: bool) -> list[str]:
    """The JSON of each record that is not retracted, each on one line."""
    rows = [*_read(file, data, redact, [])]
    standing = set(map(id, apply_retractions([record for record, _ in rows]).standing))
    return [_as_json(table) for record, table in rows if id(record) in standing]


def bare_name(typed: str) -> str:
    """`[[Plan#Dates|the plan]]` and `Plan.md:12` as `Plan` and `Plan.md`."""
    found = _WIKILINK.fullmatch(typed) or _NOTE_FILE.fullmatch(typed)
    return found[1].strip() if found else typed


def _read(
    file: str, data: bytes, redact: bool, problems: list[Problem]
) -> Iterator[tuple[Record, Table]]:
    return read_rows(file, *split_rows(data, problems), redact, problems)


def split_rows(data: bytes, problems: list[Problem]) -> tuple[RowTexts, bool]:
    """A file's rows, and whether some of its bytes fit no encoding."""
    decoded = decode(data)
    text = decoded.text
    problems += not_utf8(decoded)
    if '{\0"' in text:  # UTF-16, read as something else
        problems.append(Problem(1, "bad-file", "its encoding cannot be told", SAVE_AS_UTF8))
        return [], decoded.damaged
    # Not splitlines(): U+2028 may stand inside a JSON string.
    return _indented_rows(text) or [*enumerate(text.split("\n"), 1)], decoded.damaged


def read_rows(
    file: str, rows: Iterable[tuple[int, str]], damaged: bool, redact: bool, problems: list[Problem]
) -> Iterator[tuple[Record, Table]]:
    """What is read from a row must depend on no other row, since runs of them are cached."""
    for line, row in rows:
        if len(row) > limits.ROW_BYTES // 4 and len(row.encode()) > limits.ROW_BYTES:
            remedy = "keep long text in a note, and give that as the `source`"
            problems.append(Problem(line, "over-limit", "this row is over 1 MB", remedy))
            continue
        if damaged and "\ufffd" in row:
            remedy = f"mend the row, and {SAVE_AS_UTF8}"
            problems.append(_bad_row(line, "this row has bytes that fit no encoding", remedy))
            continue
        for found in _objects(row, line, problems):
            for table in _observations(found, line) or [found]:
                if record := _record(file, line, table, redact, problems):
                    yield record, table


def _observations(row: Table, line: int) -> list[Table]:
    """An entity of the MCP memory server as one row for each observation; else no rows."""
    observed = row.get("observations")
    if observed is None or not (name := row.text("name")) or row.text(*_TEXTS):
        return []
    kind = row.text("entitytype", "entity_type")
    # An entity with no observation still gets a fact, so that relations can lead to it.
    texts = [text for item in _items(observed) if (text := as_text(item))]
    rows = []
    for text in texts or [f"{name} ({kind})" if kind else name]:
        fact = Table()
        fact.entries = [entry for entry in row if entry.key not in ("observations", "id")]
        for key, value in (("text", text), ("subject", name), ("tags", "-".join(kind.split()))):
            fact.add(key, value, line)
        rows.append(fact)
    return rows


def _as_json(value: Value) -> str:
    if isinstance(value, Table):  # not through a dict, which would lose a repeated key
        return "{" + ",".join(f"{json.dumps(e.typed_key)}:{_as_json(e.value)}" for e in value) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_as_json, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _bad_row(line: int, problem: str, remedy: str) -> Problem:
    return Problem(line, "bad-record", problem, remedy)


def _indented_rows(text: str) -> list[tuple[int, str]]:
    """The rows of a file that was saved as indented JSON; none unless all of it is sound."""
    rows: list[tuple[int, str]] = []
    if not _INDENTED.match(text):
        return rows
    line, counted, end = 1, 0, 0
    while found := _NEXT_OBJECT.search(text, end):
        try:
            end = _DECODER.raw_decode(text, found.start())[1]
        except (json.JSONDecodeError, RecursionError):
            return []
        line += text.count("\n", counted, found.start())
        counted = found.start()
        rows.append((line, text[counted:end]))
    return rows


def _objects(row: str, line: int, problems: list[Problem]) -> Iterator[Table]:
    """The objects on a line: usually one, but two if a row was appended with no line end."""
    rest = row.strip(" \t\ufeff\u00a0\u3000\x1a")
    if rest in ("[", "]") or rest.startswith(("//", "#", "```")):
        return
    start = 0
    while start < len(rest):
        try:
            parsed, end = _DECODER.raw_decode(rest, start)
            value = _value(parsed, line, 0)
        except json.JSONDecodeError as error:
            cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
            remedy = "write one whole JSON object on each line"
            problems.append(_bad_row(line, f"this row is no JSON: {cause}", remedy))
            return
        except RecursionError:
            problems.append(_bad_row(line, "this row nests too deeply", "flatten it"))
            return
        for item in value if isinstance(value, list) and value else [value]:
            if not isinstance(item, Table):
                problems.append(_bad_row(line, "this row is no JSON object", 'write {"text": "…"}'))
                return
            yield item
        start = found.start() if (found := _NEXT_VALUE.search(rest, end)) else len(rest)


_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str, strict=False
)


def _value(parsed: Any, line: int, depth: int) -> Value:
    if depth > limits.YAML_DEPTH:
        raise RecursionError
    if isinstance(parsed, str):
        return parsed if parsed.isascii() else _SURROGATE.sub("\ufffd", parsed)
    if isinstance(parsed, tuple):
        table = Table()
        for key, value in parsed:
            table.add(_SURROGATE.sub("", key), _value(value, line, depth + 1), line)
        return table
    if isinstance(parsed, list):
        return [_value(item, line, depth + 1) for item in parsed]
    return None if parsed is None else str(parsed).lower()


def _record(
    file: str, line: int, row: Table, redact: bool, problems: list[Problem]
) -> Record | None:
    text = row.text(*_TEXTS)
    triple = [row.text("subject", "entity"), row.text("predicate"), row.text("object")]
    in_links = file.lower() == LINKS
    sources = [as_text(v) for e in row if e.key == "source" for v in _items(e.value)]
    ends = row.text("from"), row.text("to", "target")
    if not ends[0] and (in_links or not (text or all(triple))):
        ends = (triple[0], triple[2]) if all(triple) else (row.text("source"), ends[1])
        sources = sources if all(triple) else []
    record = Record(
        file=file,
        line=line,
        statement=read_statement(row, lone_owner=as_flag(row.get("private")) is True),
        source_notes=tuple(note for source in sources for note in _notes_in(source)),
        source=bare_name(sources[0]) if sources else "",
    )
    if all(ends) and (in_links or not text):
        # The MCP memory server gives every link the `type` "relation", beside its `relationType`.
        keys = ("relation", "relationtype", "predicate")
        kind = row.text(*keys, "type") if row.get("type") == "relation" else row.text("type", *keys)
        return record._replace(
            ends=tuple(map(bare_name, ends)),
            type=plain_words(kind) or "related",
            link_id=plain_words(row.text("id")),
        )
    text = plain_words(text or (" ".join(triple) if all(triple) else ""), redact)
    if not text and (retracts := as_list(row.get("retracts"))):
        return Record(file, line, None, (), id=row.text("of"), retracts=tuple(retracts))
    if not text:
        needs = "`from` and `to`" if in_links else "`text`"
        problems.append(_bad_row(line, f"this row lacks {needs}", f"add {needs}, or remove it"))
        return None
    return record._replace(
        id=plain_words(row.text("id")),
        text=text,
        subject=" ".join(plain_words(triple[0], redact).split()),
        date=date_in(row, _DATES, "bad-record", problems),
        tags=read_tags(row.get("tags")),
        supersedes=tuple(as_list(row.get("supersedes"))),
        superseded_by=tuple(as_list(row.get("superseded_by"))),
    )


def _items(value: Value) -> list[Value]:
    if isinstance(value, Table):
        return [entry.value for entry in value]
    return value if isinstance(value, list) else [value]


def _notes_in(source: str) -> list[str]:
    if linked := _WIKILINK.findall(source):
        return [name.strip() for name in linked]
    found = _NOTE_FILE.fullmatch(source)
    return [found[1]] if found and "://" not in source else []

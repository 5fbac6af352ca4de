"""The files of records, parsed in runs of rows and cached by content: in memory, and on disk.

Rows are added at the end of a file, so one more changes only the last run.
"""

import pickle
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.findings import Finding, Problem
from teaparty_site.base.names import digest
from teaparty_site.base.parallel import map_all
from teaparty_site.workspace.digests import FileDigests, read_with_digest
from teaparty_site.workspace.parsed_files import File, unreadable
from teaparty_site.workspace.records import Record, RowTexts, read_rows, split_rows

Parsed = tuple[list[Record], list[Problem]]

_ROWS_PER_RUN = 500
_RUNS_PER_TASK = 4


class _Contents(NamedTuple):
    """One version of a file."""

    problems: list[tuple[int, str, str, str]]  # of the file as a whole
    runs: list[str]  # their keys, in order


class ParsedRecords:
    def __init__(self, digests: FileDigests, store: Path | None) -> None:
        self._digests, self._store = digests, store
        self._files: dict[str, _Contents] = {}
        self._packed: dict[str, bytes] = {}
        self._parsed: dict[str, Parsed] = {}

    def of(self, files: Sequence[File], redact: bool) -> tuple[list[Record], list[Finding]]:
        """What `read_records` gives for each of the files, joined."""
        if self._store and not self._files and (saved := read_cache(self._store)):
            self._files = {key: _Contents(*contents) for key, contents in saved[0].items()}
            self._packed = saved[1]
        before = self._files
        self._files = dict(self._contents(path, place, redact) for _, path, place in files)
        live = [key for contents in self._files.values() for key in contents.runs]
        # Only live runs are kept, so that a deleted row's text does not linger on disk.
        self._packed = {key: self._packed[key] for key in live}
        self._parsed = {k: self._parsed.get(k) or pickle.loads(self._packed[k]) for k in live}
        if self._store and (self._files != before if files else self._store.exists()):
            plain = {key: tuple(contents) for key, contents in self._files.items()}
            write_cache(self._store, (plain, self._packed))
        records: list[Record] = []
        findings: list[Finding] = []
        for (_, path, _), contents in zip(files, self._files.values(), strict=True):
            findings += (Problem(*problem).at(path) for problem in contents.problems)
            for found, problems in map(self._parsed.__getitem__, contents.runs):
                records += found
                findings += (problem.at(path) for problem in problems)
        return records, findings

    def _contents(self, path: str, place: str, redact: bool) -> tuple[str, _Contents]:
        """The file's key and contents. Its runs are in `_packed` afterwards."""
        key = f"{self._digests.digest_of(place)} {redact} {path}"
        if key in self._files:
            return key, self._files[key]
        found, data = read_with_digest(place, "records")
        self._digests.correct(place, found)  # it may have changed since the scan
        key = f"{found} {redact} {path}"
        if not isinstance(data, bytes):
            return key, _Contents([(*unreadable("file", data),)], [])
        problems: list[Problem] = []
        rows, damaged = split_rows(data, problems)
        runs = {}
        for start in range(0, len(rows), _ROWS_PER_RUN):
            run = rows[start : start + _ROWS_PER_RUN]
            lines, texts = zip(*run, strict=True)
            layout = repr((path, redact, damaged, lines, [*map(len, texts)]))
            runs[digest(layout + "".join(texts))] = run
        new = {name: run for name, run in runs.items() if name not in self._packed}
        parse = partial(_packed_run, path, damaged, redact)
        self._packed.update(zip(new, map_all(parse, [*new.values()], _RUNS_PER_TASK), strict=True))
        return key, _Contents([(*problem,) for problem in problems], [*runs])


def _packed_run(path: str, damaged: bool, redact: bool, rows: RowTexts) -> bytes:
    problems: list[Problem] = []
    records = [record for record, _ in read_rows(path, rows, damaged, redact, problems)]
    return pickle.dumps((records, problems))

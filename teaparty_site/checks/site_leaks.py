"""Look through a built site for what its seat may not read.

The measure is the site of a copy that never held anything hidden. A file that equals its
counterpart there is clean. In any other, words that the seat has no way to know are traced back
to the workspace.
"""

import re
from codecs import iterdecode
from collections.abc import Iterator, Mapping
from functools import partial
from html import unescape
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base import limits
from teaparty_site.base.decoding import decode
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import Seat, digest, ending_of, fold
from teaparty_site.base.streams import PIECE, Content, Streamed, are_same, content_digest, pieces
from teaparty_site.checks.narrow_copy import site_of_narrow_copy
from teaparty_site.checks.site_urls import dead_urls
from teaparty_site.site.emit import Outputs
from teaparty_site.workspace.files import open_file, read_file

_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W_\u3040-\u9fff\uac00-\ud7af]+")
_TAG = re.compile(r"<[^<>]*>")
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_RUN = 4  # words, or Chinese characters
_REBUILD = "build the site again, and do not publish this one"


def site_findings(views: WorkspaceViews, seat: Seat, folder: Path) -> Iterator[Finding]:
    if (folder / seat / "index.html").is_file() and not (folder / "index.html").exists():
        folder /= seat
    if not (folder / "index.html").is_file():
        raise UsageError(f"{folder} holds no built site\n  help: name one, as in site/{seat}")
    entries = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    for name, path in entries.items():
        if path.is_symlink():
            yield Finding(name, 1, "site-leak", "an upload would follow this link", _REBUILD)
    files = {
        name: path for name, path in entries.items() if path.is_file() and not path.is_symlink()
    }
    yield from dead_urls(files)
    with site_of_narrow_copy(views, seat) as clean:
        strange = {
            name: path
            for name, path in files.items()
            if name not in clean or not are_same(clean[name], Streamed.of_file(path))
        }
        traced = _trace(views, seat, strange, clean) if strange else {}
    for name in strange:
        if source := traced.get(name):
            message = f"it holds something from {source}, which {seat} may not read"
            yield Finding(name, 1, "site-leak", message, _REBUILD)
        else:
            message = f"the workspace no longer gives {seat} this file as it is"
            yield Finding(name, 1, "stale-file", message, "build the site again")


def _trace(
    views: WorkspaceViews, seat: Seat, strange: Mapping[str, Path], clean: Outputs
) -> dict[str, str]:
    """For each strange file that holds hidden material, one place that it comes from."""
    workspace, links = views.workspace, views.seen_by(seat)
    holders: dict[str, list[str]] = {}
    for name, path in strange.items():
        content = Streamed.of_file(path)
        for mark in {content_digest(content), *_marks(name), *_marks_of_file(content)}:
            holders.setdefault(mark, []).append(name)
    for name, make in clean.items():
        for mark in {content_digest(make), *_marks(name), *_marks_of_file(make)}:
            holders.pop(mark, None)
    for note in links.view.notes.values():
        for mark in _marks(note.source.text):
            holders.pop(mark, None)
    traced: dict[str, str] = {}

    def blame(marks: set[str], source: str) -> None:
        for mark in marks & holders.keys():
            for name in holders.pop(mark):
                traced.setdefault(name, source)

    record_files = {record.file for record in workspace.records}
    for source, place in workspace.files.items():
        is_text = source in record_files or source in views.decisions.notes
        whole = Streamed(partial(open_file, place))
        try:
            marks = {content_digest(whole)} - {digest(b"")}
        except OSError:
            continue
        if source in links.used_attachments:
            if source not in links.own_attachments:
                is_svg = ending_of(source) == "svg"
                blame(
                    marks | (_marks_of_file(whole) if is_svg else set()),
                    f"the hidden parts of {source}",
                )
        else:
            data = read_file(place) if is_text else b""
            blame(marks, source)
            for number, line in enumerate(decode(data).text.split("\n") if is_text else (), 1):
                blame(_marks(_unescaped(line)), f"{source}:{number}")
            if source not in links.view.notes:
                blame(_marks(source), source)
    return traced


def _marks_of_file(content: Content) -> set[str]:
    """The words of a text file, as far as the longest note could reach."""
    try:
        text = "".join(iterdecode(islice(pieces(content), limits.NOTE_BYTES // PIECE), "utf-8"))
    except UnicodeDecodeError:
        return set()
    text = _unescaped(text)
    return _marks(unescape(_TAG.sub(" ", text))) | set(_WORD.findall(fold(unquote(text))))


def _marks(text: str) -> set[str]:
    words = _WORD.findall(fold(text))
    runs = (" ".join(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1))
    return {*(word for word in words if len(word) > 3), *runs}


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)

"""Tokens and private keys in what `public`, or more than one seat, reads."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from teaparty_site.access.page_files import page_file_readers
from teaparty_site.access.policy import Seats
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.decoding import decode
from teaparty_site.base.findings import Finding
from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import PUBLIC, ending_of
from teaparty_site.base.secrets import find_secrets
from teaparty_site.base.streams import PIECE, Streamed, pieces
from teaparty_site.checks.places import places
from teaparty_site.workspace.files import open_file

_OVERLAP = 16 * 1024
_HELP = "remove it and revoke it; keep its successor in a secret store, and only its name here"


def secret_findings(views: WorkspaceViews) -> Iterator[Finding]:
    page_files = page_file_readers(views.decisions)
    for place in places(views):
        if _is_wide(place.readers) and place.path not in page_files:
            for kind, newlines, value in _secrets(place.text):
                line = place.line(views, newlines, value)
                yield _finding(place.path, line, kind, value, place.readers)
    for name, data in views.workspace.config.root_files.get(PUBLIC, ()):
        for kind, newlines, value in _secrets(data.decode(errors="replace")):
            yield _finding(name, newlines + 1, kind, value, frozenset({PUBLIC}))
    for path in {*views.workspace.attachments, *page_files}:
        ending = ending_of(path)
        if ending in MEDIA and ending != "svg":
            continue
        # Look before asking who reads it: that needs every seat's links.
        if found := set(_secrets_in_file(views.workspace.files[path])):
            readers = views.attachment_readers(path) | page_files.get(path, frozenset())
            if _is_wide(readers):
                for kind, newlines, value in found:
                    yield _finding(path, newlines + 1, kind, value, readers)


def _secrets_in_file(place: str) -> Iterator[tuple[str, int, str]]:
    """Pieces overlap, so a secret that lies across two is found, and some are found twice."""
    lines, before = 0, b""
    with suppress(OSError):  # an unreadable attachment has a finding of its own
        for piece in pieces(Streamed(partial(open_file, place))):
            data = before + piece
            is_whole = not before and len(piece) < PIECE
            is_wide = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
            text = decode(data).text if is_whole or is_wide else data.decode(errors="replace")
            # A file in UTF-16 has its byte order mark in the first piece alone.
            for kind, newlines, value in _secrets(text if is_whole else text.replace("\0", "")):
                yield kind, lines + newlines, value
            lines += data[:-_OVERLAP].count(b"\n")
            before = data[-_OVERLAP:]


def _is_wide(readers: Seats) -> bool:
    return PUBLIC in readers or len(readers) > 1


def _secrets(text: str) -> Iterator[tuple[str, int, str]]:
    newlines = done = 0
    for kind, start, end in find_secrets(text):
        newlines += text.count("\n", done, start)
        done = start
        yield kind, newlines, text[start:end]


def _finding(path: str, line: int, kind: str, value: str, readers: Seats) -> Finding:
    who = PUBLIC if PUBLIC in readers else ", ".join(sorted(readers))
    start = "" if kind == "private key" else f" (`{value[:4]}…`)"
    return Finding(path, line, "secret", f"this {kind}{start} is read by {who}", _HELP, about=value)

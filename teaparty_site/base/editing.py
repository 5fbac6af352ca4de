"""Change a file that people and other commands also write, and lose nothing."""

import os
import re
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from teaparty_site.base.decoding import WESTERN, Decoded, decode
from teaparty_site.base.disk import locked, write_atomically
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import digest

_LOCK_TIMEOUT = 120  # seconds
_LINE = re.compile(r"[^\r\n]*(?:\r\r\n|\r\n|\r|\n)|[^\r\n]+")
_held: set[tuple[int, str]] = set()


@contextmanager
def folder_locked(folder: Path) -> Iterator[None]:
    """Keep other teaparty writers out of a folder. The lock is re-entrant."""
    folder.mkdir(parents=True, exist_ok=True)
    key = threading.get_ident(), os.path.realpath(folder)
    if key in _held:
        yield
        return
    # On POSIX the folder itself is the lock: all writers agree on it, and it leaves no file.
    beside = Path(tempfile.gettempdir(), f"teaparty-{digest(key[1], 16)}.lock")
    with locked(folder if os.name == "posix" else beside, _LOCK_TIMEOUT):
        _held.add(key)
        try:
            yield
        finally:
            _held.discard(key)


def edit_file(place: Path, change: Callable[[str | None], str]) -> bool:
    """Replace a file's text (None if there is no file) by `change(text)`. True if it differs.

    It keeps its encoding and line ends. An editor takes no lock, so a file that changed
    meanwhile is left alone.
    """
    with folder_locked(place.parent):
        before = _bytes_of(place)
        decoded = decode(before or b"")
        if decoded.damaged:
            raise TeaPartyError(f"{place} has bytes that fit no encoding\n  help: save it as UTF-8")
        text = change(None if before is None else decoded.text)
        if before is not None and text == decoded.text:
            return False
        data = _encoded(text, decoded, before or b"")
        if data is None:
            raise TeaPartyError(
                f"{place} seems to be {decoded.encoding}, in which it cannot be changed safely\n"
                "  help: save it as UTF-8"
            )
        if _bytes_of(place) != before:
            raise TeaPartyError(f"{place} changed meanwhile, and was left alone\n  help: try again")
        write_atomically(place, data)
        return True


def _encoded(text: str, old: Decoded, before: bytes) -> bytes | None:
    """`text` in the file's encoding. None if that might spoil the old text or the new."""
    text = text.encode(errors="replace").decode()  # no encoding holds a lone surrogate
    try:
        data = encoded_like(before, old, text)
        if not old.guessed:
            return data
        lossless = before.decode(old.encoding).encode(old.encoding) == before
    except UnicodeError:
        return None
    # Nearly any bytes read as Windows-1252, so that guess is too weak to add new accents on.
    if old.encoding == WESTERN and not "".join(set(text) - set(old.text)).isascii():
        return None
    return data if lossless and decode(data).text == text else None


def encoded_like(data: bytes, old: Decoded, text: str) -> bytes:
    """`text` in the form of a file's bytes, which read as `old`. Raises UnicodeError."""
    if old.encode(old.text) == data:
        return old.encode(text)
    # Mixed line ends: the lines around the edit keep their own.
    saved = data[len(old.mark) :].decode(old.encoding)
    raw, was, now = _LINE.findall(saved), _LINE.findall(old.text), _LINE.findall(text)
    if len(raw) != len(was) or old.mark + saved.encode(old.encoding) != data:
        raise UnicodeError("the file does not encode to its own bytes")
    head = _alike(was, now)
    tail = _alike(was[head:][::-1], now[head:][::-1])
    middle = "".join(now[head : len(now) - tail]).replace("\n", old.newline)
    return old.mark + "".join([*raw[:head], middle, *raw[len(raw) - tail :]]).encode(old.encoding)


def _alike(one: list[str], other: list[str]) -> int:
    """How many lines the two begin with in common."""
    pairs = list(zip(one, other, strict=False))
    return next((count for count, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _bytes_of(place: Path) -> bytes | None:
    if place.is_symlink():
        raise TeaPartyError(f"{place} is a symbolic link\n  help: put the file itself there")
    try:
        return place.read_bytes()
    except FileNotFoundError:
        return None

"""Change a file that people and other commands also write, and lose nothing."""

import os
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
        data = old.encode(text)
        if not old.guessed:
            return data
        lossless = before.decode(old.encoding).encode(old.encoding) == before
    except UnicodeError:
        return None
    # Nearly any bytes read as Windows-1252, so that guess is too weak to add new accents on.
    if old.encoding == WESTERN and not "".join(set(text) - set(old.text)).isascii():
        return None
    return data if lossless and decode(data).text == text else None


def _bytes_of(place: Path) -> bytes | None:
    if place.is_symlink():
        raise TeaPartyError(f"{place} is a symbolic link\n  help: put the file itself there")
    try:
        return place.read_bytes()
    except FileNotFoundError:
        return None

"""Cache files. One that is damaged, or that other code wrote, reads as absent."""

import marshal
import os
import sys
import zlib
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from teaparty_site.base.disk import top_of_caches, write_atomically
from teaparty_site.base.names import digest

_PACKAGE = Path(__file__).parent.parent
# The libraries that shape output: the name to import, and the name to install.
_LIBRARIES = {
    **{name: name for name in ("comrak", "nh3", "pygments", "pathspec", "jinja2", "mkdocs")},
    "yaml": "PyYAML",
    "py_rust_stemmers": "py-rust-stemmers",
    "material": "mkdocs-material",
}


@cache
def code_version() -> bytes:
    """Changes with any file of this package, any library that shapes output, and Python.

    Installing the same code again keeps it. Reading all that code would slow every start, so
    the answer is noted beside the files' stamps, and stands while they do.
    """
    own: list[str] = []
    for folder, inner, names in os.walk(_PACKAGE):
        inner[:] = sorted(set(inner) - {"__pycache__"})
        own += (f"{folder}/{name}" for name in sorted(names))
    files = own + [spec.origin for name in _LIBRARIES if (spec := find_spec(name)) and spec.origin]
    states = [(file, (s := os.stat(file)).st_size, s.st_mtime_ns, s.st_ctime_ns) for file in files]
    stamps, note = digest(repr((sys.version, states))).encode(), top_of_caches() / "code-version"
    with suppress(OSError):
        if len(noted := note.read_bytes()) == 64 and noted.startswith(stamps):
            return noted[32:]
    version = _digest_of_code(own)
    if note.parent.is_dir():  # only `cache_folder` knows whether it may be made
        with suppress(OSError):
            write_atomically(note, stamps + version, 0o600)
    return version


def _digest_of_code(files: list[str]) -> bytes:
    from importlib.metadata import distributions

    versions = [[d.version for d in distributions(name=name)] for name in _LIBRARIES.values()]
    contents = [
        (file.removeprefix(str(_PACKAGE)), digest(Path(file).read_bytes())) for file in files
    ]
    return digest(repr((sys.version, versions, contents))).encode()


def pack(value: Any) -> bytes:
    """Plain data as bytes, after a header that holds the code's version and a checksum."""
    body = marshal.dumps(value)
    return _header(body) + body


def unpack(data: bytes) -> Any:
    """What was packed, or None if it is damaged or other code packed it."""
    body = memoryview(data)[40:]
    return marshal.loads(body) if data[:40] == _header(body) else None


def read_cache(file: Path) -> Any:
    try:
        return unpack(file.read_bytes())
    except OSError:
        return None


def write_cache(file: Path, value: Any) -> None:
    """`value` is plain data. A cache that cannot be written is only a slower next run."""
    temporary = file.with_name(f"{file.name}.{os.urandom(6).hex()}.tmp")
    with suppress(OSError):
        try:
            file.parent.mkdir(mode=0o700, exist_ok=True)
            with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as out:
                out.write(pack(value))
            temporary.replace(file)
        finally:
            temporary.unlink(missing_ok=True)


def _header(body: bytes | memoryview) -> bytes:
    return code_version() + b"%08x" % zlib.crc32(body)


class CacheStore:
    """Bytes by key, in sixteen files, so that one change rewrites only one of them.

    A key starts with a hexadecimal digest, whose first digit names its shard.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._shards: dict[str, dict[str, bytes]] = {}
        self._changed: set[str] = set()

    def get(self, key: str) -> bytes | None:
        return self._shard(key[0]).get(key)

    def put(self, key: str, value: bytes) -> None:
        self._shard(key[0])[key] = value
        self._changed.add(key[0])

    def save(self, live: Collection[str]) -> None:
        """Keep only `live` keys, so that a deleted note's text does not linger on disk."""
        for name in "0123456789abcdef":
            shard = self._shard(name)
            kept = {key: value for key, value in shard.items() if key in live}
            if name in self._changed or len(kept) < len(shard):
                write_cache(self._folder / name, kept)
        self._shards, self._changed = {}, set()

    def _shard(self, name: str) -> dict[str, bytes]:
        if name not in self._shards:
            stored = read_cache(self._folder / name)
            self._shards[name] = stored or {}
            if stored is None and (self._folder / name).exists():
                self._changed.add(name)
        return self._shards[name]

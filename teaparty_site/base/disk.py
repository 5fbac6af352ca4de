"""Atomic writes, file locks, and the folder that holds caches."""

import atexit
import os
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.names import digest

# Every built site holds this file: it is how we know what we may replace and must not read.
SITE_MARKER = ".teaparty-site"

_LONG_ON_WINDOWS = 248  # characters in the path of a folder; that of a file may have 259

held_locks: set[int] = set()  # their handles, for spawned workers to inherit; POSIX only


def typed_path(typed: str | os.PathLike[str]) -> Path:
    """With `~` expanded. `Path.expanduser` would raise on a name such as `~draft.md`."""
    return Path(os.path.expanduser(typed))


def top_of_caches() -> Path:
    """The folder that holds each workspace's cache folder."""
    if chosen := os.environ.get("TEAPARTY_CACHE"):
        return typed_path(chosen).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("teaparty")


def cache_folder(workspace: Path, *, lasting: bool = False) -> Path:
    """This workspace's private cache folder, made if need be.

    Where the usual one cannot be written, as in an agent's sandbox, a temporary one stands in.
    `lasting` forbids that, for records that a later command must find.
    It is named after the workspace's path. `TEAPARTY_CACHE_NAME` names one that moves about,
    but never its lasting records, which two workspaces must not share by mistake.
    """
    top = top_of_caches()
    # Caches hold pickles and private text: neither may come from, or land in, a shared folder.
    inside = top.resolve().is_relative_to(workspace.resolve())
    if inside and workspace.resolve() != Path.home().resolve():
        raise UsageError(
            f"the cache folder {top} is inside the workspace\n"
            "  help: set TEAPARTY_CACHE to a folder outside it"
        )
    name = None if lasting else os.environ.get("TEAPARTY_CACHE_NAME")
    folder = top / digest(os.fsencode(name or workspace.resolve()), 16)
    try:
        top.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _writable(folder)
    except OSError as error:
        with suppress(OSError):
            # With no temporary folder to write to, `tempfile` offers the current one.
            temporary = Path(tempfile.gettempdir()).resolve()
            if not lasting and not temporary.is_relative_to(workspace.resolve()):
                return _writable(_private_folder_in(temporary) / folder.name)
        raise TeaPartyError(
            f"cannot make the cache folder {folder}: {error.strerror}\n"
            "  help: set TEAPARTY_CACHE to a folder that you can write to"
        ) from error


def _writable(folder: Path) -> Path:
    """Make the folder and try a file in it: a sandbox's refusal does not show in permissions."""
    folder.mkdir(mode=0o700, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    return folder


@cache
def _private_folder_in(shared: Path) -> Path:
    """A folder that only this user can enter: the same each time, unless another took its name."""
    if os.name == "posix":
        folder = shared / f"teaparty-cache-{os.getuid()}"
        with suppress(OSError):
            folder.mkdir(mode=0o700, exist_ok=True)
            found = folder.lstat()
            is_private = found.st_uid == os.getuid() and not found.st_mode & 0o077
            if is_private and stat.S_ISDIR(found.st_mode):
                return folder
    import shutil

    folder = Path(tempfile.mkdtemp(prefix="teaparty-cache-", dir=shared))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def write_atomically(path: Path, data: bytes, mode: int = 0o644) -> None:
    """Replace `path` whole or not at all. A file that exists keeps its permissions."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with failures_named(path):
        handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=".teaparty-", suffix=".tmp")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            os.chmod(temporary, path.stat().st_mode & 0o7777 if path.exists() else mode)
            os.replace(temporary, path)
        except BaseException:
            Path(temporary).unlink(missing_ok=True)
            raise


def long_path_remedy(error: Exception) -> str:
    """What to do if Windows failed at a path for its length, which it reports as a missing file."""
    path = getattr(error, "filename", None)
    is_long = len(os.path.abspath(str(path))) >= _LONG_ON_WINDOWS
    if is_long and isinstance(error, FileNotFoundError) and os.name == "nt":
        return "the path is too long: turn on LongPathsEnabled in Windows, or use a shorter folder"
    return ""


@contextmanager
def failures_named(path: Path) -> Iterator[None]:
    """Make an `OSError` name `path`. A full disk names no file, or only a temporary one."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        raise


@contextmanager
def locked(lock_file: Path, seconds: float = 600) -> Iterator[None]:
    """Hold `lock_file` against other processes and threads. On POSIX it may be a folder."""
    lock_file.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        try:
            held.enter_context((_flocked if os.name == "posix" else _file_lock)(lock_file, seconds))
        except TimeoutError as error:
            raise TeaPartyError(
                f"another teaparty command has held {lock_file} for {seconds:.0f} s\n"
                "  help: let it finish, then try again"
            ) from error
        yield


@contextmanager
def _flocked(place: Path, seconds: float) -> Iterator[None]:
    """Workers share the lock, so the next command waits for those of a killed one.

    `filelock` would let go of it in each fork.
    """
    import fcntl

    flags = os.O_RDONLY if place.is_dir() else os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW
    handle, deadline = os.open(place, flags, 0o666), time.monotonic() + seconds
    try:
        while True:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    raise TimeoutError from None
                time.sleep(0.01)
        held_locks.add(handle)
        yield
    finally:
        held_locks.discard(handle)
        os.close(handle)


def _file_lock(place: Path, seconds: float) -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(place, timeout=seconds)

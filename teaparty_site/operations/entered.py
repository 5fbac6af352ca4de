"""The project that a session was entered with, so that leaving it needs no name."""

from pathlib import Path

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.disk import cache_folder
from teaparty_site.base.names import digest
from teaparty_site.operations.checkpoints import calling_session
from teaparty_site.operations.desk import Desk


def entered_project(desk: Desk) -> str | None:
    """Its folder."""
    folder: str | None = read_cache(_file(desk))
    return folder


def set_entered_project(desk: Desk, folder: str | None) -> None:
    if folder is None:
        _file(desk).unlink(missing_ok=True)
    else:
        write_cache(_file(desk), folder)


def _file(desk: Desk) -> Path:
    return cache_folder(desk.root) / "entered" / digest(repr((desk.seat, calling_session())))

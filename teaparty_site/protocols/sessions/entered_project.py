"""The project that a session was entered with, so that leaving it needs no name."""

from pathlib import Path

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.base.disk import cache_folder
from teaparty_site.base.names import digest
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.sessions.checkpoint_files import calling_session


def entered_project(actor: ActingSeat) -> str | None:
    """The folder of the project that this session was entered with, if any."""
    folder: str | None = read_cache(_file(actor))
    return folder


def set_entered_project(actor: ActingSeat, folder: str | None) -> None:
    if folder is None:
        _file(actor).unlink(missing_ok=True)
    else:
        write_cache(_file(actor), folder)


def _file(actor: ActingSeat) -> Path:
    return cache_folder(actor.root) / "entered" / digest(repr((actor.seat, calling_session())))

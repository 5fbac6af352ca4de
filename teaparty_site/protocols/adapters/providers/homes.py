"""The folders in which an agent starts, as one seat finds them: the workspace and its projects."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.decoding import decode
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import nfc
from teaparty_site.memory.acting_seat import ActingSeat

PACKAGE = ".teaparty/protocol"
_NOT_SETUP = {"node_modules", "__pycache__", ".git", ".venv", "worktrees"}


class Home(NamedTuple):
    folder: str  # "" for the workspace
    place: Path
    has_protocol: bool = True

    def path(self, inside: str) -> str:
        return posixpath.join(self.folder, inside)

    @property
    def texts(self) -> str:
        """The subfolder that holds the rules, skills and roles which all providers share."""
        return ".teaparty" if self.folder else PACKAGE

    def read(self, inside: str) -> str | None:
        place = self.place / inside
        if os.path.realpath(place) != str(place):
            raise TeaPartyError("it is a symbolic link, or lies behind one")
        try:
            decoded = decode(place.read_bytes())
        except FileNotFoundError:
            return None
        except OSError as error:
            raise TeaPartyError(f"it cannot be read: {error.strerror}") from None
        if decoded.damaged:
            raise TeaPartyError("it has bytes that fit no encoding")
        return decoded.text

    def files(self, inside: str) -> Iterator[str]:
        """The file, or all files below the folder. A link is listed and not followed."""
        place = self.place / inside
        if place.is_symlink() or place.is_file():
            yield inside
        elif place.is_dir() and os.path.realpath(place) == str(place) and os.access(place, os.R_OK):
            for name in sorted(set(os.listdir(place)) - _NOT_SETUP):
                yield from self.files(f"{inside}/{name}")


class Homes:
    """The folders that a seat finds, and what it may do in them."""

    def __init__(self, actor: ActingSeat) -> None:
        self.seat, self.may, self.root = actor.seat, actor.may, actor.root.resolve()
        self.decisions, self.view = actor.decisions(), actor.view()

    def all(self) -> list[Home]:
        """The workspace and each project. A hidden protocol counts as a missing one."""
        outside = self.decisions.workspace.outside
        places = {nfc(f"projects/{p.name}"): p for p in self.root.glob("projects/[!.]*")}
        places = {folder: p for folder, p in places.items() if p.is_dir() and not p.is_symlink()}
        places |= {folder: place.resolve() for folder, place in outside.items()}
        declared = {project.folder for project in self.view.projects}
        return [Home("", self.root)] + [
            Home(folder, places.get(folder, self.root / folder), folder in declared)
            for folder in sorted({*places, *declared} - {""})
            if folder in declared or self.may("read", f"{folder}/.teaparty/protocol.md")
        ]

    def way_up(self, home: Home) -> str:
        """The relative path from a home to the workspace."""
        return Path(os.path.relpath(self.root, home.place)).as_posix()

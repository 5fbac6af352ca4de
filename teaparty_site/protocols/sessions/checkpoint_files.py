"""A seat's checkpoints on disk. No note is read, since this runs after every reply."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from teaparty_site.base.decoding import decode
from teaparty_site.base.editing import edit_file, folder_locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import Seat, digest, word
from teaparty_site.protocols.sessions.checkpoint import FOLDER, Checkpoint, read_checkpoint
from teaparty_site.workspace.locate import seat_folders

MOST_KEPT = 30
_SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")


def calling_session() -> str | None:
    """The id of the provider's session that this command runs in."""
    return next(filter(None, map(os.environ.get, _SESSION_VARIABLES)), None)


def seat_folder(root: Path, seat: Seat) -> str:
    """The seat's folder, as it is spelt on disk."""
    own = (f for f in seat_folders(root) if word(f.name) == word(seat))
    return next((f.relative_to(root).as_posix() for f in own), f"seats/{seat}")


class Checkpoints:
    def __init__(self, root: Path, seat: Seat) -> None:
        self.path = f"{seat_folder(root, seat)}/{FOLDER}"
        self.folder = root.resolve() / self.path
        if self.folder.resolve() != self.folder:
            raise TeaPartyError(
                f"{self.path} leads through a symbolic link\n  help: put the folder itself there"
            )

    def place(self, session: str) -> Path:
        return self.folder / f"{digest(session.encode(errors='replace'), 12)}.md"

    def update(self, session: str, change: Callable[[Checkpoint], Checkpoint]) -> None:
        def rewrite(text: str | None) -> str:
            now = datetime.now(UTC).isoformat(timespec="milliseconds")
            before = read_checkpoint(text or "") or Checkpoint(started=now)
            return change(before)._replace(updated=now).text

        with folder_locked(self.folder):
            is_new = not self.place(session).exists()
            edit_file(self.place(session), rewrite)
            if is_new:
                kept = self._all()
                ranked = sorted(kept, key=lambda p: (kept[p].state != "ended", kept[p].updated))
                for place in ranked[:-MOST_KEPT]:
                    place.unlink(missing_ok=True)

    def close(self, project: str | None, projects: set[str]) -> None:
        """End the caller's checkpoint, and those on the same work that it took over from."""
        caller = calling_session()
        if not self.folder.is_dir() and not caller:
            return
        with folder_locked(self.folder):
            if caller:
                self.update(caller, lambda own: own._replace(state="ending"))
            kept = self._all()
            same = [
                place
                for place, one in kept.items()
                if one.state == "open" and set(one.projects(projects)) <= {project}
            ]
            same.sort(key=lambda place: kept[place].updated)
            if caller:  # one that has worked since the caller began is running beside it
                same = [p for p in same if kept[p].updated < kept[self.place(caller)].started]
            for place in same:
                self._mark(place, kept[place], "ended" if caller or place != same[-1] else "ending")

    def _mark(self, place: Path, checkpoint: Checkpoint, state: str) -> None:
        edit_file(place, lambda _: checkpoint._replace(state=state).text)

    def _all(self) -> dict[Path, Checkpoint]:
        places = (p for p in sorted(self.folder.glob("*.md")) if p.is_file() and not p.is_symlink())
        return {p: one for p in places if (one := read_checkpoint(decode(p.read_bytes()).text))}

"""A checkpoint: what a provider's session last said and wrote, kept as a private note."""

import json
from typing import NamedTuple

from teaparty_site.base.names import folders_above
from teaparty_site.notes.body import read_body
from teaparty_site.notes.header import with_header

FOLDER = ".teaparty/checkpoints"


class Checkpoint(NamedTuple):
    provider: str = ""
    # "ending": `session end` has run, and the reply that reports it has yet to stop.
    state: str = "open"  # or "ending", "ended"
    started: str = ""  # in UTC, so that they sort
    updated: str = ""
    folder: str = ""
    message: str = ""
    files: tuple[str, ...] = ()  # the latest last

    @property
    def text(self) -> str:
        # As a JSON string inside a code block, a message cannot form a link or a comment.
        data = json.dumps(self._asdict(), ensure_ascii=False, indent=2)
        return with_header("title: Checkpoint\nvisibility: private", f"```json\n{data}\n```\n")

    def projects(self, folders: set[str]) -> list[str]:
        """Those of these project folders that it worked in, the likeliest first."""
        places = (f"{self.folder}/.", *reversed(self.files))
        held = (max(folders.intersection(folders_above(p)), key=len, default="") for p in places)
        return list(dict.fromkeys(filter(None, held)))


def is_checkpoint(path: str) -> bool:
    """A checkpoint repeats an agent's last reply, which may well quote a readable note."""
    return f"/{FOLDER}/" in path


def read_checkpoint(text: str) -> Checkpoint | None:
    try:
        data = json.loads(found[0].text) if (found := read_body(text).fences("json")) else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(data, dict) or not isinstance(files := data.get("files"), list):
        return None
    texts = {key: str(data.get(key, "")) for key in Checkpoint._fields if key != "files"}
    return Checkpoint(**texts, files=tuple(map(str, files)))

"""Ask git about the past. Nothing here writes to the index or the work tree."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted

SYMBOLIC_LINK, SUBMODULE = "120000", "160000"


class TreeEntry(NamedTuple):
    mode: str
    blob: str
    path: str


def _git(folder: Path, *args: str, given: bytes = b"", failure: str = "") -> bytes:
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-C", str(folder), *args]
    try:
        done = subprocess.run(command, input=given, capture_output=True, check=False)
    except FileNotFoundError as error:
        raise UsageError("git is not installed\n  help: install it, and put it on PATH") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        remedy = "run this on a workspace inside a sound git repository"
        raise UsageError(failure or f"git says {quoted(said, 200)}\n  help: {remedy}")
    return done.stdout


def top_of(folder: Path) -> Path:
    return Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel")).rstrip("\r\n")).resolve()


def commit_of(top: Path, ref: str) -> str:
    failure = (
        f"no commit is called {quoted(ref)}\n"
        "  help: name a branch, tag or commit; in a shallow clone, fetch it first"
    )
    if ref.startswith("-"):
        raise UsageError(failure)
    args = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"
    found = _git(top, *args, failure=failure).decode().strip()
    if not found.isalnum():  # `^main` is answered with `^<id>`
        raise UsageError(failure)
    return found


def tree(top: Path, commit: str, folder: Path) -> list[TreeEntry]:
    """What the commit holds under `folder`, by paths from that folder."""
    prefix = "".join(f"{part}/" for part in folder.relative_to(top).parts)
    entries = []
    for row in _git(top, "ls-tree", "-r", "-z", commit, "--", prefix or ".").split(b"\0")[:-1]:
        about, _, name = os.fsdecode(row).partition("\t")
        mode, _, blob = about.split()
        path = name[len(prefix) :]
        if not {"", ".."} & set(path.split("/")):
            entries.append(TreeEntry(mode, blob, path))
    return entries


def contents(top: Path, entries: Sequence[TreeEntry]) -> list[bytes]:
    asked = "".join(f"{entry.blob}\n" for entry in entries).encode()
    data, position, found = _git(top, "cat-file", "--batch", given=asked), 0, []
    for entry in entries:
        start = data.index(b"\n", position) + 1
        size = data[position:start].split()[-1]
        if not size.isdigit():
            raise UsageError(f"git lacks the old {quoted(entry.path)}\n  help: fetch it first")
        found.append(data[start : start + int(size)])
        position = start + int(size) + 1
    return found


def without_history(folder: Path) -> set[str]:
    """The files and folders under `folder` that are ignored, or are repositories of their own."""
    others = "ls-files", "-z", "--others", "--exclude-standard"
    ignored = _git(folder, *others, "--ignored", "--directory").split(b"\0")
    nested = [path for path in _git(folder, *others).split(b"\0") if path.endswith(b"/")]
    return {os.fsdecode(path).rstrip("/") for path in (*ignored, *nested) if path}


def is_ignored(top: Path, folder: Path) -> bool:
    command = ["git", "-C", str(top), "check-ignore", "--quiet", "--", str(folder)]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0

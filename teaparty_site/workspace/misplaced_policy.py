"""Policy that stands where it is not read. To pass over it would open what it should close."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base import limits
from teaparty_site.base.decoding import decode
from teaparty_site.base.errors import UsageError
from teaparty_site.base.names import SITE_YML, NotePath, edit_distance, fold, folder_of, name_of

# Ansible and Antora have a `site.yml` too, with none of these keys at its top.
_POLICY_KEY = re.compile(r"^[\"']?(?:seats|folders|deny|exclude)[\"']?\s*[:：]", re.MULTILINE)
_AT_THE_ROOT = re.compile(r"(?:site|[._]?teaparty(?:[._-]site)?)\.ya?ml(?:\.txt)?")
_PROJECT = re.compile("projects/[^/]+")


class Misplaced(NamedTuple):
    """A policy file that is not read, for which `folder` is withheld."""

    folder: str
    path: str
    problem: str
    remedy: str


def refuse_misplaced_settings(root: Path, has_settings: bool) -> None:
    """Raises UsageError if a file that looks like our `site.yml` is somewhere else."""
    for file in _candidates(root, has_settings):
        try:
            with file.open("rb") as opened:
                text = decode(opened.read(limits.YAML_BYTES)).text
        except OSError:
            continue
        if found := _POLICY_KEY.search(text):
            line = text.count("\n", 0, found.start()) + 1
            remedy = "merge it into" if has_settings else "move it to"
            raise UsageError(
                f"{file.relative_to(root).as_posix()}:{line}: this is a policy, but only "
                f"{SITE_YML} is read\n  help: {remedy} {SITE_YML}"
            )


def _candidates(root: Path, has_settings: bool) -> Iterator[Path]:
    for child in sorted(root.glob("*")):
        if _AT_THE_ROOT.fullmatch(name := child.name.lower()):
            yield child
        # Beside a real `site.yml`, a file of a like name is a backup.
        elif not has_settings and resembles_home(name):
            files = (file for file in sorted(child.glob("*")) if file.is_file())
            yield from (f for f in files if re.search(r"^site|\.ya?ml", f.name.lower()))


def misplaced_in(folder: str, files: Collection[str]) -> Iterator[Misplaced]:
    """Given the names of the files in a folder that is called `.teaparty`, or nearly so."""
    above, is_home = folder_of(folder), fold(name_of(folder)) == ".teaparty"
    if not above or not (is_home or name_of(folder)[0] == "." or _PROJECT.fullmatch(fold(above))):
        return
    has_protocol = is_home and "protocol.md" in map(fold, files)
    for name in files:
        stem = re.split(r"[\s.(]", fold(name))[0]
        if is_home and fold(name) in ("site.yml", "site.yaml", "site.yml.txt"):
            problem = "this folder is a workspace of its own, and its policy is not read here"
            remedy = f"run the command in that folder, or `exclude` it in {SITE_YML}"
            yield Misplaced(above, f"{folder}/{name}", problem, remedy)
        elif not has_protocol and edit_distance(stem[:12], "protocol") <= 2:
            yield _misnamed_protocol(above, f"{folder}/{name}")


def protocols_outside_their_home(
    texts: Mapping[NotePath, str], projects: Collection[str]
) -> Iterator[Misplaced]:
    """Given each note that is called `protocol.md`, and the folders that have a real one."""
    for path, text in texts.items():
        folder = folder_of(path)
        if _PROJECT.fullmatch(fold(folder)) and folder not in projects and "owner_seats" in text:
            yield _misnamed_protocol(folder, path)


def _misnamed_protocol(project: str, path: str) -> Misplaced:
    problem = "a project's protocol is not read under this name"
    return Misplaced(project, path, problem, "rename it to `.teaparty/protocol.md` in the project")


def resembles_home(name: str) -> bool:
    """Whether a folder's name is `.teaparty`, give or take a slip."""
    name = name.lower()
    return ("tea" in name or "party" in name) and edit_distance(name[:12], ".teaparty") <= 2

"""A workspace's files, those of its outside projects among them, and what each counts as."""

import os
from pathlib import Path
from typing import BinaryIO

from teaparty_site.base import limits
from teaparty_site.base.disk import typed_path
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import SITE_YML, NotePath, ending_of, fold, is_base_or_canvas, is_html
from teaparty_site.workspace.config import Config
from teaparty_site.workspace.projects import read_project
from teaparty_site.workspace.records import FACTS, LINKS
from teaparty_site.workspace.scan import Listing
from teaparty_site.workspace.settings import SettingsReader

_NEVER_ATTACHED = (
    ".teaparty/site.yml",
    ".teaparty/site.yaml",
    ".teaparty/site.yml.txt",
    FACTS,
    LINKS,
)
_READ_ONLY = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)


def list_files(root: Path, config: Config) -> tuple[Listing, dict[str, Path]]:
    """The files, and the folder on disk behind each outside project."""
    listing = Listing(findings=list(config.findings))
    listing.add_tree(root, "", config.excluded)
    outside: dict[str, Path] = {}
    reader = SettingsReader(SITE_YML)
    for typed, line in config.projects:
        folder = _outside(root, typed)
        if not folder.is_dir():
            reader.report(
                line, f"the project {quoted(typed)} is no folder", "mend or remove its path"
            )
        elif folder.is_relative_to(root) or root.is_relative_to(folder):
            remedy = "list only outside folders; those under `projects/` are found by themselves"
            reader.report(line, f"the project {quoted(typed)} overlaps the workspace", remedy)
        else:
            prefix = f"projects/{outside_id(folder)}"
            if any(fold(path).startswith(fold(prefix) + "/") for path in listing.files):
                remedy = "give one of them another `project.id`"
                reader.report(line, f"two projects would appear as {quoted(prefix)}", remedy)
            outside[prefix] = folder
            listing.add_tree(folder, prefix + "/", config.excluded)
    reader.raise_problems()
    return listing, outside


def refuse_output_inside(root: Path, config: Config, output: Path) -> None:
    """The output holds every seat's site, so it may not be in a seat's or a project's folder.

    Under `seats/` it would count as a seat, and a project's folder is copied to its collaborators.
    """
    place = Path(os.path.realpath(output))
    top = place.relative_to(root).parts[:1] if place.is_relative_to(root) else ()
    inside = [f"{name}/" for name in top if fold(name) in ("seats", "projects", ".teaparty")]
    inside += [typed for typed, _ in config.projects if place.is_relative_to(_outside(root, typed))]
    if inside:
        raise UsageError(
            f"{output} is inside {inside[0]}, which is no place for every seat's site\n"
            "  help: give -o a folder of its own, such as site/ at the workspace's root"
        )


def outside_folders(root: Path, config: Config) -> list[Path]:
    return [_outside(root, typed) for typed, _ in config.projects]


def _outside(root: Path, typed: str) -> Path:
    return (root / typed_path(typed.replace("\\", "/"))).resolve()


def kind_of(path: str, config: Config) -> str:
    """`note`, `records`, `attachment`, `asset` (of a hand-made page) or `other`."""
    is_listed = bool(config.pages) and any(entry.holds(path) for entry in config.pages)
    if path[-3:].lower() == ".md" or is_base_or_canvas(path) or (is_listed and is_html(path)):
        return "note"
    if path.lower() in (FACTS, LINKS):
        return "records"
    ending = ending_of(path)
    attached = ending in MEDIA or ending in config.attachments
    if attached and not fold(path).endswith(_NEVER_ATTACHED):
        return "attachment"
    return "asset" if is_listed else "other"


def open_file(place: str) -> BinaryIO:
    """A listed file, to be read in pieces, unless it has turned into a symbolic link since."""
    return open(place, "rb", opener=lambda path, _: os.open(path, _READ_ONLY))


def read_file(place: str, most: int | None = None) -> bytes:
    """A listed file's bytes, unless it has turned into a symbolic link since.

    Raises OverflowError for one of more than `most` bytes.
    """
    handle = os.open(place, _READ_ONLY)
    try:
        size = os.fstat(handle).st_size
        if most is not None and size > most:
            raise OverflowError
        data = os.read(handle, size + 1)
        while len(data) != size and (more := os.read(handle, 1 << 24)):
            data += more
        return data
    finally:
        os.close(handle)


def outside_id(folder: Path) -> str:
    home = folder / ".teaparty"
    path = NotePath(f"projects/{folder.name}/.teaparty/protocol.md")
    try:
        data = b"" if home.is_symlink() else read_file(str(home / "protocol.md"), limits.NOTE_BYTES)
    except (OSError, OverflowError):
        return folder.name
    return read_project(path, data).declared.id

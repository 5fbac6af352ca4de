"""Find a workspace, its `site.yml` and its seats' folders."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.base.disk import typed_path
from teaparty_site.base.errors import UsageError
from teaparty_site.base.names import SITE_YML

if TYPE_CHECKING:
    from teaparty_site.workspace.config import Config

# Missing a policy because of how its file is spelt would open what it closes.
_CONFIG_NAMES = ("site.yml", "site.yaml", "site.yml.txt")
# `protocol sync` writes the way to the workspace into these files of an outside project.
_SYNCED_FILES = (".mcp.json", ".codex/config.toml")
_WAY_TO_WORKSPACE = re.compile(rb'"-w",\s*"([^"\0]+)"')


def find_root(given: str | os.PathLike[str] | None) -> Path:
    """The given folder; else the workspace that we stand in, or in a project of; else here."""
    if given is None:
        here = Path.cwd()
        return workspace_around(here) or here
    root = typed_path(given)
    if not root.is_dir():
        if meant := _meant_from_project_top(root):
            return meant
        problem = "is a file" if root.exists() else "does not exist"
        raise UsageError(
            f"the workspace {root} {problem}\n  help: give -w the folder that holds your notes"
        )
    root = root.resolve()
    if not _configs(root):
        _refuse_part_of_a_workspace(root)
    return root


def workspace_around(folder: Path) -> Path | None:
    """The nearest folder upward with a `site.yml`; else the workspace that lists this project."""
    return next(filter(_configs, (folder, *folder.parents)), None) or _workspace_listing(folder)


def _workspace_listing(folder: Path) -> Path | None:
    """The workspace whose `projects` holds this folder.

    A project's synced files and its neighbours only suggest where to look: `site.yml` decides.
    """
    tops = (folder, *folder.parents)
    for suggested in (_named_by_synced_files, _workspaces_beside):
        for top in tops:
            found = sorted({root for root in suggested(top) if _project_holding(root, folder)})
            if len(found) > 1:
                raise UsageError(
                    f"{folder} is in a project of {' and of '.join(map(str, found))}\n"
                    "  help: name one with -w; `teaparty protocol sync` makes it the default"
                )
            if found:
                return found[0]
    return None


def _named_by_synced_files(top: Path) -> list[Path]:
    ways: list[bytes] = []
    for name in _SYNCED_FILES:
        with suppress(OSError):
            if (top / name).is_file():
                ways += _WAY_TO_WORKSPACE.findall((top / name).read_bytes())
    return [Path(os.path.realpath(top / os.fsdecode(way))) for way in ways]


def _workspaces_beside(top: Path) -> list[Path]:
    """Only this user's: in a folder such as /tmp, anyone could make one that claims a project."""
    found = []
    with suppress(OSError):
        for name in os.listdir(top.parent):
            with suppress(OSError):
                owner = os.stat(f"{top.parent}/{name}/.teaparty").st_uid
                if os.name != "posix" or owner == os.getuid():
                    found.append((top.parent / name).resolve())
    return found


def _project_holding(root: Path, folder: Path) -> Path | None:
    """The outside project of the workspace `root` that holds `folder`, if there is one."""
    try:
        declared = load_config(root).projects if _configs(root) else ()
    except UsageError as error:
        # A neighbour's broken settings matter only if they may be meant for this folder.
        names = "|".join(re.escape(part) for part in folder.parts[len(root.parent.parts) :])
        text = ""
        with suppress(OSError, UsageError):
            text = "".join(file.read_text("utf-8", "replace") for file in _configs(root))
        if names and re.search(rf"[/\\]({names})(?![\w-])", text):
            raise UsageError(f"in {root}, which seems to list this folder:\n{error}") from error
        return None
    ways = (root / typed_path(typed.replace("\\", "/")) for typed, _ in declared)
    tops = (Path(os.path.realpath(way)) for way in ways)
    return next((t for t in tops if folder.is_relative_to(t) and not root.is_relative_to(t)), None)


def _meant_from_project_top(way: Path) -> Path | None:
    """Synced files give `-w` from a project's top folder, but sessions also run in subfolders."""
    here = Path.cwd()
    root = _workspace_listing(here) if way.parts[:1] == ("..",) else None
    top = root and _project_holding(root, here)
    return root if top and (top / way).resolve() == root else None


def _refuse_part_of_a_workspace(folder: Path) -> None:
    """Read alone, a workspace's subfolder would be free of the workspace's policy."""
    root = next((above for above in folder.parents if _configs(above)), None)
    if root is None:
        if listing := _workspace_listing(folder):
            raise UsageError(
                f"{folder} belongs to the workspace {listing}, whose policy it would escape\n"
                f"  help: give -w {listing}"
            )
        return
    inner = folder.relative_to(root)
    is_skipped = any(part[0] == "." and part.lower() != ".teaparty" for part in inner.parts)
    if not is_skipped and not load_config(root).excluded(f"{inner.as_posix()}/"):
        raise UsageError(
            f"{folder} is only a part of the workspace {root}, whose policy it would escape\n"
            f"  help: give -w {root}"
        )


def config_file(root: Path) -> Path | None:
    found = _configs(root)
    if len(found) > 1:
        names = " and ".join(str(path.relative_to(root)) for path in found)
        raise UsageError(f"{names} both hold a policy\n  help: keep only {SITE_YML}")
    if found and (found[0].is_symlink() or found[0].parent.is_symlink()):
        raise UsageError(f"{SITE_YML}:1: symbolic links are not followed\n  help: copy it here")
    return found[0] if found else None


def load_config(root: Path) -> "Config":
    from teaparty_site.workspace.config import decode_config, read_config
    from teaparty_site.workspace.misplaced_policy import refuse_misplaced_settings

    path = config_file(root)
    refuse_misplaced_settings(root, has_settings=bool(path))
    try:
        data = path.read_bytes() if path else None
    except OSError as error:
        raise UsageError(
            f"{SITE_YML}:1: it cannot be read: {error.strerror}\n  help: check its permissions"
        ) from error
    seats = [folder.name for folder in seat_folders(root)]
    if data is None:
        return replace(read_config(root, "", seats), has_file=False)
    return decode_config(root, data, seats)


def seat_folders(root: Path) -> list[Path]:
    return [
        folder
        for seats in _children(root, ("seats",))
        if not seats.is_symlink()
        for folder in _children(seats, None)
        if folder.is_dir() and not folder.is_symlink() and not folder.name.startswith(".")
    ]


def policy_places(root: Path) -> list[Path]:
    """The files and folders of which one must change for `load_config` to give another result."""
    return [root, *_children(root, (".teaparty", "seats")), *_configs(root)]


def _configs(root: Path) -> list[Path]:
    return [f for home in _children(root, (".teaparty",)) for f in _children(home, _CONFIG_NAMES)]


def _children(folder: Path, names: tuple[str, ...] | None) -> list[Path]:
    try:
        listed = sorted(os.listdir(folder))
    except PermissionError as error:
        if folder.name.lower() in (".teaparty", "seats"):
            raise UsageError(f"{folder} cannot be read\n  help: check its permissions") from error
        return []
    except OSError:
        return []
    return [folder / name for name in listed if names is None or name.lower() in names]

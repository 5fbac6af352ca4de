"""Find a workspace, its `site.yml` and its seats' folders."""

import os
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


def find_root(given: str | os.PathLike[str] | None) -> Path:
    """The given folder; else the nearest one upward with a `site.yml`; else this one."""
    if given is None:
        here = Path.cwd()
        return next((folder for folder in (here, *here.parents) if _configs(folder)), here)
    root = typed_path(given)
    if not root.is_dir():
        problem = "is a file" if root.exists() else "does not exist"
        raise UsageError(
            f"the workspace {root} {problem}\n  help: give -w the folder that holds your notes"
        )
    root = root.resolve()
    if not _configs(root):
        _refuse_part_of_a_workspace(root)
    return root


def _refuse_part_of_a_workspace(folder: Path) -> None:
    """Read alone, a workspace's subfolder would be free of the workspace's policy."""
    root = next((above for above in folder.parents if _configs(above)), None)
    if root is None:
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

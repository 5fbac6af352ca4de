"""Add a folder outside the workspace to `projects` in `site.yml`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from teaparty_site.base.disk import typed_path
from teaparty_site.base.editing import edit_file
from teaparty_site.base.errors import UsageError
from teaparty_site.base.names import SITE_YML
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.workspace.locate import config_file
from teaparty_site.workspace.settings_edit import YamlEditor


def typed_folder(actor: ActingSeat, typed: str) -> Path | None:
    """The outside folder that `typed` names, if it is a path such as `../Amber` or `.`."""
    path = typed_path(typed.replace("\\", "/"))
    if not (path.is_absolute() or typed == "." or path.parts[:1] == ("..",)):
        return None
    folder = Path(os.path.realpath(path))
    if folder.is_relative_to(actor.root) or actor.root.is_relative_to(folder):
        raise UsageError(
            f"{typed} overlaps the workspace\n"
            "  help: give an id, for a project under projects/, or a folder outside the workspace"
        )
    if not folder.is_dir():
        raise UsageError(f"{typed} is no folder\n  help: make it first, or give a project's id")
    if config_file(folder):
        raise UsageError(f"{typed} is a workspace itself\n  help: remove its {SITE_YML} first")
    return folder


@contextmanager
def listed(actor: ActingSeat, folder: Path | None) -> Iterator[bool]:
    """List the folder if need be, and say whether it was. An error takes it off the list again."""
    if folder is None or folder in actor.decisions().workspace.outside.values():
        yield False
        return
    actor.require("share", "")
    settings = config_file(actor.root)
    if settings is None:
        raise UsageError(f"{actor.root} has no {SITE_YML}\n  help: run `teaparty init` there first")
    originals = []

    def with_folder(text: str | None) -> str:
        originals.append(text or "")
        editor = YamlEditor(text or "")
        editor.add_item(["projects"], Path(os.path.relpath(folder, actor.root)).as_posix())
        return editor.text

    edit_file(settings, with_folder)
    try:
        actor.refresh()
        yield True
    except Exception:
        edit_file(settings, lambda _: originals[0])
        raise

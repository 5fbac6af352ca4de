"""What a provider must say about itself."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

# Adds our settings to a file. It takes the file's text, and the relative path from its folder to
# the workspace ("" for a folder inside the workspace), and whether the MCP server may write.
# For None, that stays as it is.
Merge = Callable[[str | None, str, bool | None], str]


class TextFolder(NamedTuple):
    """Where a provider keeps one kind of neutral text."""

    kind: str  # rules, skills or roles
    folder: str
    ending: str = ".md"
    reserved: tuple[str, ...] = ()  # names that the provider's own commands take

    def free_name(self, name: str) -> str:
        """The name under which a neutral text is generated here."""
        return f"teaparty-{name}" if name.lower() in self.reserved else name

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}{self.ending}"

    def name(self, path: str) -> str:
        """The name of the text at `path`; empty if the file is not one of this folder's."""
        if path.startswith(f"{self.folder}/") and path.lower().endswith(self.ending.lower()):
            return path[len(self.folder) + 1 : -len(self.ending)]
        return ""


class Provider(NamedTuple):
    name: str
    label: str  # in the inventory
    entry: str
    owns: tuple[str, ...]  # its files and folders
    text_folders: tuple[TextFolder, ...]
    settings: Mapping[str, Merge]
    legacy_folders: tuple[TextFolder, ...] = ()  # migrated, but never generated
    memory: tuple[str, ...] = ()
    deprecated: tuple[tuple[str, str], ...] = ()  # a path or folder, and why

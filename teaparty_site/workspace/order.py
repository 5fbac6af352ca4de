"""`order:` in `site.yml`: the notes and folders that come first in the navigation."""

from teaparty_site.base.data import Entry
from teaparty_site.base.names import note_path
from teaparty_site.workspace.settings import SettingsReader


def read_order(
    reader: SettingsReader, entry: Entry | None, text: str
) -> tuple[tuple[str, int], ...]:
    """Each path with its line in `text`. A list's items do not keep their lines when parsed."""
    if entry is None:
        return ()
    lines, line, paths = text.split("\n"), entry.line, []
    for typed in reader.texts(entry):
        line = next((n for n in range(line, len(lines) + 1) if typed in lines[n - 1]), line)
        paths.append((str(note_path(typed)), line))
    return tuple(paths)

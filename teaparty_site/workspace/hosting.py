"""The settings for moving a site in: `old_addresses`, `redirects` and a seat's `root_files`."""

import sys
from collections.abc import Iterator
from pathlib import Path

from teaparty_site.base.data import Entry, Table, as_text
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import ending_of, fold, folders_above, name_of, nfc, note_path
from teaparty_site.base.patterns import Matcher
from teaparty_site.site.old_addresses import SCHEMES
from teaparty_site.site.permalinks import fits_any_disk, why_unusable
from teaparty_site.view import Hosting, Redirect
from teaparty_site.workspace.settings import SettingsReader

_FILTERED = ("md", "base", "canvas", "jsonl", "yml", "yaml")
_MOST_BYTES = 5 << 20


def read_hosting(reader: SettingsReader, top: Table, root: Path) -> Hosting:
    """What holds for every seat."""
    redirects = (
        Redirect(nfc(entry.typed_key.strip()), nfc(as_text(entry.value)))
        for entry in reader.table(top.find("redirects"), None)
    )
    scheme = reader.choice(top.find("old_addresses"), tuple(SCHEMES))
    any_case = sys.platform in ("darwin", "win32") or (root / ".TEAPARTY").exists()
    return Hosting(scheme, tuple(sorted(redirects)), disk_ignores_case=any_case)


def read_root_files(
    reader: SettingsReader, entry: Entry, root: Path, denies: list[Matcher]
) -> tuple[tuple[str, bytes], ...]:
    """Each file's path in the site, with its bytes."""
    files: dict[str, bytes] = {}
    for name, path in _named(reader, entry):
        place = root.resolve() / path
        if not place.is_file() or place.resolve() != place:
            problem = f"the workspace has no plain file {quoted(path)}"
            reader.report(entry.line, problem, "give its path from the workspace's root")
        elif ending_of(path) in _FILTERED or any(matches(path) for matches in denies):
            problem = f"{quoted(path)} is a note, a record or a setting, or is denied to this seat"
            reader.report(entry.line, problem, "a root file is published whole: name another")
        elif place.stat().st_size > _MOST_BYTES:
            reader.report(entry.line, f"{quoted(path)} is over 5 MB", "link to it from a note")
        elif reason := _why_not(name, files):
            reader.report(entry.line, f"{quoted(name)} {reason}", "give the file another name")
        else:
            files[name] = place.read_bytes()
    return tuple(sorted(files.items()))


def _named(reader: SettingsReader, entry: Entry) -> Iterator[tuple[str, str]]:
    if isinstance(entry.value, Table):
        yield from ((note_path(e.typed_key), note_path(reader.text(e))) for e in entry.value)
        return
    for path in map(note_path, reader.texts(entry)):
        _, folder, rest = path.rpartition(".well-known/")
        yield folder + rest if folder else name_of(path), path


def _why_not(name: str, files: dict[str, bytes]) -> str:
    if not name or not fits_any_disk(name):
        return "is no name that every disk takes"
    others = set(map(fold, files))
    folders = {folder for other in others for folder in folders_above(other)}
    if fold(name) in others | folders or others.intersection(folders_above(fold(name))):
        return "is given twice"
    return "" if name == "robots.txt" else why_unusable(name)

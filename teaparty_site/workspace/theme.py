"""The `theme:` section of `site.yml`, and the files that it names. Every site gets them all."""

from pathlib import Path

from teaparty_site.base.data import Entry, Table, as_plain
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import note_path, word
from teaparty_site.view import Theme
from teaparty_site.workspace.settings import SettingsReader

THEME_SETTINGS = {
    "name": "Always `material`.",
    "logo": "An image for the header.",
    "favicon": "An image for the browser's tab.",
    "icon": "Material's icons by place, as in `{logo: material/sprout}`.",
    "palette": "Material's `primary`, `accent` and `scheme`.",
    "font": "Only `false`: a site loads no fonts from a third party. Set yours in `extra_css`.",
    "extra_css": "Style sheets, loaded after ours.",
    "custom_dir": "A folder of template overrides and further assets, as in MkDocs.",
}


def read_theme(reader: SettingsReader, top: Table, root: Path) -> Theme:
    table = reader.table(top.find("theme"), THEME_SETTINGS)
    reader.choice(table.find("name"), ("material",))
    reader.choice(table.find("font"), ("false",))
    options: dict[str, object] = {}
    files: dict[str, bytes] = {}

    def take(entry: Entry, typed: str) -> str:
        place = _place(reader, root, entry, typed)
        name = f"assets/theme/{len(files)}{place.suffix.lower() if place else ''}"
        if place and place.is_dir():
            reader.report(entry.line, f"{quoted(typed)} is a folder", "name a file")
        elif place:
            files[name] = place.read_bytes()
        return name

    for entry in table:
        if entry.key in ("logo", "favicon") and entry.value:
            options[entry.key] = take(entry, reader.text(entry))
        elif entry.key == "icon":
            options["icon"] = {e.key: reader.text(e) for e in reader.table(entry, None)}
        elif entry.key == "palette":
            options["palette"] = _palette(reader, entry)
    sheets = [entry for entry in (table.find("extra_css"), top.find("extra_css")) if entry]
    css = tuple(take(entry, typed) for entry in sheets for typed in reader.texts(entry))
    if custom := table.find("custom_dir"):
        files |= _overrides(reader, root, custom)
    return Theme(options, css, files)


def _palette(reader: SettingsReader, entry: Entry) -> object:
    """Of MkDocs' list of light and dark palettes, the first gives the colours."""
    several = isinstance(entry.value, list)
    first = entry.value[0] if isinstance(entry.value, list) and entry.value else entry.value
    table = reader.table(
        entry._replace(value=first), ("primary", "accent", "scheme", "media", "toggle")
    )
    kept = ("primary", "accent") if several else ("primary", "accent", "scheme")
    return {e.key: word(str(as_plain(e.value))) for e in table if e.key in kept}


def _place(reader: SettingsReader, root: Path, entry: Entry, typed: str) -> Path | None:
    for base in (root, root / ".teaparty"):
        place = (base / note_path(typed)).resolve()
        if place.exists() and place.is_relative_to(root.resolve()):
            return place
    remedy = "give its path from the workspace's root"
    reader.report(entry.line, f"the workspace has no {quoted(typed)}", remedy)
    return None


def _overrides(reader: SettingsReader, root: Path, entry: Entry) -> dict[str, bytes]:
    folder = _place(reader, root, entry, reader.text(entry))
    found = sorted(folder.rglob("*")) if folder else []
    files = [file for file in found if file.is_file() and not file.is_symlink()]
    private = (".md", ".jsonl", ".yml")
    if folder and (folder.is_file() or any(file.suffix.lower() in private for file in files)):
        problem = "`custom_dir` is published to every site, so it must hold nothing but the theme"
        reader.report(entry.line, problem, "give it a folder with no notes, records or settings")
        return {}
    return {file.relative_to(folder or root).as_posix(): file.read_bytes() for file in files}

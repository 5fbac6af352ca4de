"""Record an installed release, with its `mcp` extra, in a folder here that is named for its version.

    RELEASE/bin/python tests/released/record.py

Run it once for each release, and commit the folder. The tests pick up every such folder.
"""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

import yaml
from click.testing import CliRunner
from released_surface import PARTS, answers, commands
from released_workspace import pack, unpack, write_files, write_workspace

import teaparty_site
from teaparty_site.cli import teaparty

HERE = Path(__file__).resolve().parent

# A value for every key of site.yml. The files that it names are made by the test.
SETTINGS = """
name: Old Town
language: zh
owner: k
seats:
  k: {title: K, home: a.md, url: "https://example.com/", pages_project: old-town, gate: password}
  guest:
    gate: {kind: access, team: oldtown, audiences: [AUD], emails: [k@example.com], service_tokens: [ID.access]}
folders:
  a: {visibility: restricted, owner: k, access: {read: [guest], write: [k], share: [k]}}
  b: {publish: true, draft: false, published: true}
  c: {private: true}
  d: {access.read: [guest], access.write: [k], access.share: [k]}
deny: [{path: "**/health/**", seats: [guest]}]
projects: [../outside]
exclude: [drafts/]
attachments: [csv]
properties: [origin]
unresolved_links: redact
strict_line_breaks: true
protocol_pages: false
extra_css: [extra.css]
theme:
  name: material
  logo: logo.png
  favicon: logo.png
  icon: {logo: material/sprout}
  palette: {primary: deep orange, accent: teal, scheme: slate, media: screen, toggle: {name: Dark}}
  font: false
  extra_css: [extra.css]
  custom_dir: theme
"""
TABLES = ("", "seats k", "seats guest gate", "theme", "theme palette")


def known_keys(root, place):
    """Given a number where a table belongs, the command lists the table's keys."""
    value = 1
    for key in reversed(place.split()):
        value = {key: value}
    write_files(root, {".teaparty/site.yml": json.dumps(value)})
    said = CliRunner().invoke(teaparty, ["check", "-w", str(root)]).output
    return re.search("the keys are (.*)", said)[1].split(", ")


def every_setting(root):
    settings = yaml.safe_load(SETTINGS)
    settings["checks"] = dict.fromkeys(known_keys(root, "checks"), "error")
    for place in TABLES:
        table = settings
        for key in place.split():
            table = table[key]
        assert not (new := set(known_keys(root, place)) - table.keys()), f"add to SETTINGS: {new}"
    return yaml.safe_dump(settings, sort_keys=False)


def record(scratch, folder):
    folder.mkdir(exist_ok=True)
    write_workspace(scratch / "written")
    pack(scratch / "written", archive := folder / "workspace.tar.xz")
    files = {"site.yml": every_setting(scratch / "settings")}
    for name, part in PARTS.items():
        lines = set(part(unpack(archive, scratch / name / "town")))
        # A field with its type says that the field is there.
        implied = {line.rpartition(": ")[0] for line in lines if "$" in line}
        lines -= implied
        files[f"{name}.txt"] = "".join(f"{line}\n" for line in sorted(lines))
    for name, command in commands():
        if any("--json" in parameter.opts for parameter in command.params):
            assert f"{name} $" in files["json_fields.txt"], f"add `{name}` to WITH_JSON"
    found = answers(unpack(archive, scratch / "answers/town"))
    rows = (f"{json.dumps(line)}: {json.dumps(a, ensure_ascii=False)}" for line, a in found.items())
    files["answers.json"] = "{\n" + ",\n".join(rows) + "\n}\n"
    assert not any(str(scratch) in text for text in files.values()), "an absolute path"
    write_files(folder, files)


if __name__ == "__main__":
    if Path(teaparty_site.__file__).is_relative_to(HERE.parent.parent / "teaparty_site"):
        sys.exit("This is the working copy. Use the release's Python, without PYTHONPATH.")
    for variable in list(os.environ):
        if variable.startswith(("TEAPARTY_", "CLOUDFLARE_", "GITHUB_", "CODEX_", "CLAUDE")):
            del os.environ[variable]
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["TEAPARTY_CACHE"] = f"{temporary}/cache"
        record(Path(temporary).resolve(), HERE / teaparty_site.__version__)

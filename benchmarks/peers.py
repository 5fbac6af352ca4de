"""Hugo, Zensical and stock Material, each set up to build the same notes."""

import re
import shutil
import sys
from pathlib import Path

import yaml

_PAGE = "<!doctype html><title>{{ .Title }}</title><h1>{{ .Title }}</h1>{{ .Content }}"
_LIST = (
    _PAGE + '<ul>{{ range .Pages }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}</ul>'
)
_HUGO = """baseURL = "/"
disableKinds = ["rss", "sitemap"]
[frontmatter]
date = []
lastmod = []
publishDate = []
expiryDate = []
[markup.goldmark.renderer]
unsafe = true
"""
_RESERVED = re.compile(r"^(url|type|layout|aliases|slug|lang|kind|path)(?=:)", re.MULTILINE)
_HEADER = re.compile(r"---\n(.*?)\n---", re.DOTALL)


def hugo(vault: Path, folder: Path, program: str) -> list[object]:
    """Bare pages and lists, with no wikilinks, backlinks, search or graph."""
    for note in vault.rglob("*.md"):
        if not any(part.startswith(".") for part in note.relative_to(vault).parts):
            copy = folder / "content" / note.relative_to(vault)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(_fit_for_hugo(note.read_text(errors="replace")))
    (folder / "layouts").mkdir()
    for name, text in {"single": _PAGE, "list": _LIST}.items():
        (folder / "layouts" / f"{name}.html").write_text(text)
    (folder / "hugo.toml").write_text(_HUGO)
    return [program, "--quiet", "--source", folder, "--destination", folder / "site"]


def _fit_for_hugo(text: str) -> str:
    """Hugo stops at a header that it cannot read, and takes some keys and braces as orders."""
    if header := _HEADER.match(text):
        try:
            sound = isinstance(yaml.load(header[1], yaml.CSafeLoader), dict)
        except (yaml.YAMLError, ValueError):
            sound = False
        top = _RESERVED.sub(r"x_\1", header[0]) if sound else "---\n---"
        text = top + text[header.end() :]
    elif text.lstrip().startswith(("{", "-", "+", "#+")):
        text = "---\n---\n" + text
    return text.replace("{{<", "{ {<").replace("{{%", "{ {%")


def material(vault: Path, folder: Path) -> list[object]:
    _mkdocs_site(vault, folder)
    return [sys.executable, "-m", "mkdocs", "build", "--quiet", "-f", folder / "mkdocs.yml"]


def zensical(vault: Path, folder: Path, program: str) -> list[object]:
    _mkdocs_site(vault, folder)
    return [program, "build", "-f", folder / "mkdocs.yml"]


def _mkdocs_site(vault: Path, folder: Path) -> None:
    shutil.copytree(vault, folder / "docs", ignore=shutil.ignore_patterns(".*"))
    (folder / "mkdocs.yml").write_text("site_name: Notes\ntheme: {name: material}\n")

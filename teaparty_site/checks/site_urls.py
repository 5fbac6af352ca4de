"""Internal URLs in a built site that lead nowhere."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from teaparty_site.base.findings import Finding, quoted
from teaparty_site.site.headers import HAND_MADE

_TAG = re.compile(r"<[a-zA-Z][^<>]*\s(?:href|src)=[^<>]*>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s([\w:-]+)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ID = re.compile(r"""<[^<>]*?\sid=["']?([^"'>]+)""")
_OUTSIDE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")


def dead_urls(files: Mapping[str, Path]) -> Iterator[Finding]:
    @cache
    def ids(page: str) -> frozenset[str]:
        return frozenset(map(unescape, _ID.findall(_text(files[page]))))

    @cache
    def problem(folder: str, address: str, fragment: str) -> str:
        path = posixpath.normpath(posixpath.join(folder, unquote(address))).lstrip("/")
        spellings = path, posixpath.normpath(f"{path or '.'}/index.html"), f"{path}.html"
        page = next((spelling for spelling in spellings if spelling in files), None)
        if page is None:
            return "is not in the site"
        is_anchor = fragment and not fragment.startswith("node=")  # which the explorer reads
        lands = not is_anchor or not page.endswith(".html") or unquote(fragment) in ids(page)
        return "" if lands else "names no anchor of its page"

    for path, file in files.items():
        for line, url in _urls(path, file):
            address, _, fragment = url.partition("#")
            address = address.partition("?")[0] or posixpath.basename(path)
            if wrong := problem(posixpath.dirname(path), address, fragment):
                message = f"{quoted(url, 120)} {wrong}"
                yield Finding(path, line, "dead-url", message, "build the site again")


def _urls(path: str, file: Path) -> Iterator[tuple[int, str]]:
    if path == "graph.json":
        try:
            yield from ((1, str(node["url"]) or "./") for node in json.loads(_text(file))["nodes"])
        except (ValueError, KeyError, TypeError):
            yield 1, "(a graph that can be read)"
    elif path.endswith(".html") and not path.startswith(HAND_MADE):  # `check` reads those itself
        html, line, position = _text(file), 1, 0
        for tag in _TAG.finditer(html):
            line += html.count("\n", position, tag.start())
            position = tag.start()
            for name, *values in _ATTRIBUTE.findall(tag[0]):
                url = unescape("".join(values)).strip()
                if name.lower() in ("href", "src") and url and not _OUTSIDE.match(url):
                    yield line, url


def _text(file: Path) -> str:
    return file.read_bytes().decode(errors="replace")

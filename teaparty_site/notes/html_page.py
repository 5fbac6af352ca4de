"""What a hand-made HTML page says and uses, and the Markdown that stands for it in a view."""

import posixpath
import re
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import quote, unquote

from teaparty_site.base.names import ending_of, folder_of, is_html, nfc
from teaparty_site.notes.document import Source

_UNSEEN = {"script", "style", "template", "title"}
_INLINE = {
    *("a", "abbr", "b", "cite", "code", "em", "i", "kbd", "mark", "q", "s", "small"),
    *("span", "strong", "sub", "sup", "time", "tspan", "u"),
}
_LOADED_LINKS = {"stylesheet", "icon", "preload", "modulepreload"}
_HAS_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


class Address(NamedTuple):
    url: str
    line: int
    is_loaded: bool  # with the page, and not on a click


class HtmlPage(HTMLParser):
    def __init__(self, path: str, html: str) -> None:
        super().__init__()
        self.title = self.heading = ""
        self.meta: dict[str, tuple[str, int]] = {}  # by name: the content and its line
        self.addresses: list[Address] = []
        self._code: list[tuple[int, str]] = []
        self._path, self._unseen, self._link = path, "", ""
        self._blocks: list[tuple[int, list[str]]] = []
        self._in_block = self._in_heading = False
        self.feed(html.replace("<![", "<!-["))  # the parser raises on an unknown `<![section`
        self.close()

    @property
    def source(self) -> Source:
        """A paragraph for each run of visible text. Only links to notes and pages are markup."""
        text = "".join(f"{' '.join(''.join(parts).split())}\n\n" for _, parts in self._blocks)
        lines = [line for line, _ in self._blocks for _ in range(2)]
        return Source(text, 1, (*lines, lines[-1] if lines else 1))

    @property
    def code(self) -> Source:
        """What is published and not shown: scripts, comments and the values of attributes."""
        lines = [line + n for line, text in self._code for n in range(text.count("\n") + 1)]
        return Source("\n".join(text for _, text in self._code), 1, tuple(lines) or None)

    def handle_comment(self, data: str) -> None:
        self._code.append((self.getpos()[0], data))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given, line = {name: (value or "").strip() for name, value in attrs}, self.getpos()[0]
        self._code += ((line, value) for name, value in given.items() if name != "alt")
        if tag == "meta":
            self.meta[given.get("name", "").lower()] = given.get("content", ""), line
        is_loaded = tag != "link" or not _LOADED_LINKS.isdisjoint(given.get("rel", "").split())
        for name in ("src", "poster", "data" if tag == "object" else "href"):
            if given.get(name) and is_loaded and tag != "base":
                self.addresses.append(Address(given[name], line, tag not in ("a", "area")))
        if tag not in _INLINE:
            self._end_block()
        if tag in _UNSEEN:
            self._unseen = self._unseen or tag
        elif tag == "h1":
            self._in_heading = not self.heading
        elif tag == "a":
            target = path_of(given.get("href", ""), self._path) or ""
            self._link = target if is_document(target) else ""
        elif tag == "img":
            self.handle_data(given.get("alt", ""))
            self._end_block()

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen = ""
        elif tag == "a" and self._link:
            self._add(self._as_link(""))
        elif tag == "h1":
            self._in_heading = False
        if tag not in _INLINE:
            self._end_block()

    def handle_data(self, data: str) -> None:
        if self._unseen == "title" and not (self.title or self._blocks):
            self.title = data
        elif self._unseen:
            self._code.append((self.getpos()[0], data))
        if self._unseen or not (self._in_block or data.strip()):
            return
        self.heading += data if self._in_heading else ""
        words = _PUNCTUATION.sub(r"\\\g<0>", data)
        self._add(self._as_link(words) if self._link and data.strip() else words)

    def _as_link(self, words: str) -> str:
        target, self._link = self._link, ""
        return f"[{words}](/{quote(target)})"

    def _add(self, markdown: str) -> None:
        if not self._in_block:
            self._blocks.append((self.getpos()[0], []))
        self._in_block = True
        self._blocks[-1][1].append(markdown)

    def _end_block(self) -> None:
        self._in_block = False


def is_document(path: str) -> bool:
    return is_html(path) or ending_of(path) == "md"


def path_of(url: str, page: str) -> str | None:
    """The workspace path that a page's URL names. None for one that is not relative to the page."""
    address = re.split("[?#]", url)[0]
    if not address or _HAS_SCHEME.match(address) or address.startswith("/"):
        return None
    address += "index.html" if address.endswith("/") else ""
    path = posixpath.normpath(posixpath.join(folder_of(page), nfc(unquote(address))))
    return None if path.partition("/")[0] == ".." else path

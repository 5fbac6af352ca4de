"""One value as HTML. A value is a user's text, so only `notes/` may turn it into markup."""

import datetime
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape

from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import NotePath, ending_of, fold, stem_of
from teaparty_site.notes import markup
from teaparty_site.notes.comments import cut_comments
from teaparty_site.notes.document import Dialect, Document, Ref, Source
from teaparty_site.notes.escaping import as_text
from teaparty_site.notes.inline import plain_words, uncommented, writable
from teaparty_site.notes.raw_html import SCHEMES
from teaparty_site.query.values import (
    Duration,
    Html,
    Icon,
    Image,
    Link,
    Value,
    WebLink,
    moment,
    text_of,
)
from teaparty_site.query.vault import File
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.context import Site

_ONLY_WORDS = re.compile(r"(?![0-9]+\.(?: |$))[^\W_](?:[^\W_]|[ ,.'?/，。、-])*")
_ON_THE_WEB = re.compile(r"https?://\S+", re.IGNORECASE)
_COLOUR = re.compile(r"#(?:[0-9a-fA-F]{3}){1,2}")
_GLYPHS = {"star": "★", "heart": "♥", "check": "✓", "x": "✕", "circle": "○", "flag": "⚑"}
_GLYPHS |= {"arrow-right": "→", "arrow-left": "←", "arrow-up": "↑", "arrow-down": "↓"}
_GLYPHS |= {"plus": "+", "minus": "−"}


class Cells:
    """Throughout, `file` is the file from which the links in a text are resolved."""

    def __init__(self, site: Site, fill: Callable[[str, Document], str], is_markdown: bool) -> None:
        """`fill` gives the HTML of a document, as if it had been typed in a file."""
        self._site, self._fill, self._is_markdown = site, fill, is_markdown
        self._dialect = site.view.settings.dialect

    def html(self, value: Value, file: str) -> str:
        if isinstance(value, str):
            return self._text(value, file)
        if isinstance(value, File):
            return self._link(Link(value.path), file)
        if isinstance(value, Link):
            return self._link(value, file)
        if isinstance(value, bool) and not self._is_markdown:
            name = self._site.words["result_yes" if value else "result_no"]
            state = " data-on" * value
            return f'<span class="tp-flag" role="img" aria-label="{name}"{state}></span>'
        if isinstance(value, datetime.date):
            return f"<time>{text_of(value)}</time>"
        if isinstance(value, list):
            return _several([self.html(item, file) for item in value])
        if isinstance(value, Mapping):
            pairs = value.items()
            return _several([f"{self.words(key)}: {self.html(item, file)}" for key, item in pairs])
        if isinstance(value, WebLink):
            label = self._label(value.label, file) or self.words(value.url)
            is_safe = value.url.partition(":")[0].lower() in SCHEMES and ":" in value.url
            return f"{markup.external_link(value.url)}{label}</a>" if is_safe else label
        if isinstance(value, Image):
            url = self._picture(value, file)
            return markup.image(url, "", "") if url else ""
        if isinstance(value, Html):
            # On one line inside a tag, it is a block of raw HTML in which nothing is Markdown.
            html = self.markdown(f"<div>{' '.join(value.text.split())}</div>", file)
            return html[5:-6] if html.count("<div") == 1 and html.endswith("</div>") else html
        if isinstance(value, Icon):
            name = self.words(value.name)
            if glyph := _GLYPHS.get(value.name.removeprefix("lucide-")):
                return f'<span role="img" aria-label="{name}">{glyph}</span>'
            return f'<span class="tp-quiet">{name}</span>'
        return self.words(text_of(value))

    def words(self, text: str) -> str:
        """Text in which nothing is live, such as a column's name."""
        if self._dialect.redact:
            return escape(plain_words(text, redact=True))
        return escape(uncommented(writable(text)))

    def markdown(self, text: str, file: str) -> str:
        if _ONLY_WORDS.fullmatch(text) and "www." not in text:
            return escape(text, False)
        html = self._fill(file, _document(text, self._dialect)).strip()
        is_one_paragraph = html.startswith("<p>") and html.find("</p>") == len(html) - 4
        return html[3:-4] if is_one_paragraph else html

    def cover(self, value: Value, file: str) -> str:
        """A card's picture or colour. With neither, it is an empty frame."""
        if isinstance(value, str) and _COLOUR.fullmatch(value):
            return f'<div class="tp-result__cover" style="background:{value}"></div>'
        url = self._picture(value, file)
        return f'<div class="tp-result__cover">{markup.image(url, "", "") if url else ""}</div>'

    def _text(self, text: str, file: str) -> str:
        if self._is_markdown:
            return self.markdown(text, file)
        if text.startswith("#") and (url := self._site.addresses.tags.get(fold(text[1:]))):
            return f'<a class="tp-tag" href="{ROOT}{url}">{self.words(text)}</a>'
        if _ON_THE_WEB.fullmatch(text):
            return self.html(WebLink(text), file)
        if "[[" in text or "://" in text:
            return self.markdown(as_text(" ".join(uncommented(text).split())), file)
        return self.words(text)

    def _label(self, label: Value, file: str) -> str:
        is_drawn = isinstance(label, Icon | Image)
        return self.html(label, file) if is_drawn else self.words(text_of(label))

    def _link(self, link: Link, file: str) -> str:
        site, label = self._site, self._label(link.label, file)
        words = label or escape(stem_of(plain_words(link.path)) or link.anchor)
        if link.exists and (note := site.view.notes.get(NotePath(link.path))):
            anchor = site.parts.anchor(note, link.anchor) if link.anchor else None
            url = site.addresses.notes[note.path] + (anchor.fragment if anchor else "")
            if anchor and not label and not link.anchor.startswith("^"):
                words += f" › {self.words(link.anchor.rpartition('#')[2])}"
            return f'<a class="tp-link" href="{ROOT}{url}">{words}</a>'
        if link.embed and (picture := self._picture(link, file)):
            size = text_of(link.label) if re.fullmatch("[0-9]{1,4}", text_of(link.label)) else ""
            return markup.image(picture, stem_of(link.path), size)
        if link.exists and (address := self._attachment(link.path)):
            return f'<a class="tp-file" href="{address}">{words}</a>'
        # Hidden or missing: the two must look alike, with the target in no attribute.
        return f'<span class="tp-unresolved">{words}</span>'

    def _attachment(self, path: str) -> str:
        url = self._site.addresses.file(path) if path in self._site.links.used_attachments else None
        return ROOT + url if url else ""

    def _picture(self, value: Value, file: str) -> str:
        """The address of the first picture that a value names, if the seat has it."""
        if isinstance(value, list):
            return next(filter(None, (self._picture(item, file) for item in value)), "")
        if isinstance(value, Image | WebLink):
            return self._picture(value.source if isinstance(value, Image) else value.url, file)
        if isinstance(value, str) and value:
            if _ON_THE_WEB.fullmatch(value):
                return markup.encoded(value)
            value = self._site.vault.link(Ref("embed", value.strip("![]").partition("|")[0]), file)
        if isinstance(value, File) or (isinstance(value, Link) and value.exists):
            is_picture = MEDIA.get(ending_of(value.path)) == "image"
            return self._attachment(value.path) if is_picture else ""
        return ""


def sort_attribute(value: Value) -> str:
    """The number by which the browser sorts a value. Without one, it sorts by the text shown."""
    if isinstance(value, datetime.date):
        value = (moment(value) - datetime.datetime(1970, 1, 1)).total_seconds()
    elif isinstance(value, Duration):
        value = value.total_seconds
    return f' data-sort="{value:.15g}"' if isinstance(value, int | float) else ""


def _several(items: list[str]) -> str:
    shown = [item for item in items if item]
    if len(shown) < 2:
        return "".join(shown)
    joined = '<span class="tp-comma">, </span>'.join(f"<span>{item}</span>" for item in shown)
    return f'<span class="tp-values">{joined}</span>'


@lru_cache(maxsize=4096)
def _document(text: str, dialect: Dialect) -> Document:
    from teaparty_site.notes.render import document_of

    return document_of(cut_comments(Source(text))[0].text, dialect)

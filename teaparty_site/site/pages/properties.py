"""The panel above a note's text: the properties that the seat sees, and the note's cover."""

import datetime
import re
from html import escape

from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import ending_of
from teaparty_site.notes.document import Ref
from teaparty_site.notes.markup import image
from teaparty_site.notes.properties import (
    COVER_KEYS,
    LinkedText,
    Property,
    PropertyValue,
    value_text,
)
from teaparty_site.site.addresses import ROOT
from teaparty_site.site.body import Body
from teaparty_site.site.context import Site
from teaparty_site.view import Note

# They tell an editor how to draw the note, and say nothing to a reader.
_FOR_EDITORS = ("cssclass", "cssclasses", "excalidraw-plugin")
_IN_LANGUAGE_SWITCH = ("lang", "translation_of", "translation-of")
_ADDRESS = r"https?://(?:[^\s<>()\"，。、；）]|\([^\s<>()]*+\))++"
_WEB_LINK = re.compile(rf"!?\[(?P<words>[^\[\]\n]*+)\]\((?P<url>{_ADDRESS})\)|{_ADDRESS}")
_LONGEST_ADDRESS = 60  # characters shown


def properties_panel(site: Site, note: Note) -> str:
    properties = [found for found in note.other_properties if found.key not in _FOR_EDITORS]
    properties = [found for found in properties if found.key not in _IN_LANGUAGE_SWITCH]
    if not properties:
        return ""
    body, cover, rows = Body(site, note), "", []
    for found in properties:
        if not cover and (cover := _cover(site, note, found)):
            continue
        if html := _value(body, found.value):
            rows.append(f"<dt>{escape(found.name)}</dt><dd>{html}</dd>")
    if not (rows or cover or note.source.text.strip()):  # a form not yet filled in is all it has
        rows = [f"<dt>{escape(found.name)}</dt><dd>—</dd>" for found in properties]
    listed = f'<dl class="tp-properties">{"".join(rows)}</dl>' if rows else ""
    return f'<div class="tp-about">{cover}{listed}</div>\n' if cover or listed else ""


def _cover(site: Site, note: Note, found: Property) -> str:
    value = found.value
    if found.key not in COVER_KEYS:
        return ""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    url = ""
    if isinstance(value, Ref):
        path = target.path if (target := site.links.find(note.path, value)) else ""
        if MEDIA.get(ending_of(path)) == "image" and (file := site.addresses.file(path)):
            url = ROOT + file
    elif isinstance(value, str) and (web := _WEB_LINK.fullmatch(value)):
        # A site's policy lets in no picture that travels unencrypted.
        url = (web["url"] or value).replace("http://", "https://", 1)
    return f'<div class="tp-cover">{image(url, "", "")}</div>' if url else ""


def _value(body: Body, value: PropertyValue) -> str:
    match value:
        case bool():
            state = " checked" * value
            return f'<input type="checkbox" disabled{state} aria-label="{str(value).lower()}">'
        case Ref():
            return body.property_link(value)
        case LinkedText():
            return "".join(_value(body, part) for part in value.parts)
        case str():
            return _text(value)
        case datetime.date():
            return f"<time>{value_text(value, str)}</time>"
        case list():
            items = [html for item in value if (html := _value(body, item))]
            if len(items) > 1:
                return f"<ul><li>{'</li> <li>'.join(items)}</li></ul>"
            return "".join(items)
        case dict():
            pairs = ((escape(name), _value(body, item)) for name, item in value.items())
            rows = "".join(f"<dt>{name}</dt><dd>{html}</dd>" for name, html in pairs if html)
            return rows and f"<dl>{rows}</dl>"
    return value_text(value, str)


def _text(text: str) -> str:
    """Text as HTML, in which web addresses are links."""
    html, done = list[str](), 0
    for found in _WEB_LINK.finditer(text):
        url = found["url"] or found[0].rstrip(".,;:!?")
        words = found["words"] or url.partition("://")[2].removeprefix("www.").rstrip("/")
        if not found["words"] and len(words) > _LONGEST_ADDRESS:
            words = words[: _LONGEST_ADDRESS - 1] + "…"
        link = f'<a href="{escape(url)}" rel="noopener noreferrer">{escape(words)}</a>'
        html += escape(text[done : found.start()]), link
        done = found.end() if found["url"] else found.start() + len(url)
    return "".join([*html, escape(text[done:])]).replace("\n", "<br>")

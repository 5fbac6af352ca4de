"""Markdown to a `Document`: mask, parse, sanitise, then take out what depends on the reader."""

import re
from functools import cache
from html import unescape
from typing import Any

import comrak

from teaparty_site.base import limits
from teaparty_site.notes.admonitions import as_callouts
from teaparty_site.notes.anchors import heading_id
from teaparty_site.notes.blocks import name_blocks
from teaparty_site.notes.callouts import draw_callouts
from teaparty_site.notes.code import code_block, formula
from teaparty_site.notes.document import (
    SECTION_MARK,
    SLOT,
    SLOT_OPEN,
    Dialect,
    Document,
    Heading,
    Ref,
    slot,
    with_breaks,
)
from teaparty_site.notes.masks import Masked, unmask
from teaparty_site.notes.references import TAGS, References
from teaparty_site.notes.sanitize import sanitize

_EXTENSIONS = (
    *("table", "footnotes", "inline_footnotes", "strikethrough", "tasklist"),
    *("highlight", "math_dollars", "cjk_friendly_emphasis"),
)
_LITERAL = re.compile(
    r'<(?:pre\b[^>]*><code(?: class="language-([^"]*)")?[^>]*>([^<]*)</code></pre>'
    r'|code\b[^>]*>([^<]*)</code>|span data-math-style="(\w+)"[^>]*>([^<]*)</span>)'
)
_SET_ASIDE = re.compile("\ufdd6([0-9]+)\ufdd7")
_MARK_IN_VALUE = re.compile('="[^"<>]*[\ufdd0-\ufdd2\ufdd6\ufdd7][^"<>]*"(?=[^<>]*>)')
_HEADING = re.compile(
    r'<h([1-6])(?: data-sourcepos="([0-9]{1,9})[^"]*")?[^>]*>((?:[^<]++|<(?!/?h[1-6]))*+)</h\1>'
)
_POSITION = re.compile(r' data-sourcepos="[0-9:-]*"')
_BLANK_LINES = re.compile(r"\n\s*\n")


@cache
def _options(strict_line_breaks: bool, raw_html: bool, addresses: bool) -> dict[str, Any]:
    enabled: dict[str, Any] = dict.fromkeys(_EXTENSIONS, True)
    extensions = comrak.ExtensionOptions(autolink=addresses, **enabled)
    parsing = comrak.ParseOptions(relaxed_tasklist_matching=True)
    rendering = comrak.RenderOptions(
        sourcepos=True, hardbreaks=not strict_line_breaks, unsafe_=raw_html
    )
    return {"extension_options": extensions, "parse_options": parsing, "render_options": rendering}


def _rendered(text: str, strict_line_breaks: bool = False, raw_html: bool = False) -> str:
    # Looking for bare addresses is a third of the parser's time, and many notes can have none.
    addresses = "://" in text or "www." in text or "@" in text
    return comrak.markdown_to_html(text, **_options(strict_line_breaks, raw_html, addresses))


def bare_html(text: str) -> str:
    """The parser's own reading of a text, without raw HTML. Each block carries its lines."""
    return _rendered(Masked(as_callouts(text)).text)


def parse(text: str, dialect: Dialect) -> Document:
    """Parse a text from which everything hidden has already been cut."""
    text = as_callouts(text)
    masked = Masked(text)
    html = _rendered(masked.text, dialect.strict_line_breaks, masked.has_html)
    if masked.has_html:
        html = sanitize(html)
    literals = _Literals(masked)
    html = literals.set_aside(html)
    references = References(masked.refs)
    html = references.take_links(_marks_out_of_values(html, masked.refs, masked.has_html))
    html, blocks = name_blocks(html)
    html, headings = _name_headings(references.take_tags(html), literals, masked.refs, dialect)
    html = _POSITION.sub("", html)
    if SLOT_OPEN in html:
        references.read_relations(html)
    if "[!" in html:
        html = draw_callouts(html, dialect.language)
    refs = [ref._replace(label_html=literals.put_back(ref.label_html),
                         label=literals.as_text(ref.label)) if "\ufdd6" in ref.label_html else ref
            for ref in masked.refs]  # fmt: skip
    plain = TAGS.sub("", with_breaks(html) if masked.has_html else html)
    plain = literals.as_text(unescape(unmask(plain)))
    title = _title(html, headings, refs, dialect)
    html = literals.put_back(unmask(html).replace(SECTION_MARK, ""))
    return _without_unused_refs(
        Document(
            html=html,
            text=_BLANK_LINES.sub("\n", plain).strip(),
            refs=tuple(refs),
            headings=tuple(headings),
            blocks=blocks,
            title=title,
            needs=tuple(sorted(literals.needs)),
        )
    )


class _Literals:
    """Code and math, kept out of the way while links and tags are looked for."""

    def __init__(self, masked: Masked) -> None:
        self._masked = masked
        self._html: list[str] = []
        self._text: list[str] = []
        self._code_size = 0
        self.needs: set[str] = set()

    def set_aside(self, html: str) -> str:
        return _LITERAL.sub(self._take, html) if "<code" in html or "data-math" in html else html

    def _take(self, found: re.Match[str]) -> str:
        language, block, span, style, math = found.groups()
        content = self._masked.as_typed(block or span or math or "")
        language = re.sub(r"[^\w+#.-].*", "", (language or "").lower())[:40]
        if style or language in ("math", "mermaid"):
            self.needs.add(language or "math")
        if block is not None:
            self._code_size += len(content)
            coloured = self._code_size <= limits.HIGHLIGHTED_CHARACTERS
            self._html.append(code_block(language, content, coloured))
        else:
            self._html.append(formula(style, content) if style else f"<code>{content}</code>")
        self._text.append(unescape(content))
        return f"\ufdd6{len(self._html) - 1}\ufdd7"

    def put_back(self, html: str) -> str:
        return _SET_ASIDE.sub(lambda found: self._html[int(found[1])], html) if self._html else html

    def as_text(self, text: str) -> str:
        return _SET_ASIDE.sub(lambda found: self._text[int(found[1])], text) if self._text else text


def _marks_out_of_values(html: str, refs: list[Ref], raw_html: bool) -> str:
    """A slot is filled with HTML, so none may stand in an attribute."""
    if not (refs and (raw_html or "title=" in html or "alt=" in html or "fn-" in html)):
        return html
    return _MARK_IN_VALUE.sub(lambda found: SLOT.sub("", found[0]), html)


def _name_headings(
    html: str, literals: _Literals, refs: list[Ref], dialect: Dialect
) -> tuple[str, list[Heading]]:
    headings: list[Heading] = []
    taken: dict[str, int] = {}

    def words(found: re.Match[str]) -> str:
        ref = refs[int(found[1])]
        # An id must not spell out the name of a link that may come out redacted.
        return literals.as_text(ref.label if dialect.redact and ref.kind != "tag" else ref.words)

    def name(found: re.Match[str]) -> str:
        level, inner = int(found[1]), found[3]
        text = literals.as_text(unescape(unmask(TAGS.sub("", inner)))).replace("\n", " ").strip()
        if not text:
            return inner
        unique = base = heading_id(SLOT.sub(words, text) if SLOT_OPEN in text else text)
        while unique in taken:
            taken[base] += 1
            unique = f"{base}-{taken[base]}"
        taken[unique] = 0
        line = int(found[2]) if found[2] else headings[-1].line if headings else 1
        headings.append(Heading(level, text, unique, line))
        return f'{SECTION_MARK}<h{level} id="{unique}">{inner}</h{level}>'

    return _HEADING.sub(name, html), headings


def _title(html: str, headings: list[Heading], refs: list[Ref], dialect: Dialect) -> str:
    if not html.startswith(SECTION_MARK + "<h1"):
        return ""
    text = headings[0].text
    if dialect.redact and SLOT_OPEN in text:
        return ""
    return SLOT.sub(lambda found: refs[int(found[1])].words, text)


def _without_unused_refs(document: Document) -> Document:
    """Drop wikilinks that stood in code or in a dropped footnote: they make no edge."""
    refs = document.refs
    if document.html.count(SLOT_OPEN) == len(refs):
        return document
    used = [int(number) for number in SLOT.findall(document.html)]
    for index in used:  # grows as it goes: a label may hold an image
        used += map(int, SLOT.findall(refs[index].label_html))
    numbers = {old: new for new, old in enumerate(dict.fromkeys(used))}

    def renumber(text: str) -> str:
        return SLOT.sub(lambda m: slot(numbers[n]) if (n := int(m[1])) in numbers else "", text)

    return document._replace(
        html=renumber(document.html),
        text=renumber(document.text),
        refs=tuple(
            refs[old]._replace(label_html=renumber(refs[old].label_html)) for old in numbers
        ),
        headings=tuple(h._replace(text=renumber(h.text)) for h in document.headings),
    )

"""A tree to a `Document`: HTML and plain text, with a slot for all that depends on the reader."""

import re
from collections.abc import Callable
from functools import cached_property
from html import escape

from teaparty_site.base import limits
from teaparty_site.notes import markup, raw_html
from teaparty_site.notes.anchors import block_id
from teaparty_site.notes.callouts import default_title
from teaparty_site.notes.code import code_block, formula, language_name
from teaparty_site.notes.diagram_links import linked_nodes
from teaparty_site.notes.document import (
    FENCE_OPEN,
    ID_PREFIX,
    SECTION_MARK,
    SLOT,
    SLOT_CLOSE,
    SLOT_OPEN,
    Dialect,
    Document,
    Fence,
    Heading,
    Ref,
    slot,
)
from teaparty_site.notes.field_syntax import inline_query, with_fields
from teaparty_site.notes.headings import Places, id_from, split_own_id
from teaparty_site.notes.inline import words_alone
from teaparty_site.notes.opening import Opening
from teaparty_site.notes.parse import parse
from teaparty_site.notes.references import image_label, labelled_ref, link
from teaparty_site.notes.tree import Child, Node, Tree
from teaparty_site.notes.web_media import web_embed

WAITING_LANGUAGES = {"base", "dataview", "dataviewjs"}  # fences that wait until the seat is known
_BLANK_LINES = re.compile(r"\n\s*\n")


def document_of(text: str, dialect: Dialect) -> Document:
    """Of a text from which everything hidden has already been cut."""
    return render(parse(text), dialect)


def render(tree: Tree, dialect: Dialect, part: list[Child] | None = None) -> Document:
    """The whole tree, or a `part` of it with the footnotes that the part uses."""
    return _Renderer(tree, dialect).document(tree.root.children if part is None else part)


class _Renderer:
    """Writes HTML and plain text in one walk. Each public method draws one kind of node."""

    def __init__(self, tree: Tree, dialect: Dialect) -> None:
        self._tree, self._dialect = tree, dialect
        self._html: list[str] = []
        self._text: list[str] = []
        self._places = Places(self._html)
        self._refs: list[Ref] = []
        self._fences: list[Fence] = []
        self._blocks: dict[str, tuple[int, int]] = {}
        self._needs: set[str] = set()
        self._marks: dict[str, list[int]] = {}  # each used footnote's number, and its uses so far
        self._opening = Opening()
        self._open_tags: list[str] = []  # raw ones, since the start of the innermost callout
        self._code_size = 0
        self._finds_fields = "::" in tree.text
        self._has_raw_html = self._in_link = self._in_fence = self._is_label = False

    def document(self, blocks: list[Child]) -> Document:
        self._all(blocks)
        opening = self._opening.words()
        self._footnotes()
        headings, ids = self._places.settle()
        html = "".join(self._html)
        html = raw_html.sanitize(html) if self._has_raw_html else html
        return Document(
            html=html,
            text=_BLANK_LINES.sub("\n", "".join(self._text)).strip(),
            refs=tuple(self._refs),
            headings=headings,
            blocks=self._blocks,
            title=self._title(headings[0]) if headings and html.startswith("<h1 ") else "",
            needs=tuple(sorted(self._needs)),
            opening=opening,
            ids=ids,
            fences=tuple(self._fences),
        )

    def _title(self, heading: Heading) -> str:
        text, has_query = heading.text, any(fence.line == heading.line for fence in self._fences)
        if has_query or (self._dialect.redact and SLOT_OPEN in text):
            return ""
        return SLOT.sub(lambda found: self._refs[int(found[1])].words, text)

    def _all(self, children: list[Child]) -> None:
        for child in with_fields(children) if self._finds_fields else children:
            if isinstance(child, str):
                self._html.append(escape(child, False))
                self._text.append(child)
            else:
                _METHODS[child.kind](self, child)

    def _add(self, html: str, text: str) -> None:
        self._html.append(html)
        self._text.append(text)

    def _wrap(self, before: str, children: list[Child], after: str) -> None:
        self._html.append(before)
        self._all(children)
        self._html.append(after)
        self._text.append("\n")

    # Blocks

    def paragraph(self, node: Node, before: str = "<p>", after: str = "</p>\n") -> None:
        start = len(self._text)
        self._wrap(before, node.children, after)
        if self._opening.wants_prose:
            self._opening.add_paragraph(node, "".join(self._text[start:]))

    def html(self, node: Node) -> None:
        self.paragraph(node, "", "")

    def heading(self, node: Node) -> None:
        if self._is_label:
            self._all(node.children)
            return
        shown, own = split_own_id(node)
        place, start, queries = len(self._html), len(self._text), len(self._fences)
        self._add("", "")
        self._all(shown.children)
        text = " ".join("".join(self._text[start:]).split())
        if not (text := text or "…" * (len(self._fences) > queries)):
            return
        self._text[start:] = [f"\n{SECTION_MARK}{text}"]
        self._add(f"</h{node.number}>\n", "\n")
        typed = "".join(self._lines[node.first - 1 : node.first])[:500]
        whole = id_from(node.children, self._typed_words)
        neat = own or (whole if len(node.children) == 1 else id_from(node.children, self._id_words))
        heading = Heading(node.number, text, whole, node.first, typed)
        self._places.add_heading(place, heading, neat, self._in_fence)

    @cached_property
    def _lines(self) -> list[str]:
        return self._tree.text.split("\n")

    def _id_words(self, node: Node) -> str | None:
        if node.kind != "ref" or not node.ref:
            return "" if node.kind == "image" else None
        # An id must not spell out the name of a link that may come out redacted.
        ref = labelled_ref(node, self._dialect.redact)
        return ref.label if self._dialect.redact and ref.kind != "tag" else ref.words

    def _typed_words(self, node: Node) -> str | None:
        if node.kind == "footnote_mark":
            return str(self._marks.get(node.text, [""])[0])
        return "" if node.kind == "break" and node.text else self._id_words(node)

    def rule(self, node: Node) -> None:
        self._add("<hr />\n", "\n")

    def quote(self, node: Node) -> None:
        self._wrap("<blockquote>\n", node.children, "</blockquote>\n")

    def callout(self, node: Node) -> None:
        before, between, after = markup.callout_tags(node)
        title, *body = node.nodes
        outer_tags, self._open_tags = self._open_tags, []
        outer, self._in_fence = self._in_fence, self._in_fence or "fenced" in node.attributes
        self._wrap(
            before, title.children or [default_title(node.text, self._dialect.language)], between
        )
        self._all([*body])
        # Raw tags stay inside, so that a private callout is drawn round what it hides, no more.
        self._add("".join(f"</{name}>" for name in reversed(self._open_tags)) + after, "\n")
        self._open_tags = outer_tags
        self._in_fence = outer

    def list_(self, node: Node) -> None:
        start = node.attributes.get("start")
        tag = "ul" if start is None else "ol"
        self._html.append(f"<{tag}>\n" if start in (None, "1") else f'<ol start="{start}">\n')
        for item in node.nodes:
            self._item(item, "tight" in node.attributes)
        self._html.append(f"</{tag}>\n")

    def _item(self, item: Node, tight: bool) -> None:
        self._html.append(f"<li>{markup.checkbox(item.text != ' ')} " if item.text else "<li>")
        starts_line = False
        for child in item.children:
            if isinstance(child, Node) and tight and child.kind == "paragraph":
                self.paragraph(child, "", "")
                starts_line = False
            else:
                self._html.append("" if starts_line else "\n")
                self._all([child])
                starts_line = True
        self._add("</li>\n", "\n")

    def fence(self, node: Node) -> None:
        language = language_name(node.language)
        if language in ("math", "mermaid"):
            self._needs.add(language)
        if language in WAITING_LANGUAGES and not self._in_link:
            self._wait(Fence(language, node.text, node.first))
            self._add("\n", "\n")
        else:
            self._code_size += len(node.text)
            html = code_block(language, node.text, self._code_size <= limits.HIGHLIGHTED_CHARACTERS)
            self._add(html + "\n", f"\n{node.text}\n")
        if language == "mermaid" and (links := linked_nodes(node.text, node.first)):
            self._html.append('<p class="tp-diagram-links">')
            for text, ref in links.items():
                self._html.append(f'<span data-node="{escape(text)}">')
                self.ref(Node("ref", text=text, ref=ref))
                self._add("</span> ", "\n")
            self._html.append("</p>\n")

    def _wait(self, query: Fence) -> None:
        """A query's source is not among the note's words."""
        self._html.append(f"{FENCE_OPEN}{len(self._fences)}{SLOT_CLOSE}")
        self._fences.append(query)

    def table(self, node: Node) -> None:
        head, *rows = node.nodes or [node]
        self._html.append("<table>\n<thead>\n")
        names = self._row(head, "th")
        self._html.append("</thead>\n<tbody>\n" if rows else "</thead>\n")
        self._opening.add_table(names, [self._row(row, "td") for row in rows])
        self._html.append("</tbody>\n</table>\n" if rows else "</table>\n")

    def _row(self, row: Node, tag: str) -> list[str]:
        """Returns the words of each cell."""
        self._html.append("<tr>\n")
        cells = []
        for cell in row.nodes:
            start = len(self._text)
            aligned = markup.attributes(cell.attributes) if cell.attributes else ""
            self._wrap(f"<{tag}{aligned}>", cell.children, f"</{tag}>\n")
            cells.append("".join(self._text[start:]))
        self._html.append("</tr>\n")
        return cells

    # Footnotes

    @cached_property
    def _definitions(self) -> dict[str, Node]:
        return {node.text.casefold(): node for node in self._tree.find("footnote")}

    def footnote(self, node: Node) -> None:
        """A definition is written at the end, and only if it is used."""

    def footnote_mark(self, node: Node) -> None:
        if node.text.casefold() in self._definitions:
            mark = self._marks.setdefault(node.text, [len(self._marks) + 1, 0])
            mark[1] += 1
            self._html.append(markup.footnote_mark(node.text, *mark))

    def _footnotes(self) -> None:
        ends: dict[str, int] = {}
        while unwritten := list(self._marks)[len(ends) :]:  # a footnote may use another
            self._html.append("" if ends else '<section class="footnotes" data-footnotes>\n<ol>\n')
            for name in unwritten:
                self._html.append(f'<li id="{markup.footnote_id(name)}">\n')
                self._all(self._definitions[name.casefold()].children)
                ends[name] = len(self._html) - (self._html[-1] == "</p>\n")
                self._html.append("</li>\n")
        for name, end in ends.items():
            number, uses = self._marks[name]
            ways = (markup.way_back(name, number, use + 1) for use in range(uses))
            self._html[end] = "".join(ways) + self._html[end]
        self._html.append("</ol>\n</section>\n" if ends else "")

    # Inside a block

    def span(self, node: Node) -> None:
        self._html.append(f"<{node.kind}>")
        self._all(node.children)
        self._html.append(f"</{node.kind}>")

    def code(self, node: Node) -> None:
        if node.first and not self._in_link and (query := inline_query(node.text)):
            self._wait(Fence(*query, node.first))
        else:
            self._add(f"<code>{escape(node.text, False)}</code>", node.text)

    def field(self, node: Node) -> None:
        self._finds_fields = False  # no field inside a field
        self._html.append('<span class="tp-field">')
        if node.text == "[":
            self._html.append('<span class="tp-field-key">')
            self._all(node.nodes[0].children)
            self._add("</span> ", ": ")
        self._html.append('<span class="tp-field-value">')
        self._all(node.children[1:])
        self._html.append("</span></span>")
        self._finds_fields = True

    def math(self, node: Node) -> None:
        self._needs.add("math")
        self._add(formula(node.text, "display" in node.attributes), node.text)

    def soft_break(self, node: Node) -> None:
        self._add("\n" if self._dialect.strict_line_breaks else "<br />\n", "\n")

    def break_(self, node: Node) -> None:
        self._add(node.text or "<br />\n", "\n")

    def block_id(self, node: Node) -> None:
        if node.text not in self._blocks:
            self._blocks[node.text] = node.first, node.last
            self._html.append(
                f'<span class="tp-block" id="{ID_PREFIX}{block_id(node.text)}"></span>'
            )

    def _label(self, children: list[Child]) -> None:
        outer, self._in_link = self._in_link, True
        self._all(children)
        self._in_link = outer

    def ref(self, node: Node) -> None:
        ref = labelled_ref(node, self._dialect.redact)
        if self._in_link and ref.kind != "embed":  # no link inside a link
            self._all([words_alone(ref, self._dialect.redact)])
            return
        if ref.kind == "link" and node.children:
            ref = ref._replace(label_html=self._apart(node.children))
        mark = slot(len(self._refs))
        self._refs.append(ref)
        self._add(mark, mark)

    def _apart(self, label: list[Child]) -> str:
        """A label's HTML."""
        inner = _Renderer(Tree("", Node("document")), self._dialect)
        inner._refs, inner._needs, inner._is_label = self._refs, self._needs, True
        inner._label(label)
        html = "".join(inner._html)
        return raw_html.sanitize(html) if inner._has_raw_html else html

    def link(self, node: Node) -> None:
        self._html.append(markup.external_link(node.text, node.attributes.get("title", "")))
        self._label(node.children)
        self._html.append("</a>")

    def image(self, node: Node) -> None:
        label, size = image_label(node, self._dialect.redact)
        self._html.append(web_embed(node.text, label, size, self._in_link))

    # Raw HTML

    def anchor(self, node: Node) -> None:
        self._places.add_anchor(node.text, node.first)

    def start_tag(self, node: Node) -> None:
        name, given = node.text, raw_html.allowed_attributes(node)
        html = "" if given is None else f"<{name}{markup.attributes(given)}>"
        if name == "input":
            html = markup.checkbox("checked" in node.attributes)
        elif name == "a":  # one that ends in a later block
            found = link(node.attributes.get("href", ""), [], "", 0)
            web = [n.text for n in found if isinstance(n, Node) and n.kind == "link"]
            html = markup.external_link(web[0]) if web else ""
        elif node.ref:
            html = f'{html[:-1]} src="{slot(len(self._refs))}">'
            self._refs.append(node.ref)
        self._add(html, "\n" if name in raw_html.BLOCKS else "")
        self._has_raw_html = True
        if html and name not in raw_html.NEED_NO_CLOSING and name != "a":
            self._open_tags.append(name)
        if "id" in node.attributes:
            self._places.add_anchor(node.attributes["id"], node.first)

    def end_tag(self, node: Node) -> None:
        name = node.text
        if name in self._open_tags:
            del self._open_tags[-1 - self._open_tags[::-1].index(name)]
        elif name not in raw_html.NEED_NO_CLOSING and name != "a":
            return
        self._add(f"</{name}>", "\n" if name in raw_html.BLOCKS else "")
        self._has_raw_html = True


_METHODS: dict[str, Callable[[_Renderer, Node], None]] = {
    **{name.rstrip("_"): method for name, method in vars(_Renderer).items() if name[0] != "_"},
    **dict.fromkeys(("em", "strong", "del", "mark"), _Renderer.span),
}

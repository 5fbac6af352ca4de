"""Markdown to a `Tree`: the library's nodes, with what Obsidian and raw HTML add to them."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import Any

from teaparty_site.base import limits
from teaparty_site.notes import references
from teaparty_site.notes.blocks import ANY_BLOCK_NAME, name_blocks
from teaparty_site.notes.callouts import callout, callout_or_quote, fence_options
from teaparty_site.notes.document import SLOT, SLOT_OPEN, Ref
from teaparty_site.notes.masks import ADMONITION, Admonition, Formula, Masked, unmask
from teaparty_site.notes.parser import library_tree, side_of
from teaparty_site.notes.raw_elements import with_elements
from teaparty_site.notes.raw_html import RawHtml
from teaparty_site.notes.tree import Child, Kind, Node, Tree, is_item

_DEEPEST = limits.NESTING + 20  # nodes; below this only the words are kept
_SPANS: dict[str, Kind] = {
    "Emph": "em",
    "Strong": "strong",
    "Strikethrough": "del",
    "Highlight": "mark",
}
_BLOCKS: dict[str, Kind] = {"Paragraph": "paragraph", "TableRow": "row", "ThematicBreak": "rule"}
_LEAVES = {"Text", "Code", "Math", "CodeBlock", "Image", "Link", "SoftBreak", "LineBreak"}
_END_OF_ADDRESS = re.compile(f"[，。；：！？、（）【】「」《》“”{SLOT_OPEN}]")
_TAG_OR_MASK = re.compile("[#\ufdd0-\ufdef]")
_DEEPEST_FENCES = 8  # `ad-` fences inside one another; each is parsed anew


def parse(text: str) -> Tree:
    root = Node("document", _Builder(text).blocks(), 1, text.count("\n") + 1)
    if "^" in text and ANY_BLOCK_NAME.search(text):
        name_blocks(root)
    return Tree(text, root)


class _Builder:
    """Each `_visit_…` adds to `out` what one of the library's nodes becomes."""

    def __init__(self, text: str) -> None:
        self._masked, self._html = Masked(text), RawHtml(text)
        self._has_fields = "::" in text
        self._offset = 0  # lines above the text that is being parsed, when it is a fence's body
        self._line = 1  # where the current block starts
        self._depth = self._fences = self._links = 0
        self._has_admonitions = ADMONITION in self._masked.text
        self._footnote_lines: dict[str, int] = {}

    def blocks(self, text: str | None = None, offset: int = 0) -> list[Child]:
        text = self._masked.text if text is None else text
        if (root := library_tree(text)) is None:
            words: list[Child] = [self._masked.as_typed(text)]
            return [Node("paragraph", words, offset + 1, offset + text.count("\n") + 1)]
        outer, self._offset = self._offset, offset
        children = self._children(root)
        self._offset = outer
        return children

    def _children(self, parent: Any) -> list[Child]:
        out: list[Child] = []
        has_tags, html = False, self._html
        self._depth += 1
        too_deep = self._depth > _DEEPEST
        for node in parent.children:
            node.parent = None
            value = node.node_value
            kind = type(value).__name__
            if too_deep or (html.dropping and kind in _LEAVES):
                words = self._masked.as_typed(_words_of(node))
                out += () if html.dropping else (words,)
            elif kind != "Text":
                has_tags = has_tags or kind == "HtmlInline"
                _VISITS[kind](self, node, value, out)
            elif _TAG_OR_MASK.search(text := value.value):
                self._text(text, out)
            elif text:
                out.append(text)
        self._depth -= 1
        if has_tags:
            out = with_elements(out)
        if self._has_fields:
            references.read_field_relations(out)
        return out

    def _block(self, kind: Kind, node: Any, text: str = "") -> Node:
        place = node.sourcepos
        end = place.end
        self._line = first = place.start.line + self._offset
        last = end.line + self._offset - (end.column == 0)
        return Node(kind, self._children(node), first, last if last > first else first, text)

    def _inlines(self, markdown: str, line: int) -> list[Child]:
        """A title, which was masked with the rest of the note."""
        [heading, *_] = self.blocks(f"# {markdown}", line - 1)
        return heading.children if isinstance(heading, Node) else []

    # Text

    def _text(self, text: str, out: list[Child]) -> None:
        if SLOT_OPEN not in text:
            self._words(text, out)
            return
        for place, piece in enumerate(SLOT.split(text)):
            if not place % 2:
                self._words(piece, out)
            elif isinstance(meaning := self._masked.meanings[int(piece)], Ref):
                out.append(Node("ref", text=self._masked.typed[int(piece)], ref=meaning))
            elif isinstance(meaning, Admonition):  # where no list can start, as in raw HTML
                out.append(self._masked.typed[int(piece)])
            else:
                _add_formula(meaning, out)

    def _words(self, text: str, out: list[Child]) -> None:
        if "#" in text and not self._links:
            before = out[-1] if out else None
            joined = isinstance(before, Node) and before.kind in ("ref", "code", "math")
            for piece in references.with_tags(text, not joined, self._line):
                out.append(unmask(piece) if isinstance(piece, str) else piece)
        elif text:
            out.append(unmask(text))

    def _value(self, text: str) -> str:
        """An address or attribute. A wikilink has no meaning there, and must not be named."""
        return unmask(SLOT.sub("", text)).strip()

    def _visit_span(self, node: Any, value: Any, out: list[Child]) -> None:
        out.append(Node(_SPANS[type(value).__name__], self._children(node)))

    def _visit_soft_break(self, node: Any, value: Any, out: list[Child]) -> None:
        out.append(Node("soft_break"))

    def _visit_break(self, node: Any, value: Any, out: list[Child]) -> None:
        out.append(Node("break"))

    def _visit_code(self, node: Any, value: Any, out: list[Child]) -> None:
        out.append(code := Node("code", text=self._masked.as_typed(value.value.literal)))
        if "=" in code.text[:2]:  # it may be an inline query, whose findings need its line
            code.first = code.last = node.sourcepos.start.line + self._offset

    def _visit_math(self, node: Any, value: Any, out: list[Child]) -> None:
        math = value.value
        style = {"display": ""} if math.display_math else {}
        out.append(Node("math", text=self._masked.as_typed(math.literal), attributes=style))

    def _label(self, node: Any) -> list[Child]:
        self._links += 1
        label = self._children(node)
        self._links -= 1
        return label

    def _visit_link(self, node: Any, value: Any, out: list[Child]) -> None:
        url, title, rest = value.value.url, self._value(value.value.title), ""
        # A bare address ends at Chinese punctuation, which GFM would take into it.
        end = _END_OF_ADDRESS.search(url) if url.startswith("http") else None
        words = _words_of(node, release=False) if end else ""
        if end and words and url.endswith(words):
            _words_of(node)
            url, rest = url[: end.start()], url[end.start() :]
            label: list[Child] = [unmask(words.removesuffix(rest))]
        else:
            label = self._label(node)
        line = node.sourcepos.start.line + self._offset
        out += references.link(self._value(url), label, title, line)
        self._text(rest, out)

    def _visit_image(self, node: Any, value: Any, out: list[Child]) -> None:
        url, title = self._value(value.value.url), self._value(value.value.title)
        line = node.sourcepos.start.line + self._offset
        out += references.image(url, self._label(node), title, line)

    def _visit_footnote_mark(self, node: Any, value: Any, out: list[Child]) -> None:
        self._footnote_lines[value.value.name] = node.sourcepos.start.line + self._offset
        out.append(Node("footnote_mark", text=self._footnote_name(value.value.name)))

    def _footnote_name(self, name: str) -> str:
        """A fence's body is parsed apart, so its footnotes are kept apart too."""
        return self._value(name) + (f"-{self._offset}" if self._fences else "")

    # Blocks

    def _visit_block(self, node: Any, value: Any, out: list[Child]) -> None:
        out.append(self._block(_BLOCKS[type(value).__name__], node))

    def _visit_heading(self, node: Any, value: Any, out: list[Child]) -> None:
        out.append(heading := self._block("heading", node))
        heading.number = value.value.level

    def _visit_quote(self, node: Any, value: Any, out: list[Child]) -> None:
        out.append(callout_or_quote(self._block("quote", node)))

    def _visit_list(self, node: Any, value: Any, out: list[Child]) -> None:
        kind, whole = value.value, self._block("list", node)
        attributes = {"tight": ""} if kind.tight else {}
        if not kind.bullet_char:
            attributes["start"] = str(kind.start)
        # Admonitions were parsed as items, and part the list.
        for are_items, group in groupby(whole.children, key=is_item):
            children = list(group)
            if are_items and (items := [c for c in children if isinstance(c, Node)]):
                out.append(
                    Node("list", children, items[0].first, items[-1].last, "", 0, attributes)
                )
            else:
                out += children

    def _visit_item(self, node: Any, value: Any, out: list[Child]) -> None:
        task = (value.value.symbol or " ") if type(value).__name__ == "TaskItem" else ""
        admonition = self._admonition_of(node) if self._has_admonitions else None
        item = self._block("item", node, self._value(task) or (task and " "))
        if admonition:
            opening, *body = item.nodes
            if rest := opening.children[2:]:  # past the mask and the end of its line
                body.insert(0, Node("paragraph", rest, opening.first + 1, opening.last))
            title = self._inlines(admonition.title, item.first)
            item = callout(item, admonition.type, admonition.fold, title, [*body])
        else:
            references.read_bulleted_relation(item)
        out.append(item)

    def _admonition_of(self, item: Any) -> Admonition | None:
        first = [inline for block in item.children[:1] for inline in block.children[:1]]
        text = getattr(first[0].node_value, "value", "") if first else ""
        found = (
            SLOT.fullmatch(text, 1) if isinstance(text, str) and text[:1] == ADMONITION else None
        )
        meaning = found and self._masked.meanings[int(found[1])]
        shallow = self._depth + 2 <= _DEEPEST and not self._html.dropping
        return meaning if isinstance(meaning, Admonition) and shallow else None

    def _visit_fence(self, node: Any, value: Any, out: list[Child]) -> None:
        code, fence = value.value, self._block("fence", node)
        if code.fenced:
            fence.attributes = {"info": self._value(code.info)} | (
                {"closed": ""} if code.closed else {}
            )
            # The library lets a fence that its container ends run on into the next block.
            fence.last = fence.first + code.literal.count("\n") + code.closed
        if fence.language.startswith("ad-") and self._fences < _DEEPEST_FENCES:
            title, fold, body = fence_options(code.literal)
            self._fences += 1
            heading, blocks = self._inlines(title, fence.first + 1), self.blocks(body, fence.first)
            self._fences -= 1
            name = re.sub(r"[^\w-]", "", fence.language[3:]) or "note"
            fence = callout(fence, name, fold, heading, blocks)
            fence.attributes = {**fence.attributes, "fenced": ""}
        else:
            fence.text = self._masked.as_typed(code.literal)
        out.append(fence)

    def _visit_table(self, node: Any, value: Any, out: list[Child]) -> None:
        out.append(table := self._block("table", node))
        sides = [*map(side_of, value.value.alignments)]
        for row in table.nodes if any(sides) else ():
            for cell, side in zip(row.nodes, sides, strict=False):
                cell.attributes = {"align": side} if side else {}

    def _visit_cell(self, node: Any, value: Any, out: list[Child]) -> None:
        out.append(Node("cell", self._children(node)))

    def _visit_footnote(self, node: Any, value: Any, out: list[Child]) -> None:
        name, outer = value.value.name, self._offset
        own_name = self._footnote_name(name)
        if name.startswith("__inline_"):  # the library counts its lines from its own start
            self._offset = self._footnote_lines.get(name, 1) - 1
        out.append(self._block("footnote", node, own_name))
        self._offset = outer

    # Raw HTML

    def _visit_html_block(self, node: Any, value: Any, out: list[Child]) -> None:
        out.append(block := self._block("html", node))
        self._raw(value.value.literal, block.first, block.children)
        block.children = with_elements(block.children)

    def _visit_html(self, node: Any, value: Any, out: list[Child]) -> None:
        self._raw(value.value, node.sourcepos.start.line + self._offset, out)

    def _raw(self, html: str, line: int, out: list[Child]) -> None:
        for piece in self._html.pieces(html, line):
            if isinstance(piece, str):
                self._text(piece, out)
            else:
                piece.attributes = {k: self._value(v) for k, v in piece.attributes.items()}
                out.append(piece)


def _add_formula(formula: Formula, out: list[Child]) -> None:
    if formula.text is not None:
        out.append(Node("math", text=formula.text, attributes={"display": ""}))
    elif out and isinstance(out[-1], Node) and out[-1].kind == "soft_break":
        out.pop()  # between two lines of the formula


def _words_of(top: Any, release: bool = True) -> str:
    """The text below one of the library's nodes, found without recursion."""
    words, pending = [], [top]
    while pending:
        node = pending.pop()
        pending += reversed(node.children)
        if release:
            node.parent = None
        value = getattr(node.node_value, "value", "")
        words.append(value if isinstance(value, str) else getattr(value, "literal", ""))
    return "".join(words)


_VISITS: dict[str, Callable[[_Builder, Any, Any, list[Child]], None]] = {
    **dict.fromkeys(_SPANS, _Builder._visit_span),
    **dict.fromkeys(_BLOCKS, _Builder._visit_block),
    "SoftBreak": _Builder._visit_soft_break,
    "LineBreak": _Builder._visit_break,
    "Code": _Builder._visit_code,
    "Math": _Builder._visit_math,
    "Link": _Builder._visit_link,
    "Image": _Builder._visit_image,
    "FootnoteReference": _Builder._visit_footnote_mark,
    "Heading": _Builder._visit_heading,
    "BlockQuote": _Builder._visit_quote,
    "List": _Builder._visit_list,
    "Item": _Builder._visit_item,
    "TaskItem": _Builder._visit_item,
    "CodeBlock": _Builder._visit_fence,
    "Table": _Builder._visit_table,
    "TableCell": _Builder._visit_cell,
    "FootnoteDefinition": _Builder._visit_footnote,
    "HtmlBlock": _Builder._visit_html_block,
    "HtmlInline": _Builder._visit_html,
}

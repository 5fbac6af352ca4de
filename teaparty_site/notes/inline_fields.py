"""A note's inline fields, list items and tasks, as Dataview reads them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from teaparty_site.notes import markup
from teaparty_site.notes.document import REDACTED, SLOT, Ref, slot
from teaparty_site.notes.field_syntax import bracketed_fields
from teaparty_site.notes.headings import split_own_id
from teaparty_site.notes.references import labelled_ref
from teaparty_site.notes.tree import Child, Node, Tree

_MARKS = {"em": "*", "strong": "**", "del": "~~", "mark": "=="}
_WHOLE_LINE = re.compile(r"[^\w\ufdd0]*+(\w[^\[\]()\n:\ufdd0]{0,200}+)::(.*)")
_FORMATTING = re.compile(r"[*~=`]+|^_+|_+$")
_COMMA_OR_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"|(,)')
_SHORTHANDS = {
    **dict.fromkeys("🗓📅📆", "due"),
    **dict.fromkeys("⏳⌛", "scheduled"),
    "✅": "completion",
    "\N{HEAVY PLUS SIGN}": "created",
    "🛫": "start",
}
_SHORTHAND = re.compile(f"([{''.join(_SHORTHANDS)}])\ufe0f? *([0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}})")


class Field(NamedTuple):
    name: str  # without formatting
    text: str  # the value, as Markdown
    parts: tuple[str | Ref, ...]  # the value split at its commas; a lone link or tag is a `Ref`


@dataclass
class Item:
    """An item of a list. Its lines are those of the parsed text, and not of the file."""

    status: str  # what a task has between its brackets; empty for a plain item
    line: int
    section: str  # the heading above it
    parent: "Item | None"
    text: str = ""  # Markdown, without the items under it
    line_count: int = 1
    block_id: str = ""
    refs: list[Ref] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    shorthands: list[Field] = field(default_factory=list)  # dates such as `✅2021-08-22`
    children: list["Item"] = field(default_factory=list)


class Annotations:
    """`may_name` says whether a link's target may be spelt out. If not, only its label is kept."""

    def __init__(self, tree: Tree, may_name: Callable[[Ref], bool], redact: bool) -> None:
        self.fields: list[Field] = []  # all but those of tasks
        self.items: list[Item] = []  # at every depth, in the order of the text
        self._may_name, self._redact = may_name, redact
        self._atoms: list[Node] = []
        self._section = ""
        self._visit(tree.root, None)

    def _visit(self, parent: Node, item: Item | None) -> None:
        for node in parent.nodes:
            if node.kind == "item":
                inner = Item(node.text, node.first, self._section, item)
                self.items.append(inner)
                if item:
                    item.children.append(inner)
                self._visit(node, inner)
            elif node.kind in ("paragraph", "heading", "title", "cell", "html"):
                self._read(node, item if parent.kind == "item" else None)
            else:
                self._visit(node, item)

    def _read(self, block: Node, item: Item | None) -> None:
        if block.kind == "heading":
            block = split_own_id(block)[0]
        text = self._flat(block.children)
        fields = [found for line in text.split("\n") if "::" in line for found in self._on(line)]
        if block.kind == "heading":
            self._section = self._words(text).strip()
        if not (item and item.status):
            self.fields += fields
        if item:
            below = list(block.walk())
            item.text = f"{item.text}\n{self._markdown(text)}".strip()
            item.line_count = max(block.last - item.line + 1, 1)
            item.block_id = next((n.text for n in below if n.kind == "block_id"), item.block_id)
            item.refs += [labelled_ref(n, self._redact) for n in below if n.kind == "ref"]
            item.fields += fields
            dates = _SHORTHAND.findall(text)
            item.shorthands += [Field(_SHORTHANDS[sign], day, (day,)) for sign, day in dates]

    def _on(self, line: str) -> list[Field]:
        pairs = [(found.key, found.value) for found in bracketed_fields(line)]
        if not pairs and (whole := _WHOLE_LINE.match(line)):
            wrapped = line.startswith("**") and "**" not in whole[1]  # `**key:: value**`
            pairs = [(whole[1], whole[2].replace("**", "", wrapped).strip())]
        return [
            Field(self._words(key).strip(), self._markdown(value), self._parts(value))
            for key, value in pairs
        ]

    def _parts(self, value: str) -> tuple[str | Ref, ...]:
        commas = [found.start() for found in _COMMA_OR_QUOTED.finditer(value) if found[1]]
        parts: list[str | Ref] = []
        for start, end in zip([-1, *commas], [*commas, len(value)], strict=True):
            lone = SLOT.fullmatch(part := value[start + 1 : end].strip())
            if lone and (node := self._atoms[int(lone[1])]).kind == "ref":
                parts.append(labelled_ref(node, self._redact))
            elif part:
                parts.append(self._markdown(part))
        return tuple(parts)

    def _flat(self, children: list[Child]) -> str:
        """Markdown, with a slot for each link, formula or piece of code: no field starts there."""
        pieces = []
        for child in children:
            if isinstance(child, str):
                pieces.append(child)
            elif mark := _MARKS.get(child.kind):
                pieces += mark, self._flat(child.children), mark
            elif child.kind.endswith("break"):
                pieces.append(child.text or "\n")
            elif child.kind not in ("block_id", "footnote_mark", "anchor"):
                pieces.append(slot(len(self._atoms)))
                self._atoms.append(child)
        return "".join(pieces)

    def _words(self, flat: str) -> str:
        def words(found: re.Match[str]) -> str:
            node = self._atoms[int(found[1])]
            if node.kind != "ref":
                return self._words(self._flat(node.children)) if node.children else node.words()
            ref = labelled_ref(node, self._redact)
            return ref.words if self._may_name(ref) else ref.label or REDACTED

        return SLOT.sub(words, _FORMATTING.sub("", flat))

    def _markdown(self, flat: str) -> str:
        return SLOT.sub(lambda found: self._typed(self._atoms[int(found[1])]), flat)

    def _typed(self, node: Node) -> str:
        if node.kind == "code":
            ticks = "`" * (1 + max(map(len, re.findall("`+", node.text)), default=0))
            return f"{ticks} {node.text} {ticks}" if "`" in node.text else f"`{node.text}`"
        if node.kind == "math":
            return f"${node.text}$"
        if node.kind == "start_tag":
            kept = {name: value for name, value in node.attributes.items() if name == "style"}
            return f"<{node.text}{markup.attributes(kept)}>"
        if node.kind == "end_tag":
            return f"</{node.text}>"
        label = self._markdown(self._flat(node.children))
        if node.kind == "ref":
            ref = labelled_ref(node, self._redact)
            if not self._may_name(ref):
                return ref.label or REDACTED
            address = quote(ref.target) + (f"#{quote(ref.anchor)}" if ref.anchor else "")
            return node.text or f"{'!' * (ref.kind == 'embed')}[{label}]({address})"
        if node.kind == "link" and label == node.text:
            return label
        if node.kind in ("link", "image"):
            return f"{'!' * (node.kind == 'image')}[{label}]({node.text.replace(' ', '%20')})"
        return label

"""What an embed shows, and where a chain of embeds has to stop."""

from teaparty_site.base import limits
from teaparty_site.base.names import NotePath
from teaparty_site.notes.anchors import Anchor, Anchors
from teaparty_site.notes.document import Document
from teaparty_site.view import Note

Part = tuple[NotePath, str]  # a note, and the id of a section or block ("" for all of it)


class Parts:
    """The sections and blocks of notes, each rendered once."""

    def __init__(self) -> None:
        self._anchors: dict[Note, Anchors] = {}
        self._documents: dict[tuple[Note, str], Document] = {}

    def anchor(self, note: Note, fragment: str) -> Anchor | None:
        if note not in self._anchors:
            self._anchors[note] = Anchors(note.document)
        return self._anchors[note].find(fragment)

    def document(self, note: Note, anchor: Anchor | None) -> Document:
        if anchor is None:
            return note.document
        if (note, anchor.id) not in self._documents:
            from teaparty_site.notes.render import render

            part = note.tree.between(anchor.first, anchor.last)
            self._documents[note, anchor.id] = render(note.tree, note.dialect, part)
        return self._documents[note, anchor.id]


class Expansion:
    """One page's embeds: those now open, and what they have cost so far."""

    def __init__(self, page: NotePath) -> None:
        self.open: list[Part] = [(page, "")]
        self.count = self.characters = 0
        self.exceeded = ""  # the limit that was met, if any

    def enter(self, part: Part, document: Document) -> bool:
        """False where the embed must be a link instead. After True, pop `open` when done."""
        if part in self.open:
            return False
        size = len(document.html) + 100 * len(document.refs)
        if len(self.open) > limits.EMBED_DEPTH:
            self.exceeded = f"embeds nest deeper than {limits.EMBED_DEPTH}"
        elif self.count >= limits.EMBED_COUNT:
            self.exceeded = f"it holds more than {limits.EMBED_COUNT:,} embeds"
        elif self.characters + size > limits.EMBED_CHARACTERS:
            self.exceeded = f"its embeds come to over {limits.EMBED_CHARACTERS:,} characters"
        else:
            self.count += 1
            self.characters += size
            self.open.append(part)
            return True
        return False

"""A canvas's texts, cut as notes are, and the one Markdown text that stands for a canvas.

Each card and label is read alone, so that a comment or a callout ends where its card does.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple
from urllib.parse import quote

from teaparty_site.base.findings import Problem
from teaparty_site.notes.bounds import excess
from teaparty_site.notes.canvas import Canvas, Card
from teaparty_site.notes.comments import cut_comments
from teaparty_site.notes.document import Ref, Source
from teaparty_site.notes.header import cut_misplaced_header
from teaparty_site.notes.inline import plain_words, words_alone
from teaparty_site.notes.private import Passage, cut_passages, find_passages

_NAME_CHARACTERS = 40
_BREAKS_A_WIKILINK = re.compile(r"[\[\]|`\n]")
_WEB_ADDRESS = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)
_BLOCK_MARKS = re.compile(r"^(?:[\s>#*+-]|\[.\]|\[![\w-]+\]|[0-9]+[.)] )+")
_INLINE_MARKS = re.compile(r"[*`$<>\[\]\\#~=]|::")
_LEADING_BLANK_LINES = re.compile(r"\A\s*\n")


class _Text(NamedTuple):
    """The text of one card or arrow: comments cut, callouts whole."""

    text: str
    passages: tuple[Passage, ...]  # by the lines of `text`
    line: int  # in the file

    def without(self, hidden: Collection[Passage]) -> str:
        cut = cut_passages(Source(self.text), hidden).text
        return _LEADING_BLANK_LINES.sub("", cut).rstrip()


class CanvasTexts:
    """A whole canvas. Its `passages` are numbered by the lines of its `source`."""

    def __init__(self, canvas: Canvas, lines: tuple[int, ...], redact: bool) -> None:
        self.problems: list[Problem] = []
        typed = [(card.text, str(card.kind)) for card in canvas.cards]
        typed += [(arrow.label, "arrow") for arrow in canvas.arrows]
        self._texts = [
            self._read(text, kind, line, redact)
            for (text, kind), line in zip(typed, lines, strict=True)
        ]
        self._canvas = canvas
        self._names = {
            card.id: _name(card, text, redact)
            for card, text in zip(canvas.cards, self._texts, strict=False)
        }
        self._canvas = self._with([text.text for text in self._texts])
        self.source, self._offsets = self._markdown(self._canvas)
        self.passages = tuple(
            _moved(passage, offset)
            for text, offset in zip(self._texts, self._offsets, strict=True)
            for passage in text.passages
        )

    def without(self, hidden: Collection[Passage]) -> tuple[Canvas, Source]:
        """The canvas and its Markdown, for a reader from whom these passages are hidden."""
        gone = set(hidden)
        canvas = self._with(
            [
                text.without([p for p in text.passages if _moved(p, offset) in gone])
                for text, offset in zip(self._texts, self._offsets, strict=True)
            ]
        )
        return canvas, self._markdown(canvas)[0]

    def _read(self, typed: str, kind: str, line: int, redact: bool) -> _Text:
        if kind in ("link", "file") or not typed:
            return _Text(" ".join(typed.split()), (), line)
        source, problems = Source(typed), list[Problem]()
        if not (too_much := excess(source)):
            source, problems = cut_comments(source)
        if too_much := too_much or excess(source):
            message = too_much.message.replace("the note", "the card")
            self.problems.append(too_much._replace(line=line, message=message))
            return _Text("", (), line)
        source, header_problems = cut_misplaced_header(source, after_header=False)
        passages, passage_problems = find_passages(source)
        problems += header_problems + passage_problems
        self.problems += (problem._replace(line=line) for problem in problems)
        text = source.text
        if kind != "text":  # a label is drawn as plain words
            text = "\n".join(plain_words(part, redact) for part in text.split("\n"))
        return _Text(text, passages, line)

    def _with(self, texts: list[str]) -> Canvas:
        rest = iter(texts)
        cards = tuple(card._replace(text=next(rest)) for card in self._canvas.cards)
        return Canvas(cards, tuple(a._replace(label=next(rest)) for a in self._canvas.arrows))

    def _markdown(self, canvas: Canvas) -> tuple[Source, list[int]]:
        """All cards and arrows as one text, and how many of its lines stand above each one's."""
        lines: list[str] = []
        numbers, offsets = list[int](), list[int]()
        for (lead, body), text in zip(self._blocks(canvas), self._texts, strict=True):
            offsets.append(len(lines) + lead.count("\n"))
            if block := lead + body:
                lines += *block.split("\n"), ""
                numbers += [text.line] * (len(lines) - len(numbers))
        return Source("\n".join(lines), 1, tuple(numbers)), offsets

    def _blocks(self, canvas: Canvas) -> Iterator[tuple[str, str]]:
        """For each card and arrow, what leads up to its text, and the text."""
        for card in canvas.cards:
            if card.file:
                yield _embed(card.file), ""
            elif card.kind == "link":
                yield "", f"<{card.text}>" if _WEB_ADDRESS.fullmatch(card.text) else ""
            else:
                is_heading = card.kind == "group" and card.text
                yield "## " if is_heading else "", _with_fence_closed(card.text)
        for arrow in canvas.arrows:
            sign = "—→←↔"[arrow.end_head + 2 * arrow.start_head]
            ends = f"{self._names[arrow.start]} {sign} {self._names[arrow.end]}"
            gap = ":\n" if "\n" in arrow.label else ": " if arrow.label else ""
            yield ends + gap, _with_fence_closed(arrow.label)


def _moved(passage: Passage, offset: int) -> Passage:
    return passage._replace(first=passage.first + offset, last=passage.last + offset)


def _name(card: Card, text: _Text, redact: bool) -> str:
    """What an arrow calls a card. It takes no word from a private callout."""
    if card.file:
        return words_alone(card.file, redact)
    first = plain_words(text.without(text.passages), redact).partition("\n")[0]
    words = _INLINE_MARKS.sub("", _BLOCK_MARKS.sub("", first)).replace("://", " ").strip()
    return words if 0 < len(words) <= _NAME_CHARACTERS else f"{words[:_NAME_CHARACTERS]}…"


def _embed(ref: Ref) -> str:
    if "#" in ref.target or _BREAKS_A_WIKILINK.search(ref.target + ref.anchor):
        return f"![]({quote(ref.target)}{'#' if ref.anchor else ''}{quote(ref.anchor)})"
    return f"![[{ref.target}{'#' if ref.anchor else ''}{ref.anchor}]]"


def _with_fence_closed(text: str) -> str:
    """A fence that a card leaves open must not take in the cards after it."""
    if "```" not in text and "~~~" not in text:
        return text
    from teaparty_site.notes.parse import parse

    for last in parse(text).root.nodes[-1:]:
        opening = re.match(r" *(```+|~~~+)", text.split("\n")[last.first - 1])
        if opening and "closed" not in last.attributes:
            return f"{text}\n{opening[1]}"
    return text

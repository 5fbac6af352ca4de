"""The claims of an artifact: those with a source, and those still to be checked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teaparty_site.notes.inline import words_alone
from teaparty_site.notes.references import labelled_ref
from teaparty_site.notes.tree import Child
from teaparty_site.view import Note

_MARK = re.compile(
    r"[\[【［]\s*(?:(?P<source>来源|來源|sources?)|(?P<unchecked>待核实?|to[ -](?:check|verify))"
    r"|未证实|未證實|unverified|unconfirmed)\s*"
    r"(?:[:：](?P<detail>(?:[^\[\]【】］]|\[[^\[\]]{0,80}\]){0,500}))?[\]】］]",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[。！？]|[.!?]\s|\|")
_LEAD = " ,，;；."
_OPENERS, _STAND_INS = "[【［", "\U0010fffa\U0010fffb\U0010fffc"
_HIDE, _SHOW = str.maketrans(_OPENERS, _STAND_INS), str.maketrans(_STAND_INS, _OPENERS)


class Claim(NamedTuple):
    note: Note
    line: int  # in the file
    kind: str  # source, unchecked or unconfirmed
    text: str
    detail: str  # the source, or what is in doubt

    @property
    def is_open(self) -> bool:
        return self.kind != "source"


def claims_in(note: Note) -> Iterator[Claim]:
    for number, line in _lines(note):
        start, text = 0, ""
        for mark in _MARK.finditer(line):
            text = _last_sentence(line[start : mark.start()]) or text
            start, detail = mark.end(), (mark["detail"] or "").strip()
            kind = next((name for name in ("source", "unchecked") if mark[name]), "unconfirmed")
            if detail or kind != "source":
                words = text or _MARK.sub("", line[start : start + 300]).strip()
                at = note.source.line_in_file(number)
                yield Claim(note, at, kind, words.translate(_SHOW), detail.translate(_SHOW))


def _last_sentence(text: str) -> str:
    text = text.rstrip("| \t")
    start = max((end.end() for end in _SENTENCE_END.finditer(text[:-1])), default=0)
    return text[start:].lstrip(_LEAD)


def _lines(note: Note) -> Iterator[tuple[int, str]]:
    """The note's words, line by line. Brackets in code are disguised, since they mark nothing."""

    def words(child: Child) -> str:
        if isinstance(child, str):
            return child
        if child.kind == "code":
            return f"`{child.text.translate(_HIDE)}`"
        if child.kind == "link":  # a source's address is worth keeping
            label = "".join(map(words, child.children))
            return label if label == child.text else f"[{label}]({child.text})"
        if child.kind == "ref":
            return words_alone(labelled_ref(child, note.dialect.redact), note.dialect.redact)
        between = " | " if child.kind == "row" else ""
        return between.join(map(words, child.children)) if child.children else child.words()

    for block in note.tree.root.walk():
        if block.kind in ("paragraph", "heading", "title", "row", "html"):
            yield from enumerate(words(block).split("\n"), block.first)

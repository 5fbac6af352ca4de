"""The claims of an artifact: those with a source, and those still to be checked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teaparty_site.notes.inline import plain_words
from teaparty_site.notes.ranges import Code
from teaparty_site.view import Note

_MARK = re.compile(
    r"[\[【［]\s*(?:(?P<source>来源|來源|sources?)|(?P<unchecked>待核实?|to[ -](?:check|verify))"
    r"|未证实|未證實|unverified|unconfirmed)\s*"
    r"(?:[:：](?P<detail>(?:[^\[\]【】］]|\[[^\[\]]{0,80}\]){0,500}))?[\]】］]",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[。！？]|[.!?]\s|\|")
_LEAD = re.compile(r"^(?:[\s>#*+,，;；.-]|[0-9]+[.)]\s)+")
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
    for number, typed in enumerate(_outside_code(note.source.text).split("\n"), 1):
        if not any(opener in typed for opener in _OPENERS):
            continue
        # Links are reduced first: cutting a sentence out could split one and show its target.
        line, start, text = plain_words(typed, note.dialect.redact), 0, ""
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
    return _LEAD.sub("", text[start:].replace("**", ""))


def _outside_code(text: str) -> str:
    data, parts, done = text.encode(), list[str](), 0
    for start, end in Code(data).ranges:
        parts += data[done:start].decode(), data[start:end].decode().translate(_HIDE)
        done = end
    return "".join(parts) + data[done:].decode()

"""What leaving a session adds to the log, `progress.md` and `decisions.md`.

Each change leaves a file alone if it is already there, so a command that failed can be run again.
"""

import re
from typing import NamedTuple

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import NotePath
from teaparty_site.graph.labelled import FOCUS_WORDS, LogEntry
from teaparty_site.notes.document import Dialect
from teaparty_site.notes.escaping import HIDING, as_text
from teaparty_site.notes.header import split_header, with_header
from teaparty_site.protocols.sessions.next_steps import wording
from teaparty_site.view import Note
from teaparty_site.workspace.notes import read_note


class Words(NamedTuple):
    done: str
    decided: str
    next: str
    focus: str
    earlier: str
    dropped: str


WORDS = {
    "en": Words("Done", "Decided", "Next", "Current focus", "Earlier, until {}", "Dropped"),
    "zh": Words("完成", "决定", "下一步", "当前重点", "此前（至 {}）", "已放弃"),
}
_FOCUS_HEADING = re.compile(rf"\W{{0,4}}(?:{FOCUS_WORDS})[:：]? *", re.I)
_TIME = re.compile(r"^## [0-9]{2}:[0-9]{2}", re.MULTILINE)
_UPDATED = re.compile(r"^(updated: *[\"']?)[0-9]{4}-[0-9]{2}-[0-9]{2}(?=[\"']? *$)", re.MULTILINE)


def with_entry(path: str, text: str | None, entry: LogEntry, day: str, words: Words) -> str:
    parts = (
        (words.done, entry.done),
        (words.decided, entry.decided),
        (words.dropped, entry.dropped),
        (words.next, entry.next),
    )
    blocks = [f"## {as_text(entry.title)}"]
    blocks += [f"### {label}\n\n{_items(items)}" for label, items in parts if items]
    if not (text or "").strip():
        return with_header(f"date: {day}\ntags: [session]", "\n\n".join(blocks) + "\n")
    if text and _TIME.sub("##", text).endswith(_TIME.sub("##", "\n\n".join(blocks) + "\n")):
        return text
    # A horizontal rule ends any hand-written entry above, whatever the level of its headings.
    return _appended(path, text or "", "\n\n".join(["***", *blocks]))


def with_decisions(path: str, text: str | None, decided: list[str], day: str, seat: str) -> str:
    text = text or ""
    blocks = (f"## {as_text(one)}\n\n{day} · {as_text(seat)}" for one in decided)
    added = "\n\n".join(block for block in blocks if f"\n{block}\n" not in f"\n{text}")
    return _dated(_appended(path, text, added), day) if added else text


def with_focus(path: str, text: str | None, ahead: list[str], day: str, words: Words) -> str:
    """The new focus goes on top. What stood there stays where it is, under another heading."""
    text = text or ""
    note, lines = _as_all_read_it(path, text), text.split("\n")
    top = split_header(text).body.first_line - 1
    if note.source.first_line - 1 != top:
        raise TeaPartyError(f"{path}:{top + 1}: a second header is in the way\n  help: keep one")
    if top and not split_header(text).body.text and not text.endswith("\n"):
        top = len(lines)
    earlier = words.earlier.format(day)
    blocks = note.tree.root.nodes
    headings = {  # those of one line, by their place in `lines`
        note.source.line_in_file(node.first) - 1: node
        for node in blocks
        if node.kind == "heading" and node.first == node.last
    }
    focus = f"## {words.focus}\n\n{_items(ahead)}\n"
    for place, heading in headings.items():
        if _FOCUS_HEADING.fullmatch(heading.words()) and not HIDING.search(lines[place]):
            if re.match(rf"{re.escape(focus)}(?:\Z|\n#)", "\n".join(lines[place:])):
                return _dated(text, day)
            heading.number = max(heading.number, 2)
            lines[place] = f"{'#' * heading.number} {earlier}"
            break
    filled = [place for place in range(top, len(lines)) if lines[place].strip()]
    title = headings.get(filled[0]) if filled else None
    if title and title.number == 1 and not HIDING.search(lines[filled[0]]):
        lines[filled[0]] += "\n"
        top = filled.pop(0) + 1
    rest = "\n".join(lines[top:]).lstrip("\n")
    if filled and filled[0] not in headings:
        rest = f"## {earlier}\n\n{rest}"
    above = "".join(f"{line}\n" for line in lines[:top])
    return _dated(above + focus + (rest and f"\n{rest}"), day)


def with_ticks(text: str, done: list[str], dropped: list[str]) -> str:
    """Tick off the list items that are done, and also strike out those that were dropped."""
    forms = {wording(item): "- [x] {}" for item in done}
    forms |= {wording(item): "- [x] ~~{}~~" for item in dropped}

    def ticked(item: re.Match[str]) -> str:
        form = forms.get(wording(item[1]))
        return form.format(item[1]) if form else item[0]

    start = len(text) - len(split_header(text).body.text)
    return text[:start] + re.sub(r"(?m)^- (?:\[ \] )?(.+)$", ticked, text[start:])


def _items(items: list[str]) -> str:
    return "\n".join(f"- {as_text(item)}" for item in items)


def _appended(path: str, text: str, added: str) -> str:
    gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
    whole = f"{text}{gap}{added}\n"
    note = _as_all_read_it(path, whole)
    last = max((note.source.line_in_file(h.line) for h in note.document.headings), default=0)
    if last <= f"{text}{gap}".count("\n"):
        raise TeaPartyError(
            f"what is added to {path} could not be read, so nothing was written\n"
            "  help: close the comment or code block that is open at its end, or shorten the text"
        )
    return whole


def _dated(text: str, day: str) -> str:
    end = len(text) - len(split_header(text).body.text)
    return _UPDATED.sub(rf"\g<1>{day}", text[:end], count=1) + text[end:]


def _as_all_read_it(path: str, text: str) -> Note:
    file = read_note(NotePath(path), text.encode(), (), False)
    return file.without(file.passages, Dialect())

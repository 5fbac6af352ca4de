"""Read what stands under a note's labels: a current focus, and a log's Done, Decided and Next."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from teaparty_site.view import Note

_LABELS = {
    "done": "done|completed|what was done|已完成|完成事项|完成了?|已做|做了什么|做了",
    "decided": "decided|decisions?|已决定|决定了?|决策|决议",
    "next": "next(?: steps?| up)?|to-?do|下一步(?:计划)?|接下来|下次|待办(?:事项)?|后续",
    "dropped": "dropped|已放弃",
}
FOCUS_WORDS = "(?:current )?focus|now|(?:当前|目前|本周)的?(?:焦点|重点)|焦点"


def _label(words: str) -> re.Pattern[str]:
    """A label alone or before a colon. It may have an emoji, a number, a gloss or a date."""
    gloss = rf"(?:\s?[/·|]?\s?(?:{words}))?(?:\s?[(（][^()（）]{{0,40}}[)）])?"
    return re.compile(
        rf"[^\w\ufdd0`]{{0,6}}(?:[0-9][.、] ?)?({words}){gloss} ?(?:[:：]\s*|$)", re.I
    )


_PART = _label("|".join(_LABELS.values()))
_FOCUS = _label(FOCUS_WORDS)


@dataclass
class LogEntry:
    """What one sitting left behind."""

    title: str = ""
    done: list[str] = field(default_factory=list)
    decided: list[str] = field(default_factory=list)
    next: list[str] = field(default_factory=list)  # without the items ticked off since
    dropped: list[str] = field(default_factory=list)  # earlier Next items that were given up


class Focus(NamedTuple):
    note: Note
    lines: list[str]


def focus_of(note: Note) -> Focus | None:
    """What stands under the label "Current focus", else the note's first paragraph or item."""
    blocks = [block for block in note.outline if block.text]
    for place, block in enumerate(blocks):
        if label := _FOCUS.match(block.text.partition("\n")[0]):
            lines = [rest] if (rest := block.text[label.end() :].strip()) else []
            for after in () if lines else blocks[place + 1 :]:
                if after.kind == "heading":
                    break
                if not after.ticked:
                    lines.append(after.text)
            return Focus(note, lines) if lines else None
    first = next((b.text for b in blocks if b.kind != "heading" and not b.ticked), "")
    return Focus(note, [first]) if first else None


def entries_of(note: Note) -> list[LogEntry]:
    """A log's entries. A rule, a heading above the labels or a repeated label starts a new one."""
    entries: list[LogEntry] = []
    seen: set[str] = set()
    title = part = ""
    level = 7  # of the heading that labelled `part`; 7 where no heading did
    depth = 0  # of the list item that labelled it
    for block in note.outline:
        lines = block.text.split("\n")
        if not any(map(_PART.match, lines)):
            lines = [" ".join(lines)]
            if block.kind == "rule" or (block.kind == "heading" and block.level < level):
                title, part, seen = block.text, "", set()
            elif block.kind == "heading":
                if block.level == level:  # a section beside the labels, or the next entry's title
                    title, part = block.text, ""
                continue
            elif depth and block.level <= depth:
                part = ""
        for line in lines:
            label = _PART.match(line)
            # `- TODO: x` in the list under a label is one of its items.
            if label and not (part and block.kind == "item" and block.level > depth):
                part = next(k for k, v in _LABELS.items() if re.fullmatch(v, label[1], re.I))
                if not seen or part in seen:
                    entries.append(LogEntry(title))
                    title, seen = "", set()
                seen.add(part)
                level = block.level if block.kind == "heading" else 7
                depth = block.level if block.kind == "item" else 0
                line = line[label.end() :]
            if part and line.strip() and not (block.ticked and part == "next"):
                getattr(entries[-1], part).append(line.strip())
    return entries

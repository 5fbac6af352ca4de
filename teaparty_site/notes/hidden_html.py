"""Find raw HTML that a browser would not show, such as `<div hidden>`. It is cut like a comment."""

import re
from collections import defaultdict

from teaparty_site.notes.literals import Range, in_code
from teaparty_site.notes.raw_html import KNOWN, TAG, VOID, attributes_in

_UNSEEN = r"display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)"
_UNSEEN += r"|(?<![\w-])(?:opacity|font-size)\s*:\s*0(?:\.0+)?(?![.\d])"
_HINTS = ("hidden", "display", "visibility", "opacity", "font-size", "<template")
_UNSEEN_STYLE = re.compile(_UNSEEN, re.IGNORECASE)


def hidden_elements(text: str) -> tuple[list[Range], bool]:
    """The outermost ones, and whether the last never closes and so takes the rest of the text."""
    if "<" not in text or not any(map(text.lower().__contains__, _HINTS)):
        return [], False
    tags = [tag for tag in TAG.finditer(text) if tag[2]]
    hiding = {tag.start(): tag[2].lower() for tag in tags if _hides(tag)}
    if not hiding:
        return [], False
    names = set(hiding.values())
    tags = [
        tag for tag in tags if tag[2].lower() in names and not text.endswith("\\", 0, tag.start())
    ]
    code = in_code(text, [(tag.end(), tag.end()) for tag in tags])
    tags = [tag for tag in tags if (tag.end(), tag.end()) not in code]
    ends = _ends(tags)
    cuts: list[Range] = []
    for start in (tag.start() for tag in tags):
        if start not in hiding or (cuts and start < cuts[-1][1]):
            continue
        if start in ends:
            cuts.append((start, ends[start]))
        elif hiding[start] in KNOWN - {"template"}:  # else a placeholder: `name=<template>`
            return [*cuts, (start, len(text))], True
    return cuts, False


def _hides(tag: re.Match[str]) -> bool:
    if tag[1]:
        return False
    given = attributes_in(tag[3]) if tag[3] else {}
    unseen = _UNSEEN_STYLE.search(given.get("style", ""))
    return bool(unseen) or "hidden" in given or tag[2].lower() == "template"


def _ends(tags: list[re.Match[str]]) -> dict[int, int]:
    """Where each element ends, by where it starts."""
    ends = {}
    opened: defaultdict[str, list[int]] = defaultdict(list)
    for tag in tags:
        name = tag[2].lower()
        if name in VOID or (tag[3].endswith("/") and name not in KNOWN):
            ends[tag.start()] = tag.end()
        elif not tag[1]:
            opened[name].append(tag.start())
        elif opened[name]:
            ends[opened[name].pop()] = tag.end()
    return ends

"""Shield from the parser what Obsidian and MkDocs read differently from CommonMark.

A mask is made of Unicode noncharacters, and neither adds nor removes a line. The parser decides
what is code: a mask that turns out to stand there is put back as it was typed.
"""

import re
from typing import NamedTuple

from teaparty_site.notes.document import SLOT, Ref, slot
from teaparty_site.notes.raw_html import mask_prose_in_brackets
from teaparty_site.notes.scan import LINE_START, CodeGuess
from teaparty_site.notes.wikilinks import WIKILINK, wikilink

_LESS_THAN, _TILDE, _NOTHING = "\ufdd3", "\ufdd4", "\ufdd5"
# An admonition's body is indented by four, like that of this list item, so it is parsed as one.
ADMONITION = "\ufdd6"
_AS_AN_ITEM = f"+   {ADMONITION}"
_MASK = re.compile(rf"(?:\+ +{ADMONITION})?{SLOT.pattern}")
_RESERVED = re.compile("[\ufdd0-\ufdef\x00]")
_FORGED = re.compile("&#0*649[7-9][0-9];?|&#0*6500[0-7];?|&#[xX]0*[fF][dD][dDeE][0-9a-fA-F];?")
# The parser looks for the end of each inline footnote anew, which is quadratic if there is none.
_ENDLESS_FOOTNOTE = re.compile(r"\^(?=\[)(?!\[(?:[^\[\]\\]|\\[^\[]|\[[^\[\]]*+\])*+\])")
_LONE_TILDE = re.compile(r"~(?<![~\\]~)(?!~)")
_ADMONITION = re.compile(
    r'^( *)(!!!|\?\?\?\+?) +([\w-]+)(?: +[\w-]+)*(?: +"(.*)")? *$', re.MULTILINE
)
_FOLDS = {"!!!": "", "???": "-", "???+": "+"}
_DOLLARS = re.compile(r"\$\$(?<!\\\$\$)")
_LINE_START = re.compile(LINE_START)
_ENDS_LINE = re.compile(r"[ \t]*(?:\^[\w-]+[ \t]*)?(?:\n|\Z)")
_BLANK_LINE = re.compile(r"\n[ \t>]*+\n")
_FENCE_LINE = re.compile(r"\n[ \t>]*+(?:```|~~~)")


class Formula(NamedTuple):
    """`$$ … $$` over several lines. Its later lines are masked as formulas with no text."""

    text: str | None


class Admonition(NamedTuple):
    type: str
    fold: str
    title: str  # Markdown, itself masked


Meaning = Ref | Formula | Admonition


class Masked:
    """A text made ready for the parser. Each slot in it stands for one of `meanings`."""

    def __init__(self, text: str) -> None:
        self.meanings: list[Meaning] = []
        self.typed: list[str] = []
        text = _RESERVED.sub("", text)
        if "&#" in text:  # after the line above, which may join the halves of a reference
            text = _FORGED.sub("\ufffd", text)
        if "$$" in text:
            text = self._mask_formulas(text)
        if "[[" in text:
            text = self._mask_wikilinks(text)
        if "^[" in text:
            text = _ENDLESS_FOOTNOTE.sub("^" + _NOTHING, text)
        if "<" in text:
            text = mask_prose_in_brackets(text, _LESS_THAN)
        if "~" in text:  # `3~5天，7~9天` is two ranges, not struck-out text
            text = _LONE_TILDE.sub(_TILDE, text)
        text = text.replace("\\#", "\\#" + _NOTHING)  # the parser drops the backslash
        if "!!! " in text or "???" in text:
            text = _ADMONITION.sub(self._mask_admonition, text)
        self.text = text

    def as_typed(self, text: str) -> str:
        if text.isascii():
            return text
        return unmask(_MASK.sub(lambda found: self.typed[int(found[1])], text))

    def _add(self, meaning: Meaning, typed: str) -> str:
        self.meanings.append(meaning)
        self.typed.append(typed)
        return slot(len(self.typed) - 1)

    def _mask_wikilinks(self, text: str) -> str:
        parts, position, line, code = list[str](), 0, 1, CodeGuess(text)
        for found in WIKILINK.finditer(text):
            start = found.start()
            before = text[start - 1 : start]
            if before == "\\" or ("`" in found[0] and code.covers(start)):  # `[[` and `]]`
                continue
            embed = before == "!" and text[max(start - 2, 0) : start] != "\\!"
            start -= embed
            if ref := wikilink(found, embed, line + text.count("\n", position, start)):
                typed = self.as_typed(text[start : found.end()])
                parts += text[position:start], self._add(ref, typed)
                position, line = found.end(), ref.line
        return "".join([*parts, text[position:]])

    def _mask_admonition(self, found: re.Match[str]) -> str:
        indent, marks, name, title = found.groups("")
        typed = self.as_typed(found[0].lstrip(" "))
        return indent + _AS_AN_ITEM + self._add(Admonition(name, _FOLDS[marks], title), typed)

    def _mask_formulas(self, text: str) -> str:
        """Lines inside `$$` may look like lists, headings or tables, and must not become them."""
        parts, done, position, code = list[str](), 0, 0, CodeGuess(text)
        while opening := _DOLLARS.search(text, position):
            start, position = opening.span()
            if code.covers(start) or not (closing := _DOLLARS.search(text, position)):
                continue
            typed = text[start : closing.end()]
            if "\n" not in typed:
                position = closing.end()
            elif lines := _formula_lines(text, start, closing.end()):
                formula = "\n".join(line for _, line in lines)[2:-2]
                masks = [
                    lead + self._add(Formula(None if number else formula), line)
                    for number, (lead, line) in enumerate(lines)
                ]
                parts += text[done:start], "\n".join(masks)
                done = position = closing.end()
                code.resume_at(done)
        return "".join([*parts, text[done:]])


def _formula_lines(text: str, start: int, end: int) -> list[tuple[str, str]]:
    """Each line of a formula, as its indent and `>` marks and the rest. Empty if it is none."""
    typed, before = text[start:end], text[text.rfind("\n", 0, start) + 1 : start]
    lead = _LINE_START.match(before)
    assert lead
    stands_alone = lead[0] == before and _ENDS_LINE.match(text, end)
    if _FENCE_LINE.search(typed) or not (stands_alone or _opens_a_block(typed, lead[0] == before)):
        return []
    indent = re.compile(rf"(?:[ \t]*+>){{{lead[0].count('>')}}}[ \t]*+")
    first, *rest = typed.split("\n")
    lines = [("", first)]
    for line in rest:
        if not (found := indent.match(line)):  # it has left the quotation
            return []
        blank = found[0] == line
        # A blank line needs an indent once it holds a mask, or it would end a list item's code.
        lines.append((re.sub(r"[^>\t]", " ", lead[0]) if blank else found[0], line[found.end() :]))
    return lines


def _opens_a_block(typed: str, starts_line: bool) -> bool:
    """With prose beside it, a formula stays within its paragraph."""
    return (starts_line or bool(_ENDS_LINE.match(typed, 2))) and not _BLANK_LINE.search(typed)


def unmask(text: str) -> str:
    """Undo the masks of single characters."""
    if text.isascii():
        return text
    text = text.replace(_LESS_THAN, "<").replace(_TILDE, "~")
    return text.replace(_NOTHING, "").replace(ADMONITION, "")

"""Footnotes and link definitions go with the hidden text that alone uses them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from teaparty_site.notes.document import Source
from teaparty_site.notes.literals import in_code
from teaparty_site.notes.scan import LINE_START

_DEFINITION = re.compile(rf"{LINE_START}\[([^\[\]]+)\]:(.*)")
_TITLE = re.compile(r"""[ \t>]*+(?:".*"|'.*'|\(.*\))[ \t]*""")
# Not a wikilink, an escaped bracket, or the words of a link that has an address of its own.
_USE = re.compile(r"(?<!\\)\[(\^[^\[\]]++)\]|(?<![\[\\])\[([^\[\]]++)\](?!\(|\[[^\]^])")


def without_orphans(source: Source, hidden: Iterable[str]) -> Source:
    """`source` without the definitions that the `hidden` texts use, and it does not."""
    text = source.text
    if "]:" not in text:
        return source
    wanted = {_label(use) for piece in hidden for use in _USE.finditer(piece)}
    if not wanted:
        return source
    lines_of = _definitions(text)
    defined_on = {line: label for label, lines in lines_of.items() for line in lines}
    uses = _uses(text, defined_on)
    orphans = _reached(wanted, uses) & lines_of.keys()
    orphans -= _reached(uses[""], uses)
    return source.without_lines({line for label in orphans for line in lines_of[label]})


def _label(found: re.Match[str]) -> str:
    return " ".join((found[1] or found[2]).replace("\n>", " ").split()).casefold()


def _definitions(text: str) -> dict[str, set[int]]:
    """The lines that define each label."""
    from teaparty_site.notes.parse import parse  # most notes are read without the parser

    tree, lines = parse(text), [*text.split("\n"), "", ""]
    code = tree.code_lines()
    footnote_ends = {n.first: max(inner.last for inner in n.walk()) for n in tree.find("footnote")}
    found: dict[str, set[int]] = defaultdict(set)
    for first, line in enumerate(lines, 1):
        if first in code or not (definition := _DEFINITION.match(line)):
            continue
        if definition[1].startswith("^"):
            last = footnote_ends.get(first, first)
        else:  # the address, and then the title, may each stand on a line of its own
            last = first + (not definition[2].strip())
            last += bool(_TITLE.fullmatch(lines[last]))
        found[_label(definition) or "]"].update(range(first, last + 1))
    return found


def _uses(text: str, defined_on: dict[int, str]) -> dict[str, set[str]]:
    """The labels that each definition uses; under "", those that the rest of the text uses."""
    line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
    found = list(_USE.finditer(text))
    code = in_code(text, [(use.end() - 1, use.end() - 1) for use in found])
    uses: dict[str, set[str]] = defaultdict(set)
    for use in found:
        if (use.end() - 1, use.end() - 1) not in code and (label := _label(use)):
            uses[defined_on.get(bisect_right(line_starts, use.start()), "")].add(label)
    return uses


def _reached(labels: set[str], uses: dict[str, set[str]]) -> set[str]:
    reached, pending = set(labels), [label for label in labels if label]
    while pending:
        new = uses[pending.pop()] - reached
        reached |= new
        pending += new
    return reached

"""A view's notes and facts as the browser searches them, with long texts cut into passages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teaparty_site.base.names import stem_of
from teaparty_site.graph.links import Links
from teaparty_site.markup.document import SECTION_MARK

PASSAGE = 900  # characters: an excerpt downloads a passage, however long its note is
# A cut after one of these splits no word or pair, so cutting changes no term.
_BREAK = re.compile(r"[\s\u3001\u3002\uff0c\uff1b,;/]")


class Searchable(NamedTuple):
    names: str  # title, aliases and file name, or a fact's subject
    tags: tuple[str, ...]
    passages: list[str]  # at least one


def searchables(links: Links) -> Iterator[Searchable]:
    """The view's notes in their order, then its facts in theirs."""
    for note in links.view.notes.values():
        shown = note.shown
        body = links.plain(note, note.document.text).replace(SECTION_MARK, "")
        text = "\n".join((body, shown.description, *(value for _, value in shown.properties)))
        names = dict.fromkeys((note.title, *shown.aliases, stem_of(note.path)))
        yield Searchable("\n".join(names), note.tags, passages(text.strip()))
    for fact in links.view.facts.values():
        yield Searchable(fact.subject, fact.tags, passages(fact.text))


def passages(text: str) -> list[str]:
    found, start = [], 0
    while len(text) - start > PASSAGE * 1.25:
        end = text.find("\n", start + PASSAGE * 3 // 4, start + PASSAGE * 5 // 4) + 1
        if not end:
            if not (gap := _BREAK.search(text, start + PASSAGE)):
                break
            end = gap.end()
        found.append(text[start:end])
        start = end
    return [*found, text[start:]]

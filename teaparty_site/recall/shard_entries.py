"""A view's notes and facts as the browser searches them, with long texts cut into passages."""

import re
from typing import NamedTuple

from teaparty_site.base.names import stem_of
from teaparty_site.graph.links import Links
from teaparty_site.notes.document import SECTION_MARK
from teaparty_site.view import Fact, Note

PASSAGE = 900  # characters: an excerpt downloads a passage, however long its note is
# A cut after one of these splits no word or pair, so cutting changes no term.
_BREAK = re.compile(r"[\s\u3001\u3002\uff0c\uff1b,;/]")


class Searchable(NamedTuple):
    names: str  # title, aliases and file name, or a fact's subject
    tags: tuple[str, ...]
    passages: list[str]  # at least one


def searchables(links: Links, known: dict[Note | Fact, Searchable]) -> list[Searchable]:
    """The view's notes, then its facts. Entries in `known` are reused; new ones are added."""
    items: list[Note | Fact] = [*links.view.notes.values(), *links.view.facts.values()]
    return [known.get(item) or known.setdefault(item, _searchable(links, item)) for item in items]


def _searchable(links: Links, item: Note | Fact) -> Searchable:
    if isinstance(item, Fact):
        return Searchable(item.subject, item.tags, passages(item.text))
    shown = item.shown
    body = links.plain(item, item.document.text).replace(SECTION_MARK, "")
    text = "\n".join((body, shown.description, *links.property_texts(item)))
    names = dict.fromkeys((item.title, *shown.aliases, stem_of(item.path)))
    return Searchable("\n".join(names), item.tags, passages(text.strip()))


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

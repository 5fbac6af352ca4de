"""A header's keys as typed values."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from teaparty_site.notes.document import Ref

# A `datetime.datetime` is a date with a time, and has no zone. A `Ref` is a link as typed.
PropertyValue = (
    None
    | bool
    | int
    | float
    | str
    | datetime.date
    | Ref
    | list["PropertyValue"]
    | dict[str, "PropertyValue"]
)

# The keys that every reader of a note sees, and that a page shows in places of their own.
NAMING_KEYS = ("title", "aliases", "alias", "tags", "tag", "description")
CREATED = ("date", "created", "date created", "date_created", "created_at", "published")
UPDATED = ("updated", "modified", "date modified", "date_modified", "updated_at", "lastmod")
DATING_KEYS = (*CREATED, *UPDATED)
STYLING_KEYS = ("cssclasses", "cssclass")
COVER_KEYS = ("cover", "image", "poster", "thumbnail", "banner", "封面")


class Property(NamedTuple):
    name: str  # as typed
    value: PropertyValue
    line: int  # for findings only: it would betray the keys above it
    key: str  # the name, folded


class LinkedText(str):
    """A text with links in it. As a string it holds each link's words alone."""

    parts: tuple[str | Ref, ...] = ()


def refs_in(value: PropertyValue) -> Iterator[Ref]:
    if isinstance(value, Ref):
        yield value
    elif isinstance(value, LinkedText):
        yield from (part for part in value.parts if isinstance(part, Ref))
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from refs_in(item)


def value_text(value: PropertyValue, spell: Callable[[Ref], str]) -> str:
    """A value on one line, or on its own several. `spell` gives the text for a link."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case Ref():
            return spell(value)
        case LinkedText():
            return "".join(value_text(part, spell) for part in value.parts)
        case datetime.datetime():
            return value.isoformat(" ", "seconds" if value.second else "minutes")
        case list():
            return _joined(value_text(item, spell) for item in value)
        case dict():
            texts = ((name, value_text(item, spell)) for name, item in value.items())
            return _joined(f"{name}: {text}" for name, text in texts if text)
    return str(value)


def _joined(texts: Iterable[str]) -> str:
    return ", ".join(filter(None, texts))

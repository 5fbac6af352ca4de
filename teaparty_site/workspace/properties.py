"""Which keys of a header are properties, and which of them every reader of the note sees."""

import datetime
from collections.abc import Collection

from teaparty_site.base.data import Entry, Table, as_text
from teaparty_site.base.dates import read_date
from teaparty_site.notes.properties import CREATED, NAMING_KEYS, UPDATED, Property, PropertyValue
from teaparty_site.notes.property_values import read_property
from teaparty_site.view import Shown

EVERY_KEY = "*"
_SAME_KEY = {"tags": "tag", "tag": "tags", "aliases": "alias", "alias": "aliases"}


def is_listed(key: str, keys: Collection[str]) -> bool:
    return EVERY_KEY in keys or key in keys


def without_keys(header: Table, keys: Collection[str]) -> Table:
    """`*` takes every key but the title and the others that name a note, and its dates."""
    if not keys:
        return header
    spared = (*NAMING_KEYS, *CREATED, *UPDATED)
    left = Table()
    left.entries = [
        entry
        for entry in header
        if entry.key not in keys
        and _SAME_KEY.get(entry.key) not in keys
        and (EVERY_KEY not in keys or entry.key in spared)
    ]
    return left


def dating_entries(header: Table) -> list[Entry]:
    """The keys that give the note its two dates."""
    found = []
    for keys in (CREATED, UPDATED):
        entries = filter(None, map(header.find, keys))
        found += [entry for entry in entries if read_date(as_text(entry.value))][:1]
    return found


def read_properties(
    header: Table, access: Collection[Entry], shown: Shown, redact: bool
) -> tuple[tuple[Property, ...], tuple[Property, ...]]:
    """All of a header's properties, and those that every reader sees.

    Of a key that dates the note, every reader sees the day, and nothing else that it holds.
    """
    if not header.entries:
        return (), ()
    never = {"", *(entry.key for entry in access)}
    dating = {entry.key: entry for entry in dating_entries(header)}
    whole, released = [], []
    for key, entry in {entry.key: entry for entry in header}.items():
        if key in never:
            continue
        entry = header.find(key) or entry
        if key in NAMING_KEYS:
            found = Property(entry.typed_key.strip(), _named(key, shown), entry.line, key)
            released.append(found)
        else:
            found = read_property(entry, redact)
            if key in dating:
                day = datetime.date.fromisoformat(read_date(as_text(entry.value)))
                released.append(found._replace(value=day))
        if found.name:
            whole.append(found)
    return tuple(whole), tuple(released)


def _named(key: str, shown: Shown) -> PropertyValue:
    if key in ("title", "description"):
        return getattr(shown, key) or None
    return [*(shown.tags if key.startswith("tag") else shown.aliases)]

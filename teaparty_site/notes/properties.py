"""A header's keys as typed values."""

import datetime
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


class Property(NamedTuple):
    name: str  # as typed
    value: PropertyValue
    line: int  # for findings only: it would betray the keys above it

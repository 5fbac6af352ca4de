"""Tell the type of a header's value from the way it is written."""

import datetime
import re
from contextlib import suppress

from teaparty_site.base.data import Entry, Quoted, Table, Value, as_text
from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import ending_of, word
from teaparty_site.notes.document import Ref
from teaparty_site.notes.inline import plain_words, split_links, uncommented, writable
from teaparty_site.notes.properties import COVER_KEYS, LinkedText, Property, PropertyValue

# A leading zero, or more digits than a number can hold, marks a code such as a postcode.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(\.[0-9]{1,17})?([eE][-+]?[0-9]{1,2})?")
_DATE = re.compile(
    r"([0-9]{4}-[0-9]{2}-[0-9]{2})"
    r"(?:[Tt ]([0-9]{2}:[0-9]{2}(?::[0-9]{2})?)(?:\.[0-9]+)? ?(?:[Zz]|[-+][0-9:]{2,5})?)?"
)
_FLAGS = {"true": True, "false": False}
_CLOSERS = (("", ""), ("%%", "%%"))
_BETWEEN_LINKS = " \n,，、;；"


def read_property(entry: Entry, redact: bool) -> Property:
    value = _Reader(redact).value(entry.value)
    if entry.key in COVER_KEYS and type(value) is str and _is_local_picture(value):
        value = Ref("link", value)
    name = plain_words(entry.typed_key, redact)
    return Property(name, value, entry.line, word(name))


def _is_local_picture(text: str) -> bool:
    return MEDIA.get(ending_of(text)) == "image" and ":" not in text and "//" not in text


class _Reader:
    """Reads one property. A comment may open in one item of a list and close in a later one."""

    def __init__(self, redact: bool) -> None:
        self._redact = redact
        self._open = ""  # the mark that opened a comment which has not closed yet

    def value(self, value: Value) -> PropertyValue:
        if isinstance(value, Table):
            pairs = [(self._cut(entry.typed_key), self.value(entry.value)) for entry in value]
            return {plain_words(name, self._redact): item for name, item in pairs if name} or None
        if isinstance(value, list):
            if not _is_bare_link(value):
                items = map(self.value, value)
                return [item for item in items if item is not None]
            value = as_text(value)
        if value is None or not (text := self._cut(value)):
            return None
        if not isinstance(value, Quoted):
            if (flag := _FLAGS.get(text.lower())) is not None:
                return flag
            if number := _NUMBER.fullmatch(text):
                return float(text) if number[1] or number[2] else int(text)
        if date := _DATE.fullmatch(text):
            with suppress(ValueError):
                if date[2]:
                    return datetime.datetime.fromisoformat(f"{date[1]}T{date[2]}")
                return datetime.date.fromisoformat(date[1])
        return self._linked(text) if "[" in text else text

    def _cut(self, typed: str) -> str:
        text = self._open + writable(typed)
        if "%%" in text or "<!--" in text:
            # A comment that is still open at the end of the text swallows what is put there.
            closed = (mark for mark, end in _CLOSERS if uncommented(f"{text} {end}\0")[-1:] == "\0")
            self._open = next(closed, "<!--")
        return uncommented(text).strip()

    def _linked(self, text: str) -> PropertyValue:
        parts = split_links(text, self._redact)
        refs: list[PropertyValue] = [part for part in parts if isinstance(part, Ref)]
        if refs and not any(isinstance(p, str) and p.strip(_BETWEEN_LINKS) for p in parts):
            return refs if len(refs) > 1 else refs[0]
        if not refs:
            return plain_words(text, self._redact)
        linked = LinkedText(plain_words(text, self._redact))
        linked.parts = parts
        return linked


def _is_bare_link(value: list[Value]) -> bool:
    """Unquoted, `[[Name]]` is a list in a list to YAML."""
    inner = value[0] if len(value) == 1 else None
    return isinstance(inner, list) and bool(inner) and all(isinstance(i, str) for i in inner)

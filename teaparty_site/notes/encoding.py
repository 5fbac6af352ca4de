"""What to tell an author about a file's encoding, and when that puts access in doubt."""

import re
import unicodedata

from teaparty_site.base.decoding import Decoded
from teaparty_site.base.findings import Problem
from teaparty_site.notes.access_keys import ACCESS_KEYS, doubt

SAVE_AS_UTF8 = "save it as UTF-8"
_KEYS = "|".join((*ACCESS_KEYS, "published"))
# A line that starts with an access key or `[!private]`, up to where its value begins. A misread
# full-width colon or space shows as other characters around the key.
_ACCESS_LINE = re.compile(
    rf"^[^a-z\n]{{0,12}}(?:{_KEYS})[^a-z\n:\]|]{{0,6}}"
    r"(?:[:\]|]|$|(?=private|restricted|shared|true|yes|false|no))",
    re.IGNORECASE | re.MULTILINE | re.ASCII,
)
_KEY_BYTES = re.compile(_KEYS.encode(), re.IGNORECASE)


def not_utf8(decoded: Decoded) -> list[Problem]:
    message = f"the file is not Unicode, and was read as {decoded.encoding}"
    remedy = f"check that its text is right, and {SAVE_AS_UTF8}"
    return [Problem(1, "not-utf8", message, remedy)] if decoded.guessed else []


def encoding_problems(data: bytes, decoded: Decoded) -> list[Problem]:
    """For a note. It is withheld if it cannot be read, or if a misread may hide an access key."""
    text = decoded.text
    if decoded.damaged:
        line = text.count("\n", 0, max(text.find("\ufffd"), 0)) + 1
        cause = "it holds zero bytes" if "\0" in text else "some bytes fit no encoding"
        message = f"the file cannot be read: {cause}"
        return [doubt(line, message, f"remove those bytes, and {SAVE_AS_UTF8}")]
    problems = not_utf8(decoded)
    if decoded.guessed and (line := _garbled_access_line(data, text)):
        message = f"read as {decoded.encoding}, what may be an access key is garbled"
        problems.append(doubt(line, message, SAVE_AS_UTF8))
    return problems


def _garbled_access_line(data: bytes, text: str) -> int:
    """Its number, or 0."""
    for found in _ACCESS_LINE.finditer(text):
        if not unicodedata.normalize("NFKC", found[0]).isascii():
            return text.count("\n", 0, found.start()) + 1
    # In a two-byte encoding, a stray byte swallows the first letter of the key after it.
    return 1 if len(_KEY_BYTES.findall(data)) > len(_KEY_BYTES.findall(text.encode())) else 0

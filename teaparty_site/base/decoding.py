"""Bytes to text, however an editor saved them."""

import codecs
import re
from typing import NamedTuple

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16's, with which it begins
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (b"\x84\x31\x95\x33", "gb18030"),
)
_SPOILT_MID_LINE = re.compile("\ufffd[^\r\n]")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LONE_IN_A_WORD = re.compile(r"(?<=[A-Za-z])[^\x00-\x7f](?![^\x00-\x7f])")
_HIGH_BYTE = re.compile(rb"[\x80-\xff]")
# In Western text an accent stands alone, or as two small letters; common Chinese never does.
_WESTERN = re.compile(
    rb"(?<![\x80-\xff])(?:[\xdf-\xff]{2}(?=[a-z])|[\x80-\x9f\xc0-\xff]|(?<=[0-9])\xb0)(?![\x80-\xff])"
)
_COMMON_BIG5 = re.compile(rb"(?:[\x00-\x7f]|[\xa1-\xc6][\x40-\x7e\xa1-\xfe])*+")


class Decoded(NamedTuple):
    text: str  # with `\n` line ends and no byte-order mark
    encoding: str
    mark: bytes
    newline: str
    damaged: bool = False  # some bytes fit no encoding, and were replaced

    def encode(self, text: str) -> bytes:
        """`text` in the form in which the file was saved."""
        return self.mark + text.replace("\n", self.newline).encode(self.encoding)


def decode(data: bytes) -> Decoded:
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", ""))
    data = data[len(mark) :]
    encoding = encoding or _wide_encoding(data) or "utf-8"
    damaged = False
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding == "utf-8" and not mark:
            encoding = _legacy_encoding(data)
        text = data.decode(encoding, "replace")
        damaged = "\ufffd" in text
    newline = "\n"
    if "\r" in text:
        newline = "\r\n" if "\r\n" in text else "\r"
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text.lstrip("\ufeff"), encoding, mark, newline, damaged)


def _wide_encoding(data: bytes) -> str:
    """UTF-16 with no mark shows in its zero bytes, which nearly all fall on one side."""
    start = data[:4096]
    if b"\0" not in start or len(data) % 2:
        return ""
    if start.count(0) == 1 and data.endswith((b"\n\0", b"\0\n")) and not data.isascii():
        # One line of Chinese has no zero but in its line end.
        return "utf-16-le" if data.endswith(b"\0") else "utf-16-be"
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) < max(2 * min(even, odd), len(start) // 200 + 2):
        return ""
    return "utf-16-le" if odd > even else "utf-16-be"


def _legacy_encoding(data: bytes) -> str:
    as_utf8 = data.decode("utf-8", "replace")
    lost = as_utf8.count("\ufffd")
    if len(_NOT_ASCII.findall(as_utf8)) > 4 * lost:
        return "utf-8"  # UTF-8 that was cut or spliced
    if len(b"".join(_WESTERN.findall(data))) > 0.7 * len(_HIGH_BYTE.findall(data)):
        return "cp1252"
    for encoding in ("gb18030", "big5"):
        text = data.decode(encoding, "replace")
        wide = _NOT_ASCII.findall(text)
        # A row cut inside a character spoils one; another encoding spoils many, and not at the end.
        if _SPOILT_MID_LINE.search(text) or text.count("\ufffd") * 4 > len(wide):
            continue
        common = len("".join(wide).encode("gb2312" if encoding == "gb18030" else "big5", "ignore"))
        # Western accents and curly quotes pair up into rare characters, alone inside a word.
        if common >= 1.6 * len(wide) or (
            len(_LONE_IN_A_WORD.findall(text)) * 2 < len(wide) and not _is_big5(data, encoding)
        ):
            return encoding
    return "utf-8" if lost < len(_NOT_ASCII.findall(as_utf8)) / 2 else "cp1252"


def _is_big5(data: bytes, tried: str) -> bool:
    """Big5 also decodes as GB18030, but into rare characters and the private-use area."""
    return tried == "gb18030" and bool(
        _COMMON_BIG5.fullmatch(data) or re.search("[\ue000-\uf8ff]", data.decode(tried, "replace"))
    )

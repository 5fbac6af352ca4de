"""Bytes to text, however an editor saved them."""

import codecs
import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from bs4.dammit import UnicodeDammit

WESTERN = "windows-1252"
# What the library may call an encoding that we read, and the codec that we read it with.
_SUPPORTED = {
    **dict.fromkeys(("gb18030", "gbk", "gb2312"), "gb18030"),
    # These share GB18030's byte ranges, and a short Chinese text is often taken for one of them.
    **dict.fromkeys(("euc_jp", "euc_jis_2004", "euc_kr", "cp949"), "gb18030"),
    "big5": "big5",
    "big5hkscs": "big5hkscs",
    "cp950": "cp950",
    "cp1252": WESTERN,
} | {name: name for name in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")}
_LINE_END = re.compile(r"\r\r\n|\r\n?")


class Decoded(NamedTuple):
    text: str  # with `\n` line ends and no byte-order mark
    encoding: str
    mark: bytes  # the byte-order mark, if the file has one
    newline: str
    damaged: bool = False  # some bytes fit no encoding, so the text is not what was written

    @property
    def guessed(self) -> bool:
        """Outside Unicode the bytes do not tell their encoding, and a short file may be misread."""
        return not self.encoding.startswith("utf")

    def encode(self, text: str) -> bytes:
        """`text` in the form in which the file was saved."""
        return self.mark + text.replace("\n", self.newline).encode(self.encoding)


def decode(data: bytes, likely: tuple[str, ...] = ("utf-8",)) -> Decoded:
    """The `likely` encodings are tried, in order, before any guess."""
    read = _reader()(data, user_encodings=likely)
    text, encoding = read.unicode_markup or "", read.original_encoding or "utf-8"
    mark = data[: len(data) - len(read.markup)]
    replaced = read.contains_replacement_characters and bool(text)
    damaged = replaced or "\0" in text or bool(mark and mark != "\ufeff".encode(encoding, "ignore"))
    if text.startswith("\ufeff"):  # GB18030's mark, which the library leaves in the text
        text, mark = text.lstrip("\ufeff"), mark or "\ufeff".encode(encoding)
    newline = "\n"
    if "\r" in text:
        newline = "\r\n" if "\r\n" in text else "\r"
        text = _LINE_END.sub("\n", text)
    return Decoded(text, encoding, mark, newline, damaged)


@cache
def _reader() -> "type[UnicodeDammit]":
    # Imported on first use: it is slow to import, and `recall` often has nothing to decode.
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # callers report damage, with the file

    class SupportedOnly(UnicodeDammit):
        """Any bytes fit some DOS code page, so without this list damage would pass for text."""

        def find_codec(self, charset: str) -> str | None:
            name = super().find_codec(charset)
            try:
                return _SUPPORTED.get(codecs.lookup(name or "").name)
            except (LookupError, ValueError):
                return None

    return SupportedOnly

"""AVIF and HEIC. Their parts are found by offset, so metadata is overwritten where it stands."""

import struct
from collections.abc import Iterator
from io import BytesIO

_PICTURE_ITEMS = {b"av01", b"hvc1", b"grid", b"iden", b"iovl", b"tmap"}
_KEPT_BOXES = {b"ftyp", b"meta", b"mdat", b"moov"}
_Span = tuple[int, int]


def clean_heif(data: bytes) -> bytes:
    top = list(_boxes(data, 0, len(data)))
    parts = dict(top)
    if b"moov" in parts and b"udta" in data[slice(*parts[b"moov"])]:
        raise ValueError("it is a film with notes of its own")
    start, end = parts[b"meta"]
    meta = dict(_boxes(data, start + 4, end))
    out = bytearray(data[: max(span[1] for kind, span in top if kind in _KEPT_BOXES)])

    def erase(start: int, end: int) -> None:
        out[start:end] = bytes(len(out[start:end]))

    properties = dict(_boxes(data, *meta[b"iprp"]))[b"ipco"]
    for kind, span in (*top, *meta.items(), *_boxes(data, *properties)):
        is_foreign = (kind, span) in top and kind not in _KEPT_BOXES
        if is_foreign or kind in (b"udes", b"xml ", b"bxml", b"uuid", b"crtt", b"mdft"):
            erase(*span)
    dropped = set(_thumbnails(data, meta[b"iref"])) if b"iref" in meta else set()
    start, end = meta[b"iinf"]
    for _, (at, stop) in _boxes(data, start + (8 if data[start] else 6), end):
        layout = {2: ">4xH2x4s", 3: ">4xI2x4s"}[data[at]]
        item, kind = struct.unpack_from(layout, data, at)
        name = at + struct.calcsize(layout)
        if kind not in _PICTURE_ITEMS or item in dropped:
            dropped.add(item)
            out[name - 4 : name] = b"free"  # a reader skips an item of a type that it does not know
            erase(name, stop)
    for item, span in _extents(data, meta):
        if item in dropped:
            erase(*span)
    return bytes(out)


def _boxes(data: bytes, at: int, end: int) -> Iterator[tuple[bytes, _Span]]:
    """Each whole box's type, and where its content lies."""
    while at + 8 <= end:
        (size, kind), head = struct.unpack_from(">I4s", data, at), 8
        if size == 1:
            size, head = struct.unpack_from(">Q", data, at + 8)[0], 16
        size = size or end - at
        if not head <= size <= end - at:
            if kind in _KEPT_BOXES:
                raise ValueError("it is cut short")
            return
        yield kind, (at + head, at + size)
        at += size


def _thumbnails(data: bytes, references: _Span) -> Iterator[int]:
    start, end = references
    for kind, (at, _) in _boxes(data, start + 4, end):
        if kind == b"thmb":
            yield struct.unpack_from(">I" if data[start] else ">H", data, at)[0]


def _extents(data: bytes, meta: dict[bytes, _Span]) -> Iterator[tuple[int, _Span]]:
    """Each item's number, with each stretch of the file that holds it."""
    table = BytesIO(data[slice(*meta[b"iloc"])])

    def number(width: int) -> int:
        if len(raw := table.read(width)) < width:
            raise ValueError("it is damaged")
        return int.from_bytes(raw)

    version = number(4) >> 24
    offset_width, length_width = divmod(number(1), 16)
    base_width, index_width = divmod(number(1), 16)
    item_width = 4 if version == 2 else 2
    for _ in range(number(item_width)):
        item, method, _ = number(item_width), number(2 if version else 0) & 15, number(2)
        base = number(base_width) + (meta[b"idat"][0] if method == 1 else 0)
        for _ in range(number(2)):
            number(index_width if version else 0)
            start, length = base + number(offset_width), number(length_width)
            if method > 1 or not length:
                raise ValueError("its parts are laid out in a rare way")
            yield item, (start, start + length)

"""JPEG, PNG, WebP and GIF. Each is a row of blocks; whatever follows the last is dropped."""

import re
import struct
import zlib

from teaparty_site.site.pictures.tiff import EXIF_MARK, orientation_alone

_MARKER = re.compile(rb"\xff[^\x00\xff\xd0-\xd7]")
_APP0, _APP1, _SCAN, _END = 0xE0, 0xE1, 0xDA, 0xD9
_JPEG_COLOUR = {0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
_PNG_CHUNKS = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP mDCV cLLI sBIT bKGD pHYs"
_PNG_KEPT = {*_PNG_CHUNKS.split(), b"acTL", b"fcTL", b"fdAT"}
_WEBP_KEPT = {b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP"}
_WEBP_HAS_EXIF, _WEBP_HAS_XMP = 8, 4
# Frame timing, looping and the colour profile.
_GIF_KEPT = (b"!\xf9", b"!\xff\x0bNETSCAPE2.0", b"!\xff\x0bANIMEXTS1.0", b"!\xff\x0bICCRGBG1012")


def clean_jpeg(data: bytes) -> bytes:
    kept, at = [data[:2]], 2
    while (at := _next_marker(data, at)) and (kind := data[at + 1]) != _END:
        end = at + 2 + struct.unpack_from(">H", data, at + 2)[0]
        body = data[at + 4 : end]
        if kind == _SCAN:
            end = _next_marker(data, end)
        if kind == _APP0 and body.startswith(b"JFIF\0"):
            kept.append(_segment(kind, body[:12] + b"\0\0"))  # with a thumbnail of no size
        elif kind == _APP1 and body.startswith(EXIF_MARK):
            if exif := orientation_alone(body):
                kept.append(_segment(kind, EXIF_MARK + exif))
        elif 0xC0 <= kind < _APP0 or (kind in _JPEG_COLOUR and body.startswith(_JPEG_COLOUR[kind])):
            kept.append(data[at:end])
        at = end
    return b"".join([*kept, b"\xff\xd9"])


def _next_marker(data: bytes, start: int) -> int:
    if found := _MARKER.search(data, start):
        return found.start()
    raise ValueError("it is cut short")


def _segment(kind: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, kind, len(body) + 2) + body


def clean_png(data: bytes) -> bytes:
    kept, at, kind = [data[:8]], 8, b""
    while kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, at)
        end = at + length + 12
        if kind in _PNG_KEPT:
            kept.append(data[at:end])
        elif kind == b"eXIf" and (exif := orientation_alone(data[at + 8 : end - 4])):
            check = struct.pack(">I", zlib.crc32(kind + exif))
            kept.append(struct.pack(">I", len(exif)) + kind + exif + check)
        at = end
    return b"".join(kept)


def clean_webp(data: bytes) -> bytes:
    kept, at, flags = bytearray(b"WEBP"), 12, 0
    while at < 8 + struct.unpack_from("<I", data, 4)[0]:
        kind, length = struct.unpack_from("<4sI", data, at)
        end = at + 8 + length + length % 2
        if kind in _WEBP_KEPT:
            kept += data[at:end]
        elif kind == b"EXIF" and (exif := orientation_alone(data[at + 8 : end])):
            kept += kind + struct.pack("<I", len(exif)) + exif
            flags = _WEBP_HAS_EXIF
        at = end
    if kept[4:8] == b"VP8X":
        kept[12] = kept[12] & ~(_WEBP_HAS_EXIF | _WEBP_HAS_XMP) | flags
    return b"RIFF" + struct.pack("<I", len(kept)) + kept


def clean_gif(data: bytes) -> bytes:
    at = 13 + _palette_length(data[10])
    kept = [data[:at]]
    while (kind := chr(data[at])) != ";":
        if kind not in ",!":
            raise ValueError("it is damaged")
        end = at + (11 + _palette_length(data[at + 9]) if kind == "," else 2)
        while data[end]:
            end += data[end] + 1
        if kind == "," or data.startswith(_GIF_KEPT, at):
            kept.append(data[at : end + 1])
        at = end + 1
    return b"".join([*kept, b";"])


def _palette_length(flags: int) -> int:
    return 6 << (flags & 7) if flags & 0x80 else 0

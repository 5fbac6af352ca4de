"""Take the metadata out of a picture. The compressed pixels are copied, never decoded.

Each format keeps the parts that are known to draw, so a kind of metadata that we have never
heard of is dropped too.
"""

import re
import struct
from collections.abc import Callable

from teaparty_site.site.pictures.heif import clean_heif
from teaparty_site.site.pictures.tiff import clean_tiff
from teaparty_site.site.pictures.web_formats import clean_gif, clean_jpeg, clean_png, clean_webp

HEAD_BYTES = 64 * 1024

_FORMATS = (
    (rb"\xff\xd8\xff", clean_jpeg),
    (rb"\x89PNG\r\n\x1a\n", clean_png),
    (rb"GIF8[79]a", clean_gif),
    (rb"RIFF....WEBP", clean_webp),
    (rb"....ftyp", clean_heif),
    (rb"II[*+]\0|MM\0[*+]", clean_tiff),
)
_METADATA = re.compile(rb"Exif|eXIf|xmpmeta|[tiz][ETX]{2}t|<svg")


def may_hold_metadata(head: bytes) -> bool:
    """Whether a file that starts so needs cleaning. Its content decides, since endings lie."""
    return bool(_cleaner(head) or _METADATA.search(head))


def clean_picture(data: bytes) -> bytes:
    """Raises ValueError, with the reason, if the picture cannot be cleaned."""
    clean = _cleaner(data)
    if clean is None:
        raise ValueError("its content is not in a format that its ending names")
    try:
        return clean(data)
    except (LookupError, struct.error, SyntaxError, TypeError, OSError) as error:
        raise ValueError("it is damaged or cut short") from error


def _cleaner(head: bytes) -> Callable[[bytes], bytes] | None:
    return next((clean for start, clean in _FORMATS if re.match(start, head, re.DOTALL)), None)

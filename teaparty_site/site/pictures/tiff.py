"""TIFF files, and EXIF blocks, which have the same structure. Pillow reads and writes both."""

import warnings
from io import BytesIO
from itertools import accumulate

_ORIENTATION, _STRIP_OFFSETS, _STRIP_LENGTHS = 274, 273, 279
# Size, sample layout, compression, resolution, palette, colour and the ICC profile.
_DRAWING_TAGS = {
    *(256, 257, 258, 259, 262, 266, _ORIENTATION, 277, 278, _STRIP_LENGTHS, 282, 283, 284, 292),
    *(293, 296, 301, 317, 318, 319, 320, 332, 338, 339, 347, 529, 530, 531, 532, 34675),
}
EXIF_MARK = b"Exif\0\0"


def orientation_alone(block: bytes) -> bytes:
    """An EXIF block with only the orientation of `block`. Empty if the picture is upright."""
    from PIL.Image import Exif

    old, new = Exif(), Exif()
    with warnings.catch_warnings(action="ignore"):
        try:
            old.load(block)
        except SyntaxError:  # a browser finds no orientation in it either
            return b""
        if old.get(_ORIENTATION) not in range(2, 9):
            return b""
        new[_ORIENTATION] = int(old[_ORIENTATION])
    return new.tobytes().removeprefix(EXIF_MARK)


def clean_tiff(data: bytes) -> bytes:
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    if b"+" in data[2:4]:
        raise ValueError("it is a BigTIFF")
    old, source, out = ImageFileDirectory_v2(data[:8]), BytesIO(data), BytesIO()
    source.seek(old.next)
    with warnings.catch_warnings(action="ignore"):
        old.load(source)
        if old.next or _STRIP_OFFSETS not in old:
            raise ValueError("it is a TIFF of several pages, or of tiles")
        if sum(old[_STRIP_LENGTHS]) > len(data):
            raise ValueError("it is cut short")
        new = ImageFileDirectory_v2(prefix=data[:2])
        for tag in sorted(_DRAWING_TAGS.intersection(old)):
            new.tagtype[tag] = old.tagtype[tag]
            new[tag] = old[tag]
    places = zip(old[_STRIP_OFFSETS], old[_STRIP_LENGTHS], strict=True)
    strips = [data[start : start + length] for start, length in places]
    new.tagtype[_STRIP_OFFSETS] = 4  # 32 bits; Pillow counts them from the end of the tags
    new[_STRIP_OFFSETS] = tuple(accumulate(map(len, strips[:-1]), initial=0))
    new.save(out)
    out.writelines(strips)
    return out.getvalue()

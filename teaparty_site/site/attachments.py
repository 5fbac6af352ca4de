"""What a seat gets of an attachment: the file, or a picture without what it does not show."""

from functools import partial
from typing import BinaryIO

from teaparty_site.base import limits
from teaparty_site.base.errors import AttachmentVanished
from teaparty_site.base.media import MEDIA
from teaparty_site.base.names import ending_of
from teaparty_site.base.streams import Content, Streamed
from teaparty_site.site.pictures import HEAD_BYTES, clean_picture, may_hold_metadata
from teaparty_site.site.svg import inert_svg
from teaparty_site.view import Attachment


def published(attachment: Attachment, is_own: bool) -> Content:
    """`is_own` says that the seat owns a note that uses the file.

    This, or reading the result, raises OSError for an unreadable file and ValueError for a
    picture that must be withheld.
    """
    ending, whole = ending_of(attachment.path), Streamed(partial(_open, attachment))
    if ending == "svg":
        return lambda: inert_svg(_read_picture(whole), only_drawing=not is_own)
    if not is_own and MEDIA.get(ending) == "image":
        with whole.open() as file:
            head = file.read(HEAD_BYTES)
        # An icon may be a row of PNG files, which are published as they are.
        if not head.startswith(b"\0\0\1\0") and may_hold_metadata(head):
            return lambda: clean_picture(_read_picture(whole))
    return whole


def _open(attachment: Attachment) -> BinaryIO:
    try:
        return attachment.open()
    except FileNotFoundError as error:
        raise AttachmentVanished(attachment.path) from error


def _read_picture(picture: Streamed) -> bytes:
    with picture.open() as file:
        size = file.seek(0, 2)
        if size > limits.PICTURE_BYTES:
            raise ValueError(f"it is larger than {limits.PICTURE_BYTES >> 20} MB")
        file.seek(0)
        return file.read(size)

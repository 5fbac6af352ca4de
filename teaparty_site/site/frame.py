"""Material's frame: rendered once, with slots, and filled for each page."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from teaparty_site.view import Settings

_SLOT = re.compile("\ufdd9([a-z]+)\ufdda")


def frame_slot(name: str) -> str:
    return f"\ufdd9{name}\ufdda"


class Frame(NamedTuple):
    pieces: list[str]  # HTML, with a slot's name at each odd place
    assets: Mapping[str, bytes]

    def fill(self, values: Mapping[str, str]) -> str:
        pieces = self.pieces.copy()
        pieces[1::2] = [values[name] for name in pieces[1::2]]
        return "".join(pieces)


_frames: dict[str, Frame] = {}


def frame_for(settings: Settings) -> Frame:
    """The frame knows the site's name, language and theme, and nothing of any seat or note."""
    key = repr((settings.name, settings.language, settings.theme))
    if key not in _frames:
        from teaparty_site.site.material import render_frame

        html, assets = render_frame(settings)
        _frames[key] = Frame(_SLOT.split(html), assets)
    return _frames[key]

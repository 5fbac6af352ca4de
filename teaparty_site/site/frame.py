"""Material's frame: rendered once, with slots, and filled for each page."""

import re
from collections.abc import Mapping

from teaparty_site.base.names import digest
from teaparty_site.site.addresses import ROOT
from teaparty_site.view import Settings

_SLOT = re.compile("\ufdd9([a-z]+)\ufdda")
_LANG = re.compile(rb'<html lang="[^"]*"')


def frame_slot(name: str) -> str:
    return f"\ufdd9{name}\ufdda"


class Frame:
    def __init__(self, html: str, assets: Mapping[str, bytes]) -> None:
        self.assets = assets
        self._pieces = _SLOT.split(html)  # HTML, with a slot's name at each odd place
        self._encoded: dict[str, list[bytes]] = {}

    def fill(self, values: Mapping[str, str], root: str, language: str = "") -> bytes:
        """Fill the slots. `root` is the relative path from the page to the site's root."""
        if root not in self._encoded:
            self._encoded[root] = [piece.replace(ROOT, root).encode() for piece in self._pieces]
        pieces = self._encoded[root].copy()
        pieces[1::2] = [values[name].replace(ROOT, root).encode() for name in self._pieces[1::2]]
        if language:
            pieces[0] = _LANG.sub(f'<html lang="{language}"'.encode(), pieces[0], count=1)
        return b"".join(pieces)


_frames: dict[str, Frame] = {}


def frame_for(settings: Settings) -> Frame:
    """The frame knows the site's name, language and theme, and nothing of any seat or note."""
    key = digest(repr((settings.name, settings.language, settings.theme)))
    if key not in _frames:
        from teaparty_site.site.material import render_frame

        _frames[key] = Frame(*render_frame(settings))
    return _frames[key]

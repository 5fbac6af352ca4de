"""Search by meaning for one index: off, unavailable or on. While it is off nothing is imported."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from teaparty_site.base.cache import read_cache, write_cache
from teaparty_site.recall.manifest import MEANING

if TYPE_CHECKING:
    from teaparty_site.recall.meaning.model import Model
    from teaparty_site.recall.meaning.vectors import Vectors

_BY_WORDS = "Recall goes by words alone"
_INSTALL = "in the checkout of teaparty-site, run: pip install '.[semantic]'"


class Meaning:
    def __init__(self, index: Path, among: Path | None) -> None:
        self._index, self._among = index, among
        self._setting = index / MEANING / "model"
        self._opened: tuple[str, Vectors | None] = "", None
        self._unsaid = ""

    @property
    def model(self) -> str:
        """As the last update named it; "" if meaning is off."""
        return read_cache(self._setting) or ""

    def follow(self, model: str) -> None:
        """Match an index that was just updated, and whose lock is held. No `model` means off."""
        if model:
            from teaparty_site.recall.meaning.store import prune

            if self.model != model:
                write_cache(self._setting, model)
            prune(self._index)
        elif self._setting.parent.exists():
            import shutil

            shutil.rmtree(self._setting.parent)

    def vectors(self) -> Vectors | None:
        """None if meaning is off, or its model cannot be had."""
        if (name := self.model) != self._opened[0]:
            model, self._unsaid = _model(name) if name else (None, "")
            self._opened = name, None
            if model:
                from teaparty_site.recall.meaning.vectors import Vectors

                self._opened = name, Vectors(self._index, model, self._among)
        return self._opened[1]

    def notice(self) -> str:
        """What the last search lacked. A missing model is told only once."""
        if (vectors := self._opened[1]) and (left := vectors.left):
            return (
                f"Not yet searched by meaning: {left:,} sentence{'s' * (left != 1)}."
                " `teaparty reindex` embeds all that is left."
            )
        notice, self._unsaid = self._unsaid, ""
        return notice


@cache
def _model(name: str) -> tuple[Model | None, str]:
    """The model, or why there is none."""
    try:
        from teaparty_site.recall.meaning.model import ModelUnavailable, load_model
    except ImportError:
        return None, f"{_BY_WORDS}: the `semantic` extra is not installed\n  help: {_INSTALL}"
    try:
        return load_model(name), ""
    except ModelUnavailable as error:
        return None, f"{_BY_WORDS}: {error}"

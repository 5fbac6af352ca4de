"""The guide's words. A key or value in `words/` is `English // 中文`, or one text for both."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from teaparty_site.base.data import as_plain
from teaparty_site.base.yaml import read_yaml
from teaparty_site.registry import protocols
from teaparty_site.site.words import LANGUAGES

_CODE = re.compile(r"`([^`]+)`")
_TEMPLATE_KEY = re.compile(r"[a-z_]+")  # a template looks it up, and no reader sees it


@cache
def text_of(name: str, language: str) -> Any:
    """One file's words in one language, as HTML."""
    folders = (one.folder / "guide" for one in protocols() if name in one.guide_chapters.values())
    folder = next(folders, Path(__file__).parent / "words")
    table = read_yaml((folder / f"{name}.yml").read_text(encoding="utf-8"))
    return _chosen(as_plain(table), LANGUAGES.index(language))


def plain_text(name: str, language: str) -> str:
    """What a chapter says below its title, one phrase to a line."""
    words = text_of(name, language)
    return "\n".join(_phrases([value for key, value in words.items() if key != "title"]))


def _phrases(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            if not _TEMPLATE_KEY.fullmatch(key):
                yield key.striptags()
            yield from _phrases(item)
    elif isinstance(value, list):
        for item in value:
            yield from _phrases(item)
    else:
        yield value.striptags()


def _chosen(value: object, side: int) -> object:
    if isinstance(value, dict):
        return {_chosen(key, side): _chosen(item, side) for key, item in value.items()}
    if isinstance(value, list):
        return [_chosen(item, side) for item in value]
    sides = str(value).split(" // ")
    text = str(escape(sides[side % len(sides)]))
    return Markup(_CODE.sub(r"<code>\1</code>", text))

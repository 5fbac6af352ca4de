"""The home note, name and language of a vault that has no `site.yml`.

They are worked out from one seat's notes, so neither a hidden note nor the folder's name shows.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from teaparty_site.base.names import NotePath, fold, stem_of
from teaparty_site.view import Note, Settings

# Best first. In a folder, `index.md` or `Home.md` is about something less than the whole vault.
_HOME_ANYWHERE = ("homepage", "首页", "主页", "首頁", "主頁")
_HOME_AT_THE_ROOT = ("home", "index", *_HOME_ANYWHERE, "starthere", "welcome", "欢迎", "readme")
_UNNAMED = {"en": "Notes", "zh": "笔记"}
_SAMPLED_NOTES, _SAMPLED_CHARACTERS = 200, 1000
_HAN, _KANA = re.compile("[\u4e00-\u9fff]"), re.compile("[\u3040-\u30ff]")
_LATIN_WORD = re.compile(r"(?<!\S)[A-Za-z]{2,}")


def inferred(settings: Settings, notes: Mapping[NotePath, Note]) -> Settings:
    home, language = _home(notes), _language(notes)
    is_named = home and _letters(home.title) not in _HOME_AT_THE_ROOT
    name = home.title if home and is_named else _UNNAMED[language]
    return replace(settings, name=name, language=language, home=home.path if home else "")


def _letters(name: str) -> str:
    """`🏠 Home` and `00 Home` both give `home`."""
    return re.sub(r"[\W\d_]", "", fold(name))


def _home(notes: Mapping[NotePath, Note]) -> Note | None:
    found = [
        (path.count("/"), _HOME_AT_THE_ROOT.index(name), path)
        for path in notes
        if (name := _letters(stem_of(path)))
        in (_HOME_ANYWHERE if "/" in path else _HOME_AT_THE_ROOT)
        and path.lower().endswith(".md")
    ]
    return notes[min(found)[2]] if found else None


def _language(notes: Mapping[NotePath, Note]) -> str:
    """Chinese if most notes are. A sample keeps this quick in a large vault."""
    lead = 0
    for path in sorted(notes)[:: len(notes) // _SAMPLED_NOTES + 1]:
        text = f"{stem_of(path)} {notes[path].source.text[:_SAMPLED_CHARACTERS]}"
        han, kana, words = (len(kind.findall(text)) for kind in (_HAN, _KANA, _LATIN_WORD))
        if han or kana or words:
            lead += 1 if han > max(words, 4 * kana) else -1
    return "zh" if lead > 0 else "en"

"""The interface's words.

Each YAML file here, and each protocol's `words.yml`, maps a key to its English and its Chinese.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from teaparty_site.base.data import Table
from teaparty_site.base.yaml import read_yaml
from teaparty_site.registry import protocols
from teaparty_site.starter import LANGUAGES as LANGUAGES


@cache
def words_in(language: str) -> Mapping[str, str]:
    words = {}
    files = sorted(Path(__file__).parent.glob("*.yml"))
    files += (file for protocol in protocols() for file in protocol.folder.glob("words.yml"))
    for file in files:
        table = read_yaml(file.read_text(encoding="utf-8"))
        assert isinstance(table, Table)
        for entry in table:
            assert isinstance(entry.value, list) and entry.key not in words, entry.key
            words[entry.key] = str(entry.value[LANGUAGES.index(language)])
    return words


def counted(words: Mapping[str, str], key: str, count: int) -> str:
    """`{n} note|{n} notes` has a form for one and a form for any other number."""
    forms = words[key].split("|")
    return forms[0 if count == 1 else -1].replace("{n}", f"{count:,}")

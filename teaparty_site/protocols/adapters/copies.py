"""The one passage that `protocol sync` repeats on purpose, which `check` must not report."""

import re

from teaparty_site.base.names import name_of

_ENTRY_FILES = ("CLAUDE.md", "AGENTS.md")
_GENERATED = re.compile(r"## TeaParty\n+.*`teaparty protocol sync`.*\n+(?:- .*\n?)+")


def is_generated(source: str, path: str, text: str, words: str) -> bool:
    """Whether the words are the section that `protocol sync` writes into every entry file."""
    section = _GENERATED.search(text) if name_of(path) in _ENTRY_FILES else None
    return bool(section and " ".join(words.split()[2:-2]) in " ".join(section[0].split()))

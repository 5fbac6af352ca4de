"""The protocol's own texts and generated files say how to work, and are seldom the answer."""

import re

from teaparty_site.base.names import stem_of
from teaparty_site.recall.tokens import query_tokens

INSTRUCTIONS = 0.3  # of its score is left to such a text
MAP = 0.8  # a project's map starts as a template, but people write in it

_INSTRUCTIONS = re.compile(
    r"(?:^|/)(?:\.teaparty/protocol/|\.(?:claude|agents|codex)/|(?:AGENTS|CLAUDE)\.md$)"
)
_MAP = re.compile(r"(?:projects|parties)/[^/]+/map\.md")
_ASKS = re.compile(r"(?a)\b(?:protocols?|teaparty|(?:agents|claude)\.md|skills?)\b|协议|技能", re.I)


class ProtocolTexts:
    """How far one query lowers them."""

    def __init__(self, words: str) -> None:
        self._is_asked = bool(_ASKS.search(words))
        self._terms = set(query_tokens(words))

    def factor(self, path: str) -> float:
        if path.endswith("/map.md") and _MAP.fullmatch(path):
            return 1.0 if self._terms & {"map", "地图"} or len(self._terms) == 1 else MAP
        if self._is_asked or not _INSTRUCTIONS.search(path):
            return 1.0
        name = set(query_tokens(stem_of(path.removesuffix("/SKILL.md"))))
        is_named = name <= self._terms and 2 * len(name) >= len(self._terms)
        return 1.0 if is_named else INSTRUCTIONS

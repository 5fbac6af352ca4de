"""Users' regular expressions, written as in JavaScript and run by RE2, which never backtracks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from teaparty_site.base.findings import quoted
from teaparty_site.query.work import QueryError, Work

# Each escape is matched whole, so that `\\u0041` stays a backslash and five characters.
_SPELLING = re.compile(
    r"\\u(?:(?P<code>[0-9a-fA-F]{4})|\{(?P<long_code>[0-9a-fA-F]+)\})"
    r"|\\(?P<p>[pP])\{\w+=(?P<script>\w+)\}|\\(?P<plain>[^\x00-\x7f])|\\.|(?P<any>\[\^\])",
    re.DOTALL,
)
_REFERENCE = re.compile(r"\$(?:([$&])|([0-9]{1,2})|<(\w+)>)")
# At worst, a search runs each instruction of the pattern on each character that is left.
_INSTRUCTIONS_IN_A_STEP = 2_000


@dataclass(frozen=True)
class Pattern:
    """Its methods raise QueryError if the expression is malformed, or needs backtracking."""

    source: str
    flags: str = ""  # `g`, `i`, `m` and `s` have an effect

    @property
    def name(self) -> str:
        return f"/{self.source}/{self.flags}"

    def search(self, work: Work, text: str) -> bool:
        """Whether it matches somewhere in the text."""
        return self._ready(work, text).search(text) is not None

    def fullmatch(self, work: Work, text: str) -> bool:
        return self._ready(work, text).fullmatch(text) is not None

    def replace(self, work: Work, text: str, replacement: str) -> str:
        """Replaces the first match, or with the flag `g` all. `$1`, `$<name>` and `$&` work."""
        pieces, end = [], 0
        for match in self._matches(work, text):
            work.spend_on_text(len(replacement) + replacement.count("$") * len(match[0]))
            pieces += [text[end : match.start()], _expanded(replacement, match)]
            end = match.end()
            if "g" not in self.flags:
                break
        return "".join([*pieces, text[end:]])

    def split(self, work: Work, text: str) -> list[str]:
        """What groups capture stands between the pieces, as in JavaScript."""
        pieces, end = [], 0
        for match in self._matches(work, text):
            if match.end() > end and match.start() < len(text):
                pieces += [text[end : match.start()], *match.groups("")]
                end = match.end()
        return [*pieces, text[end:]]

    def _ready(self, work: Work, text: str) -> Any:
        compiled = _compiled(self.source, self.flags)
        work.spend_on_text(len(text) + compiled.programsize)
        work.spend(len(text) * compiled.programsize // _INSTRUCTIONS_IN_A_STEP)
        return compiled

    def _matches(self, work: Work, text: str) -> Iterator[Any]:
        compiled, last = self._ready(work, text), None
        for match in compiled.finditer(text):
            left = len(text) - match.end()
            work.spend(2 + compiled.groups + left * compiled.programsize // _INSTRUCTIONS_IN_A_STEP)
            if match.span() != last:  # the library can give an empty match twice
                yield match
            last = match.span()


@lru_cache(maxsize=256)
def _compiled(source: str, flags: str) -> Any:
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors, options.max_mem = False, 1 << 20
    modes = "".join(f"(?{flag})" for flag in "ims" if flag in flags)
    try:
        return re2.compile(modes + _SPELLING.sub(_respelt, source), options)
    except re2.error as error:
        raise QueryError(
            f"the regular expression {quoted(source)} cannot be run",
            "check its brackets, and do without lookahead, lookbehind and backreferences",
        ) from error


def _respelt(found: re.Match[str]) -> str:
    if code := found["code"] or found["long_code"]:
        return rf"\x{{{code}}}"
    if found["script"]:
        return rf"\{found['p']}{{{found['script']}}}"
    return r"[\s\S]" if found["any"] else found["plain"] or found[0]


def _expanded(replacement: str, match: Any) -> str:
    def captured(reference: re.Match[str]) -> str:
        sign, number, name = reference.groups()
        if sign:
            return "$" if sign == "$" else str(match[0])
        group = int(number) if number else match.re.groupindex.get(name, 0)
        return str(match[group] or "") if 0 < group <= match.re.groups else reference[0]

    return _REFERENCE.sub(captured, replacement)

"""Gitignore patterns over workspace paths, ignoring letter case and Unicode form."""

from collections.abc import Callable, Iterable

from teaparty_site.base.names import fold

Matcher = Callable[[str], bool]


def matcher(patterns: Iterable[str]) -> Matcher:
    """Raises ValueError for a pattern that git would not accept."""
    return _Patterns([_tidy(pattern) for pattern in patterns])


class _Patterns:
    def __init__(self, lines: list[str]) -> None:
        self._lines, self._spec = lines, None
        if lines:
            from pathspec import GitIgnoreSpec

            self._spec = GitIgnoreSpec.from_lines(lines)

    def __call__(self, path: str) -> bool:
        return self._spec is not None and self._spec.match_file(fold(path))

    def __reduce__(self) -> tuple[type["_Patterns"], tuple[list[str]]]:
        """A spawned worker compiles them for itself."""
        return _Patterns, (self._lines,)


def _tidy(pattern: str) -> str:
    pattern = fold(pattern.strip())
    if "/" not in pattern and not any(f"\\{special}" in pattern for special in "[]#! ?"):
        pattern = pattern.replace("\\", "/")  # a Windows path
    if pattern.startswith("#"):
        return "\\" + pattern  # a name here, never a comment
    return pattern[1:] if pattern.startswith("./") else pattern

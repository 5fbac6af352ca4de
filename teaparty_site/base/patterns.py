"""Gitignore patterns over workspace paths, ignoring letter case and Unicode form."""

from collections.abc import Callable, Iterable

from teaparty_site.base.names import fold

Matcher = Callable[[str], bool]


def matcher(patterns: Iterable[str]) -> Matcher:
    """Raises ValueError for a pattern that git would not accept."""
    lines = [_tidy(pattern) for pattern in patterns]
    if not lines:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(lines)
    return lambda path: spec.match_file(fold(path))


def _tidy(pattern: str) -> str:
    pattern = fold(pattern.strip())
    if "/" not in pattern and not any(f"\\{special}" in pattern for special in "[]#! ?"):
        pattern = pattern.replace("\\", "/")  # a Windows path
    if pattern.startswith("#"):
        return "\\" + pattern  # a name here, never a comment
    return pattern[1:] if pattern.startswith("./") else pattern

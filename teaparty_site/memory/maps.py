"""A project's `map.md`: a generated list of its files, inside whatever people wrote."""

import re
from collections.abc import Container, Iterable
from urllib.parse import quote

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import fold, folder_of, name_of, stem_of
from teaparty_site.notes.escaping import as_code, as_label

BEGIN = "<!-- teaparty:map begin (written by `teaparty project map`) -->"
END = "<!-- teaparty:map end -->"

_MARK = re.compile(r"^[ \t]*<!--[ \t]*teaparty:map (begin|end)\b.*-->[ \t]*$", re.M | re.I)
# The entries come and go with `protocol sync`, which must not make a map stale.
_UNLISTED = {"map.md", "claude.md", "agents.md"}
_MOST_OTHERS = 30  # of a folder's files that are not notes


def file_list(paths: Iterable[str], notes: Container[str]) -> str:
    """Paths from the project's folder, by folder. Notes are linked; other files are only named."""
    folders: dict[str, list[str]] = {}
    for path in sorted(paths):
        if fold(path) not in _UNLISTED:
            folders.setdefault(folder_of(path), []).append(path)
    lines = []
    for folder, files in sorted(folders.items()):
        # A link to an attachment would carry it into the sites.
        others = [as_code(name_of(path)) for path in files if path not in notes]
        if len(others) > _MOST_OTHERS:
            others[_MOST_OTHERS:] = [f"… +{len(others) - _MOST_OTHERS}"]
        items = [*(_link(path) for path in files if path in notes), *others]
        if folder:
            lines.append(f"- {as_code(folder + '/')}")
        lines += [f"{'  ' if folder else ''}- {item}" for item in items]
    return "\n".join(lines)


def has_list(text: str) -> bool:
    return bool(_MARK.search(text))


def with_list(text: str, listed: str, path: str) -> str:
    """`text` with the list between its marks, or at its end if it has none."""
    inside = f"\n\n{listed}\n\n" if listed else "\n"
    marks = list(_MARK.finditer(text))
    if not marks:
        gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
        return f"{text}{gap}{BEGIN}{inside}{END}\n"
    if [mark[1].lower() for mark in marks] != ["begin", "end"]:
        line = text.count("\n", 0, marks[-1].start()) + 1
        raise TeaPartyError(
            f"{path}:{line}: the marks round the generated list do not make one pair\n"
            "  help: keep one `teaparty:map begin` and one `teaparty:map end`, or remove them all"
        )
    return text[: marks[0].end()] + inside + text[marks[1].start() :]


def _link(path: str) -> str:
    target = re.sub(r"[^\w./-]", lambda found: quote(found[0]), path)
    return f"[{as_label(stem_of(path))}]({target})"

"""Pieces of the changes that are given to `ActingSeat.edit`."""

from collections.abc import Callable

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.notes.body import read_body

TextChange = Callable[[str | None], str]  # from a file's text, or None for no file, to its new text


def unless_there(first: str, text: str | None) -> str:
    return first if text is None else text


def ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"


def with_line(path: str, text: str, line: str) -> str:
    """`text` with one more line, unless that would be hidden where it lands."""
    whole = f"{ended(text)}{line}\n"
    if (whole.count("\n"), line) not in read_body(whole).prose_lines():
        raise TeaPartyError(
            f"what is added to {path} could not be read, so nothing was written\n"
            "  help: close the comment or code block that is open at its end"
        )
    return whole

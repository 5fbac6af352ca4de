"""What another tool's settings say of a site, in our terms."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from teaparty_site.base.decoding import decode
from teaparty_site.base.errors import UsageError


@dataclass
class OldSite:
    tool: str = ""
    addresses: str = ""  # a value of `old_addresses`
    name: str = ""
    language: str = ""
    url: str = ""
    home: str = ""
    logo: str = ""
    favicon: str = ""
    order: list[str] = field(default_factory=list)
    strict_line_breaks: bool = False
    exclude: list[str] = field(default_factory=list)
    password_key: str = ""  # a note with this header key was published only in encrypted form
    # These two widen who reads, so they take effect only when the user asks.
    publish_key: str = ""
    folders: dict[str, bool] = field(default_factory=dict)  # whether each was published
    notices: list[str] = field(default_factory=list)


def read_text(file: Path) -> str:
    try:
        return decode(file.read_bytes()).text
    except OSError as error:
        raise unreadable(file, 1, error.strerror or "") from error


def read_json(file: Path) -> dict[str, Any]:
    """Empty if there is no such file."""
    if not file.is_file():
        return {}
    try:
        found = json.loads(read_text(file))
    except json.JSONDecodeError as error:
        raise unreadable(file, error.lineno, error.msg) from error
    if not isinstance(found, dict):
        raise unreadable(file, 1, "it holds no table of settings")
    return found


def unreadable(file: Path, line: int, problem: str) -> UsageError:
    return UsageError(
        f"{file}:{line}: the old site's settings cannot be read: {problem}\n"
        "  help: mend the file, or move it away to start without them"
    )


def text_of(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def texts_of(value: object) -> list[str]:
    return [v for v in value if v and isinstance(v, str)] if isinstance(value, list) else []

"""A worker skips the user's settings. This reads the few that it cannot do without."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from teaparty_site.base.decoding import decode
from teaparty_site.base.errors import TeaPartyError


class Carried(NamedTuple):
    """The user's login, provider and sandbox settings. They may hold secrets: show only names."""

    settings: dict[str, Any]
    env: dict[str, str]


def read_settings(
    variable: str, usual_folder: str, name: str, parse: Callable[[str], object]
) -> dict[str, Any]:
    """A faulty file stops the run: without it, notes might go to the wrong endpoint."""
    path = Path(os.environ.get(variable) or Path.home() / usual_folder) / name
    try:
        text = decode(path.read_bytes()).text
        settings = parse(text) if text.strip() else {}
        if not isinstance(settings, dict):
            raise ValueError("it is not a table of keys and values")
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise TeaPartyError(
            f"{path} cannot be read: {getattr(error, 'strerror', None) or error}\n"
            "  help: mend it and run the request again; the worker takes its login from that file"
        ) from None
    return settings


def table(parent: Mapping[str, Any], key: str) -> dict[str, Any]:
    found = parent.get(key)
    return dict(found) if isinstance(found, dict) else {}

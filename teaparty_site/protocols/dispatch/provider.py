"""What dispatch needs of a provider: a command that enforces a mode, and a reader of its output."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from teaparty_site.protocols.dispatch.terms import Terms
from teaparty_site.protocols.dispatch.user_settings import Carried


class Answer(NamedTuple):
    report: str
    error: str = ""  # empty if the provider says that it finished


class Provider(Protocol):
    HOME_VARIABLE: str  # where it keeps its login

    def command(self, terms: Terms) -> list[str]:
        """The command, which reads its prompt from stdin. Refuses terms that it cannot enforce."""

    def carried(self) -> Carried:
        """What a worker takes from the user's own settings."""

    def options(self, settings: dict[str, Any], scratch: Path) -> list[str]:
        """The options that pass those settings. `scratch` is a private folder for the run."""

    def answer(self, output: str) -> Answer: ...


def json_objects(output: str) -> Iterator[dict[str, Any]]:
    """The objects of one JSON document, or else of those lines that are JSON."""
    whole = _parsed(output)
    for value in map(_parsed, output.split("\n")) if whole is None else [whole]:
        items = value if isinstance(value, list) else [value]
        yield from (item for item in items if isinstance(item, dict))


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None

"""The protocols that are part of the product, and what each may add to it.

This is the core's only way to a protocol. Whoever asks gets them all, so no entry point or worker
process can forget one, and a protocol that cannot be imported stops the command.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

# `teaparty --help` imports this module, so it imports nothing that takes time.
if TYPE_CHECKING:
    from pathlib import Path

    from teaparty_site.access.workspace_views import WorkspaceViews
    from teaparty_site.base.findings import Code, Finding, Level
    from teaparty_site.base.names import Seat
    from teaparty_site.memory.acting_seat import ActingSeat
    from teaparty_site.site.context import Site
    from teaparty_site.site.page import Pages
    from teaparty_site.view import Note, Project, Relation, Shown, View

# Each is a folder of `protocols/`, whose `__init__.py` defines `PROTOCOL`.
REGISTERED = (
    "adapters",
    "sessions",
    "dispatch",
    "handoff",
    "lanes",
    "team",
)

# A note in one of these folders may name readers who have since lost the right to it. A protocol's
# access rule takes them away; if that protocol is removed from the product, the note is withheld.
GUARDED_FOLDERS = (".teaparty/dispatch/",)


class Command(NamedTuple):
    module: str  # it defines a click command of the command's name
    summary: str  # for `teaparty --help`, which must not import the module


class Limit(NamedTuple):
    """The seats that may read a note at most, with the file and the words that explain why."""

    readers: frozenset[Seat]
    path: str
    says: str


# It is given a note's header and the readers of every project.
AccessRule = Callable[["Shown", Mapping["Project", frozenset["Seat"]]], Limit | None]


class Addition(NamedTuple):
    """A protocol's part in the answer of a command that is not its own."""

    data: Mapping[str, object]  # further keys of the JSON
    lines: Sequence[str]
    warnings: Sequence[str] = ()


class Board(NamedTuple):
    """A protocol's pages, at `-/<name>/`. The word `place_<name>` is their link in the sidebar."""

    is_in: Callable[[View], object]  # asked on every save under `serve`, so it must be quick
    pages: Callable[[Site], Pages]
    after: str = "graph"  # the sidebar's link that it follows: "graph" or "projects"


class Protocol(NamedTuple):
    """All that a protocol adds. Its folder may also hold `templates/`, `words.yml` and `guide/`."""

    name: str
    commands: Mapping[str, Command]

    # Reading the workspace. Paths and folders are given folded.
    header_keys: Callable[[str], tuple[str, ...]] = lambda path: ()  # a view carries these
    access_rules: Mapping[str, AccessRule] = {}  # by folder, with its closing slash
    relations: Callable[[View], Iterable[Relation]] = lambda view: ()

    # `teaparty check`
    codes: Mapping[str, tuple[Level, str]] = {}  # each with its default level and its meaning
    checks: Callable[[WorkspaceViews], Iterable[Finding]] = lambda views: ()
    # Whether a file, by its path, takes no part in the search for copied passages.
    only_quotes: Callable[[str], bool] = lambda path: False
    # Whether a copy is the protocol's own: given the source's path, then the copy's path, the
    # copy's whole text and the copied words.
    made_copy: Callable[[str, str, str, str], bool] = lambda *copy: False

    # The site. A panel or section is HTML.
    board: Board | None = None
    board_folders: Callable[[View], Iterable[str]] = lambda view: ()  # their notes are no orphans
    logs: Callable[[View], Iterable[str]] = lambda view: ()  # left out of the home page's notes
    home_section: Callable[[Site], str] = lambda site: ""
    note_section: Callable[[Site, Note], str] = lambda site, note: ""  # HTML above a note's text
    project_list_panel: Callable[[Site], str] = lambda site: ""
    project_panel: Callable[[Site, str], str] = lambda site, folder: ""
    guide_chapters: Mapping[int, str] = {}  # by their place in the guide
    guide_values: Callable[[], Mapping[str, object]] = dict  # for those chapters' templates

    # Commands that are not its own
    set_up_project: Callable[[ActingSeat, str], Addition] | None = None
    briefing: Callable[[View], Addition] | None = None
    session_title: Callable[[ActingSeat, str], str] = lambda actor, session: ""
    hook_files: Callable[[], Iterable[str]] = tuple  # providers' settings that call `event`

    # The MCP server, with `--allow-write`
    writing_tools: Callable[[ActingSeat], Iterable[Callable[..., str]]] = lambda actor: ()
    # Whether a provider loads the file at a folded path as instructions. No tool writes there.
    instructs_agents: Callable[[str], bool] = lambda path: False

    @property
    def folder(self) -> Path:
        from pathlib import Path

        return Path(__file__).parent / "protocols" / self.name


def deferred(package: str, name: str) -> Callable[..., Any]:
    """The function `module.function` of a package, imported when it is first called."""
    module, _, function = name.rpartition(".")
    return lambda *args: getattr(import_module(f"{package}.{module}"), function)(*args)


@cache
def protocols() -> tuple[Protocol, ...]:
    return tuple(import_module(f"teaparty_site.protocols.{name}").PROTOCOL for name in REGISTERED)


def finding_codes() -> dict[str, Code]:
    from teaparty_site.base.findings import CODES, Code

    return CODES | {name: Code(*code) for one in protocols() for name, code in one.codes.items()}


def header_keys(folded_path: str) -> tuple[str, ...]:
    return tuple(key for one in protocols() for key in one.header_keys(folded_path))


def access_rules() -> list[tuple[str, AccessRule]]:
    """Each rule with its folder. A guarded folder that has none gets one that admits nobody."""
    rules = [pair for one in protocols() for pair in one.access_rules.items()]
    nobody = Limit(frozenset(), "", "the protocol that decides who reads it is not installed")
    unguarded = set(GUARDED_FOLDERS).difference(folder for folder, _ in rules)
    return rules + [(folder, lambda *_: nobody) for folder in sorted(unguarded)]


def typed_relations(view: View) -> list[Relation]:
    """The view's link records, and the relations that protocols read from its notes."""
    return [*view.relations, *(found for one in protocols() for found in one.relations(view))]

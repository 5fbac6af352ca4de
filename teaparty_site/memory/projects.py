"""Start a project, and keep its map."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from teaparty_site.access.seats import reader_named
from teaparty_site.base.decoding import decode
from teaparty_site.base.editing import folder_locked
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.lookup import Lookup
from teaparty_site.base.names import PUBLIC, fold, name_of, nfc
from teaparty_site.graph.project_memory import MEMORY_FILES, Memory
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.locating import nearest
from teaparty_site.memory.maps import file_list, has_list, with_list
from teaparty_site.memory.outside_projects import listed, typed_folder
from teaparty_site.memory.project_names import find_project
from teaparty_site.memory.text_edits import unless_there
from teaparty_site.starter import scalar, template
from teaparty_site.workspace.files import outside_id
from teaparty_site.workspace.records import bare_name

_ID = re.compile(r"[^\W_](?:[\w.-]{0,62}\w)?")


class NewProject(NamedTuple):
    id: str
    folder: str
    readers: list[str]
    created: list[str]
    kept: list[str]


def new_project(
    actor: ActingSeat,
    name: str,
    owners: Sequence[str] = (),
    read: Sequence[str] = (),
    idea: str = "",
) -> NewProject:
    """Seed `projects/<name>/`, or the outside folder that `name` is the path of.

    A folder that is there keeps every file that it has.
    """
    outside = typed_folder(actor, name.strip())
    name = nfc(outside_id(outside) if outside else name.strip())
    if not outside and (not _ID.fullmatch(name) or name == "node_modules"):
        raise UsageError(
            f"{quoted(name)} cannot be a project's id\n"
            "  help: use up to 64 letters, digits, `-` and `_`, starting with a letter or digit"
        )
    with folder_locked(actor.root):
        actor.refresh()  # another command may have taken the id before we had the lock
        actor.require("write", "projects/")
        seeds = _seeds(actor, name, owners, read, idea)
        with listed(actor, outside) as is_newly_listed:
            folder = f"projects/{name}"
            if not (is_newly_listed and actor.place_of(f"{folder}/.teaparty/protocol.md").exists()):
                folder = _free_folder(actor, name, seeds)
            actor.require("write", f"{folder}/")
        is_outside = folder in actor.decisions().workspace.outside
        present = {fold(path) for path in actor.decisions().workspace.files}
        texts = {f"{folder}/{path}": text for path, text in seeds.items()}
        kept = [path for path in texts if fold(path) in present or actor.place_of(path).exists()]
        created = [path for path in texts if path not in kept]
        for path in created:
            actor.require("write", path)
        for path in created:
            actor.edit(path, partial(unless_there, texts[path]))
        actor.refresh()  # the new protocol decides who reads the folder
        if is_outside:  # it now appears under its id, whose letter case may differ from its name's
            created, kept = (
                [path.replace(folder, f"projects/{name}", 1) for path in paths]
                for paths in (created, kept)
            )
            folder = f"projects/{name}"
        if _is_as_seeded(actor, f"{folder}/map.md", seeds["map.md"]):
            refresh_map(actor, folder)
    return NewProject(name, folder, sorted(actor.verdict(f"{folder}/").readers), created, kept)


def _seeds(
    actor: ActingSeat, name: str, owners: Sequence[str], read: Sequence[str], idea: str
) -> dict[str, str]:
    """The text of each file of a new project, by its path inside the project."""
    language = actor.view().settings.language
    owning = list(dict.fromkeys([actor.seat, *_seats(actor, owners)]))
    protocol = template(
        language,
        "project/protocol.md",
        name=name,
        id=scalar(name),
        owners=", ".join(map(scalar, owning)),
        readers=", ".join(map(scalar, dict.fromkeys([*owning, *_seats(actor, read)]))),
        idea=f"\n  source_idea: {scalar(_idea(actor, idea))}" if idea else "",
    )
    # The protocol goes first: it says who reads the rest.
    seeds = {".teaparty/protocol.md": protocol}
    for file in MEMORY_FILES:
        seeds[f".teaparty/memory/{file}.md"] = template(language, f"project/{file}.md", name=name)
    seeds["map.md"] = with_list(template(language, "project/map.md", name=name), "", "map.md")
    return seeds


def folders_to_map(actor: ActingSeat, name: str | None) -> list[str]:
    """The named project; else the one we stand in; else all whose map the seat may write."""
    projects = actor.view().projects
    if name is not None:
        return [find_project(projects, name).folder]
    if (around := nearest(actor, (project.folder for project in projects))) is not None:
        return [around]
    return [p.folder for p in projects if actor.may("write", map_path(actor, p.folder))]


def map_path(actor: ActingSeat, folder: str) -> str:
    note = Memory(actor.view()).note(f"{folder}/map.md")
    return note.path if note else f"{folder}/map.md"


def refresh_map(actor: ActingSeat, folder: str) -> bool:
    """Bring the list of files in a project's map up to date. Returns whether it changed."""
    path = map_path(actor, folder)
    fresh = template(actor.view().settings.language, "project/map.md", name=name_of(folder))
    files = _listed(actor, folder, path)
    return actor.edit(path, lambda text: with_list(fresh if text is None else text, files, path))


def map_is_stale(actor: ActingSeat, folder: str) -> bool:
    """Whether the generated list is out of date. A missing or hand-written map has none."""
    path = map_path(actor, folder)
    if path not in actor.view().notes:
        return False
    text = decode(actor.place_of(path).read_bytes()).text
    try:
        return has_list(text) and with_list(text, _listed(actor, folder, path), path) != text
    except TeaPartyError:
        return True


def _listed(actor: ActingSeat, folder: str, path: str) -> str:
    """List the files that every reader of the map may read: a file's name can leak too."""
    readers, decisions, start = actor.verdict(path).readers, actor.decisions(), len(folder) + 1
    files = [
        file
        for file in decisions.workspace.files
        if file.startswith(f"{folder}/") and readers <= decisions.of_path(file).readers
    ]
    return file_list((f[start:] for f in files), {f[start:] for f in files if f in decisions.notes})


def _is_as_seeded(actor: ActingSeat, path: str, seed: str) -> bool:
    return path in actor.view().notes and decode(actor.place_of(path).read_bytes()).text == seed


def _was_cut_short(actor: ActingSeat, folder: str, seeds: dict[str, str]) -> bool:
    """Whether the same command wrote this project's protocol, and stopped before its end."""
    protocol = ".teaparty/protocol.md"
    if not _is_as_seeded(actor, f"{folder}/{protocol}", seeds[protocol]):
        return False
    if _is_as_seeded(actor, f"{folder}/map.md", seeds["map.md"]):
        return map_is_stale(actor, folder)
    return not actor.place_of(map_path(actor, folder)).exists() or not all(
        actor.place_of(f"{folder}/{path}").exists() for path in seeds if path != "map.md"
    )


def _free_folder(actor: ActingSeat, name: str, seeds: dict[str, str]) -> str:
    """The project's folder, spelt as it is on disk if it is there."""
    workspace, folder = actor.decisions().workspace, f"projects/{name}"
    inside = [path for path in workspace.files if fold(path).startswith(fold(folder) + "/")]
    if inside:
        folder = "/".join(inside[0].split("/")[:2])
    folder = next((prefix for prefix in workspace.outside if fold(prefix) == fold(folder)), folder)
    protocol = f"{folder}/.teaparty/protocol.md"
    actor.require("write", protocol)
    if _was_cut_short(actor, folder, seeds):
        return folder
    taken = [p.declared for p in workspace.projects if fold(p.declared.folder) == fold(folder)]
    if taken or any(fold(project.id) == fold(name) for project in actor.view().projects):
        raise TeaPartyError(
            f"there is a project called {quoted(name)} already\n  help: choose another id"
        )
    if any(map(workspace.config.excluded, ("projects/", f"{folder}/", protocol))):
        raise TeaPartyError(
            f"`exclude` in site.yml covers {folder}\n  help: choose another id, or change `exclude`"
        )
    if inside:  # the protocol gives these files new owners and readers
        actor.require("share", f"{folder}/")
    return folder


def _seats(actor: ActingSeat, typed: Sequence[str]) -> list[str]:
    config = actor.decisions().workspace.config
    names = (name for item in typed for name in item.split(",") if name.strip())
    seats: list[str] = [reader_named(config, name) for name in names]
    if PUBLIC in seats:
        raise UsageError("`public` is no seat\n  help: publish a note with `visibility: public`")
    return seats


def _idea(actor: ActingSeat, typed: str) -> str:
    notes = actor.view().notes
    aliases = {str(path): note.shown.aliases for path, note in notes.items()}
    found = Lookup(notes, aliases).every(bare_name(typed.strip()))
    if len(found) == 1:
        return found[0]
    problem = "several notes are" if found else "no note is"
    raise TeaPartyError(
        f"{problem} called {quoted(typed, 200)}\n  help: give the idea's path in the workspace"
    )

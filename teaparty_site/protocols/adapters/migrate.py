"""Copy what is neutral out of a provider's files. Nothing that anyone wrote is lost."""

import posixpath
import re
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from teaparty_site.base.disk import write_atomically
from teaparty_site.base.editing import edit_file
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import folder_of, stem_of
from teaparty_site.base.yaml import YamlError, read_yaml
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.projects import map_is_stale, map_path, refresh_map
from teaparty_site.protocols.adapters.inventory import ProviderFile, provider_files
from teaparty_site.protocols.adapters.migrate_entry import EntryMigration, Placement, unless_changed
from teaparty_site.protocols.adapters.providers import PROVIDERS, marking
from teaparty_site.protocols.adapters.providers.homes import PACKAGE, Home, Homes
from teaparty_site.starter import LANGUAGES, protocol_texts

_MECHANICS = re.compile(
    r"((dis)?allowed)?tools|model|permissionmode|maxturns|skills|mcpservers|hooks|memory|paths"
    r"|background|effort|isolation|color|context|agent|argumenthint|disablemodelinvocation"
    r"|userinvocable|shell"
)


class Copy(NamedTuple):
    path: str
    target: str
    action: str  # copy, replace (an untouched starter text), done (by an earlier run) or kept
    problem: str = ""
    help: str = ""


def migrate(actor: ActingSeat, *, write: bool = False) -> list[Copy]:
    homes = Homes(actor)
    planned: dict[str, str] = {}  # so that a dry run foresees two files with one target
    files = [found for found in provider_files(homes) if found.item.target]
    copies = [_copy(homes, found, planned, write) for found in files]
    if write:
        _refresh_maps(actor, [copy.target for copy in copies if copy.action != "kept"])
    return copies


def migrate_entries(actor: ActingSeat, *, write: bool = False) -> list[Placement]:
    """Move the neutral sections out of each hand-written `CLAUDE.md` and `AGENTS.md`."""
    placements: list[Placement] = []
    for provider in PROVIDERS:
        homes = Homes(actor)
        for home in homes.all():
            if homes.may("read", home.path(provider.entry)):
                placements += EntryMigration(actor, homes, home, provider.entry).run(write)
        if write:
            _refresh_maps(actor, [one.target for one in placements if one.action == "move"])
    return placements


def _refresh_maps(actor: ActingSeat, written: list[str]) -> None:
    if not written:
        return
    actor.refresh()
    for folder in [project.folder for project in actor.view().projects]:
        grew = any(path.startswith(f"{folder}/") for path in written)
        if grew and actor.may("write", map_path(actor, folder)) and map_is_stale(actor, folder):
            refresh_map(actor, folder)


def _copy(homes: Homes, found: ProviderFile, planned: dict[str, str], write: bool) -> Copy:
    path, target = found.item.path, found.item.target
    if not homes.may("write", target):
        problem = f"the seat {homes.seat} may not write {target}"
        return Copy(path, target, "kept", problem, "migrate as one of its owners")
    home = Home("", homes.root) if found.is_memory else found.home
    inside = target.removeprefix(home.path(""))
    beside = {} if found.is_memory else _files_beside(homes, found)
    text = _private(found, homes.seat) if found.is_memory else _neutral(found, beside)
    try:
        if (before := planned.get(target) or home.read(inside)) is not None:
            if marking.fingerprint(found.text) in before or marking.say_the_same(before, text):
                return Copy(path, target, "done")
            if not _is_starter_text(target, before):
                problem = f"{target} exists, and says something else"
                return Copy(path, target, "kept", problem, "merge the two by hand, or rename one")
        if write:
            _copy_beside(home, beside)
            edit_file(home.place / inside, partial(unless_changed, before, text))
    except (TeaPartyError, OSError) as error:
        problem = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        return Copy(path, target, "kept", f"{target}: {problem}", "mend that, and migrate again")
    planned[target] = text
    return Copy(path, target, "copy" if before is None else "replace")


def _is_starter_text(target: str, text: str) -> bool:
    """Whether the file is as `init` wrote it, so that the user's own text may replace it."""
    name = target.removeprefix(f"{PACKAGE}/")
    return any(protocol_texts(language).get(name) == text for language in LANGUAGES)


def _origin(found: ProviderFile) -> str:
    return marking.key_line("migrated", marking.fingerprint(found.text))


def _files_beside(homes: Homes, found: ProviderFile) -> dict[str, str]:
    """The files in a skill's folder that its links lead to, and where the copy of each goes."""
    home, top, new = found.home, folder_of(found.item.path), found.item.target.removesuffix(".md")
    if stem_of(found.item.path).upper() != "SKILL":
        return {}
    present = {
        home.path(inside): inside
        for inside in home.files(top.removeprefix(home.path("")))
        if not (home.place / inside).is_symlink() and homes.may("read", home.path(inside))
    }
    reached = [found.item.path]
    for path in reached:

        def follow(link: str, folder: str = folder_of(path)) -> str:
            linked = posixpath.normpath(posixpath.join(folder, link))
            if linked in present and linked not in reached:
                reached.append(linked)
            return link

        if path.lower().endswith(".md"):
            with suppress(TeaPartyError):  # copying it reports the problem
                marking.rebased(home.read(present[path]) or "", follow)
    return {path: new + path.removeprefix(top) for path in reached} | {
        found.item.path: found.item.target
    }


def _copy_beside(home: Home, moved: dict[str, str]) -> None:
    for path, target in list(moved.items())[1:]:
        old, new = (one.removeprefix(home.path("")) for one in (path, target))
        place = home.place / new
        if place.resolve() != place:
            raise TeaPartyError(f"{target} is a symbolic link, or lies behind one")
        if place.exists():
            continue
        place.parent.mkdir(parents=True, exist_ok=True)
        data = (home.place / old).read_bytes()
        if path.lower().endswith(".md"):  # without its header, which may say `publish`
            data = _relinked(marking.split(home.read(old) or "")[1], path, target, moved).encode()
        write_atomically(place, data)


def _relinked(body: str, path: str, target: str, moved: dict[str, str]) -> str:
    def move(link: str) -> str:
        linked = posixpath.normpath(posixpath.join(folder_of(path), link))
        return posixpath.relpath(moved.get(linked, linked), folder_of(target))

    return marking.rebased(body, move)


def _neutral(found: ProviderFile, beside: dict[str, str]) -> str:
    keys, body = marking.split(found.text)
    header = "".join(
        _valid(key, lines)
        for key, lines in keys.items()
        if not _MECHANICS.fullmatch(re.sub("[-_]", "", key))
    )
    body = _relinked(body, found.item.path, found.item.target, beside)
    return marking.joined(header + _origin(found), body)


def _valid(key: str, lines: str) -> str:
    """Quote a description such as `Use when: …`, which providers accept though it is not YAML."""
    try:
        read_yaml(lines)
    except YamlError:
        if key == "description":
            return marking.key_line(key, " ".join(lines.partition(":")[2].split()))
    return lines


def _private(found: ProviderFile, seat: str) -> str:
    """Agent memory as a private note. Its header is only quoted, since it may say `publish`."""
    keys, body = marking.split(found.text)
    quoted = f"````text\n{''.join(keys.values())}````\n\n" if keys else ""
    header = marking.key_line("title", stem_of(found.item.path)) + "visibility: private\n"
    return marking.joined(header + marking.key_line("owner", seat) + _origin(found), quoted + body)

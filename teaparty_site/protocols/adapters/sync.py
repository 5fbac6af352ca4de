"""Generate each provider's thin files from the neutral protocol."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from teaparty_site.base.editing import edit_file, folder_locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import NotePath, folder_of, has_no_header
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.adapters.providers import PROVIDERS, entries, marking
from teaparty_site.protocols.adapters.providers.homes import PACKAGE, Home, Homes
from teaparty_site.protocols.adapters.providers.marking import HandWrittenError
from teaparty_site.protocols.adapters.providers.provider import Merge, TextFolder
from teaparty_site.registry import Addition

Make = Callable[[str | None], str | None]  # a file's text to what it should be; None is no file


class FileChange(NamedTuple):
    path: str
    action: str  # create, update, remove, unchanged or kept
    problem: str = ""  # why it was kept
    help: str = ""
    line: int = 1


def sync(
    actor: ActingSeat,
    *,
    dry_run: bool = False,
    force: bool = False,
    allow_write: bool | None = None,
) -> list[FileChange]:
    """Generate the files of the workspace and of each project that the seat may write."""
    homes = Homes(actor)
    mine = [h for h in homes.all() if h.has_protocol and homes.may("write", h.path(".claude"))]
    if not mine:
        raise TeaPartyError(
            f"the seat {actor.seat} may write neither the workspace nor any project\n"
            "  help: act as an owner, or have one add this seat to `access.write`"
        )
    adapters = (Adapters(homes, home, force, allow_write) for home in mine)
    return [change for one in adapters for change in one.sync(dry_run)]


def set_up_project(actor: ActingSeat, folder: str) -> Addition:
    """Generate the files of a new project, such as `projects/amber`."""
    homes = Homes(actor)
    home = next((h for h in homes.all() if h.folder == folder and h.has_protocol), None)
    if home is None:
        raise TeaPartyError(f"{folder} has no protocol\n  help: run `teaparty project new`")
    actor.require("write", home.path(".claude"))
    changes = Adapters(homes, home).sync(dry_run=False)
    return Addition(
        {"adapters": [change._asdict() for change in changes]},
        [f"Added TeaParty's part to {c.path}." for c in changes if c.action == "update"],
        [f"{c.path}:{c.line}: {c.problem}\n  help: {c.help}" for c in changes if c.problem],
    )


class Adapters:
    """The generated files of one home."""

    def __init__(
        self, homes: Homes, home: Home, force: bool = False, allow_write: bool | None = None
    ) -> None:
        self._allow_write = allow_write
        self._homes, self._home, self._force = homes, home, force
        self._language = homes.view.settings.language

    def sync(self, dry_run: bool) -> list[FileChange]:
        changes = (self._settle(*file, dry_run, "write") for file in self._wanted().items())
        return [change for change in changes if change]

    def drift(self) -> list[FileChange]:
        """What a sync would do or refuse, among the files that the seat reads."""
        wanted = self._wanted().items()
        readable = [file for file in wanted if self._homes.may("read", self._home.path(file[0]))]
        changes = (self._settle(*file, True, "read") for file in readable)
        return [change for change in changes if change and change.action != "unchanged"]

    def _settle(self, inside: str, make: Make, dry_run: bool, right: str) -> FileChange | None:
        path = self._home.path(inside)
        try:
            before = self._home.read(inside)
            after = make(before)
            if after == before and self._homes.may("read", path):
                return FileChange(path, "unchanged") if make != self._retired else None
            if not self._homes.may(right, path):
                problem = f"the seat {self._homes.seat} may not write it"
                return FileChange(path, "kept", problem, "sync as one of its owners")
            if not dry_run:
                self._write(inside, make, remove=after is None)
        except HandWrittenError as error:
            remedy = "move your text to the protocol, then run `teaparty protocol sync --force`"
            return FileChange(path, "kept", str(error), remedy)
        except (TeaPartyError, OSError) as error:
            problem = getattr(error, "strerror", None) or str(error).partition("\n")[0]
            remedy = "mend or remove the file, and sync again"
            return FileChange(path, "kept", problem, remedy, getattr(error, "line", 1))
        return FileChange(
            path, "create" if before is None else "remove" if after is None else "update"
        )

    def _write(self, inside: str, make: Make, remove: bool) -> None:
        place = self._home.place / inside
        if not remove:
            edit_file(place, lambda text: make(text) or "")
            return
        with folder_locked(place.parent):
            if make(self._home.read(inside)) is None:
                place.unlink(missing_ok=True)
        if place.name == "SKILL.md" and not any(place.parent.iterdir()):
            place.parent.rmdir()

    def _wanted(self) -> dict[str, Make]:
        homes, home = self._homes, self._home
        up = homes.way_up(home)
        way = "" if home.place.is_relative_to(homes.root) else up
        has_package = f"{PACKAGE}/core.md" in homes.view.notes
        package = posixpath.normpath(f"{up}/{PACKAGE}") if has_package else ""
        option = way and f" -w {shlex.quote(way)}"
        wanted: dict[str, Make] = {}
        for provider in PROVIDERS:
            loads_rules = not home.folder and any(s.kind == "rules" for s in provider.text_folders)
            block = entries.entry(self._language, package, bool(home.folder), option, loads_rules)
            wanted[provider.entry] = partial(marking.with_block, block=block, force=self._force)
            for inside, merge in provider.settings.items():
                wanted[inside] = partial(_merged, merge, way, self._allow_write)
            for text_folder in provider.text_folders:
                wanted |= dict.fromkeys(self._generated_on(text_folder), self._retired)
                for name, source in self._sources(text_folder.kind):
                    inside = text_folder.path(text_folder.free_name(name))
                    wanted[inside] = partial(self._copy, text_folder, name, source)
        return dict(sorted(wanted.items()))

    def _generated_on(self, text_folder: TextFolder) -> Iterator[str]:
        for inside in self._home.files(text_folder.folder):
            if text_folder.name(inside) and self._homes.may("read", self._home.path(inside)):
                try:
                    if marking.is_generated(self._home.read(inside) or ""):
                        yield inside
                except TeaPartyError:
                    continue

    def _sources(self, kind: str) -> Iterator[tuple[str, NotePath]]:
        top = self._home.path(f"{self._home.texts}/{kind}/")
        for path in self._homes.view.notes:
            if path.startswith(top) and not has_no_header(path):
                name = posixpath.splitext(path[len(top) :])[0]
                name = name.removesuffix("/SKILL") if kind == "skills" else name
                if name.lower() not in ("readme", "index") and (
                    kind != "skills" or "/" not in name
                ):
                    yield name, path

    def _retired(self, before: str | None) -> str | None:
        if before is None or not marking.is_generated(before):
            return before
        if not self._force and (marking.own_keys(before) or not marking.is_untouched(before)):
            raise HandWrittenError("it is no longer generated, but it holds changes made by hand")
        return None

    def _copy(
        self, text_folder: TextFolder, name: str, source: NotePath, before: str | None
    ) -> str:
        inside = source.removeprefix(self._home.path(""))
        raw = self._home.read(inside) or ""
        # A migrated text names the fingerprint of its original, which may then be replaced.
        if before and not (
            self._force
            or marking.is_untouched(before)
            or marking.fingerprint(before) in raw
            or marking.say_the_same(before, raw)
        ):
            raise HandWrittenError(
                "it was edited by hand"
                if marking.is_generated(before)
                else f"it was written by hand, and {source} would replace it"
            )
        description, body = self._shareable(source, inside, folder_of(text_folder.path(name)))
        keys: dict[str, str] = {}
        if text_folder.kind != "rules":
            typed = marking.split(raw)[0].get("name", "").partition(":")[2].strip(" \n\"'")
            called = typed if re.fullmatch(r"[a-z][a-z0-9-]*", typed) else name
            keys = {
                "name": text_folder.free_name(re.sub(r"[\W_]+", "-", called.lower())),
                "description": description or name,
            }
        return marking.generated(before, keys, body, inside)

    def _shareable(self, source: NotePath, inside: str, folder: str) -> tuple[str, str]:
        """Description and body, with all private passages cut: every seat's agent loads them."""
        decisions = self._homes.decisions
        audience = decisions.policy.of_folder(self._home.path(self._home.texts)).readers
        if not audience <= decisions.notes[source].readers:
            return "", entries.pointer(self._language, inside)
        file = decisions.workspace.notes[source]
        note = file.without(file.passages, self._homes.view.settings.dialect)
        body = marking.rebased(
            note.source.text.strip("\n"),
            lambda link: posixpath.relpath(posixpath.join(folder_of(inside), link), folder),
        )
        return note.shown.description or note.title, body


def _merged(merge: Merge, way: str, allow_write: bool | None, text: str | None) -> str:
    return merge(text, way, allow_write)

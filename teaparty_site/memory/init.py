"""Make a workspace, or adopt a folder as one. Nothing is overwritten and no note is widened."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from teaparty_site.access.policy import Policy
from teaparty_site.base.disk import SITE_MARKER, write_atomically
from teaparty_site.base.editing import edit_file, folder_locked
from teaparty_site.base.errors import UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, SITE_YML, fold, nfc, word
from teaparty_site.memory.text_edits import ended
from teaparty_site.starter import protocol_texts, scalar, template, workflow
from teaparty_site.workspace.config import Config, read_config
from teaparty_site.workspace.locate import config_file, load_config, seat_folders

_PROTOCOL = ".teaparty/protocol"
_IGNORED = "seats/*/.teaparty/checkpoints/\nsite/\n"  # checkpoints change after every reply
_IGNORING_SITE = {"site", "site/", "/site", "/site/"}


@dataclass
class SetUp:
    seats: list[str] = field(default_factory=list)
    owner: str = ""
    created: list[str] = field(default_factory=list)
    appended: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def init(root: Path, language: str | None, name: str | None, seats: Sequence[str]) -> SetUp:
    if os.path.lexists(root) and not root.is_dir():
        raise UsageError(f"{root} is not a folder\n  help: name a folder, new or old")
    asked = _asked(root, seats)
    done = SetUp()
    with folder_locked(root):
        if policy_file := config_file(root):
            config = load_config(root)
            done.kept.append(policy_file.relative_to(root).as_posix())
            done.notices += _not_applied(config, language, name, asked)
            files = {}
        else:
            if _place(root, SITE_YML) is None:
                raise UsageError(".teaparty is a file or a link\n  help: make it a real folder")
            text = _site_yml(root, language or "en", name, asked, done.notices)
            config = read_config(root, text, (folder.name for folder in seat_folders(root)))
            files = {SITE_YML: text}
            if not asked and not seat_folders(root) and any(root.rglob("*.md")):
                done.notices.append(
                    "this folder had notes already; if you only want them as a site, remove the "
                    "new files and run `teaparty init --site-only`, which writes one file and "
                    "takes over from Obsidian Publish, Quartz or Digital Garden"
                )
        done.seats, done.owner = list(config.seats), config.owner
        for path, text in (files | _starter(config)).items():
            _create(root, path, text, done)
        _create_workflow(root, done)
        for folder in ("bazaar", "parties", "projects", ".teaparty/inbox"):
            if not _files_in(root, folder):
                _create(root, f"{folder}/.gitkeep", "", done)
        _ignore_sites(root, done)
    if closed := set(config.seats) - Policy(config, ()).of_folder(_PROTOCOL).readers:
        done.notices.append(
            f"{', '.join(sorted(closed))} cannot read the protocol; to allow it, add "
            f"`{_PROTOCOL}: {{visibility: shared}}` under `folders` in {SITE_YML}"
        )
    return done


def _asked(root: Path, typed: Sequence[str]) -> list[str]:
    seats: dict[str, str] = {}
    for seat in (nfc(part.strip()) for item in typed for part in item.split(",")):
        try:
            usable = read_config(root, f"seats: [{scalar(seat)}]", ()).seats == (seat,)
        except UsageError:
            usable = False
        if not usable:
            raise UsageError(
                f"{quoted(seat)} cannot name a seat\n"
                "  help: use a plain folder name, other than `public`"
            )
        seats.setdefault(word(seat), seat)
    return list(seats.values())


def _site_yml(
    root: Path, language: str, name: str | None, asked: list[str], notices: list[str]
) -> str:
    there = {word(f.name): nfc(f.name) for f in seat_folders(root) if word(f.name) != PUBLIC}
    if not asked and len(there) != 1:
        # To pick one of several seats would hand it every note that says nothing.
        asked = ["owner"]
        if there:
            notices.append(
                "seats/ holds several seats, so notes that name no reader belong to the seat "
                f"`owner`; to give them to another, change `owner` in {SITE_YML}"
            )
    seats = list(({word(seat): seat for seat in asked} | there).values())
    entries = []
    for folder in (_PROTOCOL, "bazaar"):
        held = _files_in(root, folder) or _place(root, f"{folder}/.gitkeep") is None
        entries.append(f"  {'# ' if held else ''}{folder}: {{visibility: shared}}")
        if held:
            notices.append(
                f"{folder}/ was here before, so it is not shared; "
                f"to share it, uncomment its line in {SITE_YML}"
            )
    return template(
        language,
        "site.yml",
        name=scalar(" ".join((name or "").split()) or root.name or "TeaParty"),
        owner=scalar(seats[0]),
        seats="\n".join(f"  {scalar(seat)}: {{}}" for seat in seats),
        folders="\n".join(entries),
    )


def _not_applied(
    config: Config, language: str | None, name: str | None, asked: list[str]
) -> list[str]:
    known = set(map(word, config.seats))
    unused = [f"--seat {seat}" for seat in asked if word(seat) not in known]
    if language not in (None, config.language):
        unused.append("--language")
    if name and " ".join(name.split()) != config.name:
        unused.append("--name")
    return [f"{option} was not applied: {SITE_YML} is kept, so edit it there" for option in unused]


def _starter(config: Config) -> dict[str, str]:
    texts = protocol_texts(config.language)
    texts["identity.md"] = texts["identity.md"].replace("---\n", "---\nvisibility: private\n", 1)
    files = {f"{_PROTOCOL}/{path}": text for path, text in texts.items()}
    for seat in config.seats:
        files[f"seats/{seat}/profile.md"] = template(config.language, "profile.md", seat=seat)
    files |= {"vault/facts.jsonl": "", "vault/links.jsonl": ""}
    return files


def _create_workflow(root: Path, done: SetUp) -> None:
    """GitHub reads workflows only at the top of a repository, which may be above the workspace."""
    tops = (folder for folder in (root, *root.parents) if os.path.lexists(folder / ".git"))
    top = next(tops, root)
    if top == Path.home():  # a repository of the user's settings, not of this workspace
        top = root
    inner = root.relative_to(top)
    path = f".github/workflows/{'-'.join(('teaparty', *inner.parts))}.yml"
    _create(top, path, workflow(inner.as_posix()), done, "../" * len(inner.parts))


def _create(root: Path, path: str, text: str, done: SetUp, way_to_root: str = "") -> None:
    place, path = _place(root, path), way_to_root + path
    if place is None:
        done.notices.append(f"{path} was not made: a file or a symbolic link is in its way")
    elif os.path.lexists(place):
        done.kept.append(path)
    else:
        write_atomically(place, text.encode(errors="replace"))
        done.created.append(path)


def _place(root: Path, path: str) -> Path | None:
    """Where a path stands in any letter case, or would. None if no real folder leads there."""
    place = root
    for part in path.split("/"):
        if place.is_symlink() or place.is_file():
            return None
        names = sorted(os.listdir(place)) if place.is_dir() else []
        place /= part if part in names else next((n for n in names if fold(n) == fold(part)), part)
    return place


def _files_in(root: Path, folder: str) -> bool:
    """Whether a folder of this name, in any letter case, holds more than dot-files."""
    places = [root]
    for part in folder.split("/"):
        places = [c for p in places for c in p.iterdir() if fold(c.name) == part and c.is_dir()]
    walked = (names for place in places for _, _, names in os.walk(place))
    return any(not name.startswith(".") for names in walked for name in names)


def _ignore_sites(root: Path, done: SetUp) -> None:
    def appended(text: str | None) -> str:
        text = text or ""
        if not _IGNORING_SITE.isdisjoint(line.rstrip() for line in text.splitlines()):
            return text
        return ended(text) + _IGNORED

    file = root / ".gitignore"
    if _files_in(root, "site") and not any(root.glob(f"site/*/{SITE_MARKER}")):
        done.notices.append(
            "site/ holds your own files, so git is not told to ignore it; "
            "build with -o, into a folder that git ignores"
        )
    elif file.is_symlink():
        done.notices.append(".gitignore is a symbolic link; add `site/` to it yourself")
    else:
        written = done.appended if file.exists() else done.created
        (written if edit_file(file, appended) else done.kept).append(".gitignore")

"""Write a vault's `site.yml`, and work out what its rules would make public."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.inferred_settings import inferred
from teaparty_site.access.views import view_for
from teaparty_site.base.editing import edit_file, folder_locked
from teaparty_site.base.errors import UsageError
from teaparty_site.base.names import PUBLIC, SITE_YML, fold, folders_above, nfc, note_path, word
from teaparty_site.graph.links import Links
from teaparty_site.memory.moving_in.obsidian import (
    Headers,
    from_digital_garden,
    from_publish,
    marked,
)
from teaparty_site.memory.moving_in.old_site import OldSite, read_text
from teaparty_site.memory.moving_in.quartz import from_quartz, notes_folder
from teaparty_site.memory.moving_in.site_yml import opening_rules, site_yml
from teaparty_site.notes.header import split_header
from teaparty_site.view import View
from teaparty_site.workspace.config import read_config
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.locate import config_file, find_root, seat_folders

_IMAGES = (".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".ico")


@dataclass
class SiteSetUp:
    root: str
    found: str  # the tool that made the old site
    created: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    notes: int = 0
    already_public: list[str] = field(default_factory=list)
    would_be_public: list[str] = field(default_factory=list)  # further notes, with `--publish`
    attachments: list[str] = field(default_factory=list)  # those that all these notes use
    published: bool = False
    notices: list[str] = field(default_factory=list)


def init_site(folder: Path, language: str | None, name: str | None, publish: bool) -> SiteSetUp:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder\n  help: name the folder that holds your notes")
    root = find_root(folder if config_file(folder) else notes_folder(folder))
    home = root / ".teaparty"
    if home.is_symlink() or home.is_file():
        raise UsageError(".teaparty is a file or a link\n  help: make it a real folder")
    with folder_locked(root):
        kept = config_file(root)
        workspace = load_workspace(root)
        headers = {
            path: split_header(read_text(Path(workspace.files[path]))).header
            for path, note in workspace.notes.items()
            if note.readable
        }
        site = _old_site(root, headers)
        done = SiteSetUp(str(root), site.tool)
        if kept:
            text = read_text(kept)
            if name or language:
                done.notices.append(f"{SITE_YML} is kept, so set the name and language there")
        else:
            site.name, site.language = name or site.name, language or site.language
            text = _first_text(root, site, headers)
        opened = _opened(text, site)
        before = _seen(root, text)
        after = before if opened == text else _seen(root, opened)
        done.notes = len(workspace.notes)
        done.already_public = sorted(before.notes)
        done.would_be_public = sorted(after.notes.keys() - before.notes.keys())
        done.attachments = sorted(Links(after).used_attachments)
        done.published = publish and opened != text
        if not kept or opened != text:
            done.notices += site.notices
        elif publish:
            done.notices.append(f"{SITE_YML} holds no rule to turn on; edit `folders` there")
        if not kept or done.published:
            edit_file(kept or root / SITE_YML, lambda _: opened if publish else text)
            (done.changed if kept else done.created).append(SITE_YML)
    return done


def _old_site(root: Path, headers: Headers) -> OldSite:
    sites = from_quartz(root), from_publish(root, headers), from_digital_garden(root, headers)
    found = [site for site in sites if site]
    if not found:
        return OldSite(folders={} if marked(headers, "publish") else {".": True})
    found[0].notices += [f"the settings of {site.tool} were passed over" for site in found[1:]]
    return found[0]


def _opened(text: str, site: OldSite) -> str:
    return text.replace(f"\n{opening_rules(site, False)}", f"\n{opening_rules(site, True)}", 1)


def _seen(root: Path, text: str, seat: str = PUBLIC) -> View:
    """A seat's view, if `text` were the vault's `site.yml`."""
    config = read_config(root, text, (folder.name for folder in seat_folders(root)))
    reader = PUBLIC if seat == PUBLIC else config.owner
    return view_for(Decisions(load_workspace(root, config)), reader)


def _first_text(root: Path, site: OldSite, headers: Headers) -> str:
    seats = [nfc(f.name) for f in seat_folders(root) if word(f.name) != PUBLIC]
    owner = seats[0] if len(seats) == 1 else "owner"
    key = word(site.password_key)
    locked = [path for path, header in headers.items() if key and header.find(key)]
    denied = ["/" + re.sub(r"([\[\]*?\\])", r"\\\1", path) for path in locked]
    _drop_what_is_missing(root, site, headers)
    draft = site_yml(replace(site, language="en"), owner, "", denied)
    public, own = _seen(root, _opened(draft, site)), _seen(root, draft, owner)
    # The public site shows its name and language, so no private note may suggest them.
    guess = inferred(public.settings, public.notes)
    own_home = site.home or inferred(own.settings, own.notes).home
    site.name, site.home = " ".join(site.name.split()) or guess.name, site.home or guess.home
    language = site.language.lower()[:2] or guess.language
    site.language = "zh" if language == "zh" else "en"
    return site_yml(site, owner, own_home, denied)


def _drop_what_is_missing(root: Path, site: OldSite, headers: Headers) -> None:
    """Old settings name files that have since gone, and order files that no navigation lists."""
    notes = {fold(path): path for path in headers}

    def note(typed: str) -> str:
        return notes.get(key := fold(note_path(typed))) or notes.get(f"{key}.md", "")

    def image(typed: str) -> str:
        place = Path(os.path.realpath(root / note_path(typed)))
        is_usable = place.is_relative_to(root) and place.suffix.lower() in _IMAGES
        return note_path(typed) if is_usable and os.path.isfile(place) else ""

    for setting, find in (("home", note), ("logo", image), ("favicon", image)):
        if typed := getattr(site, setting):
            setattr(site, setting, find(typed))
            if not find(typed):
                site.notices.append(f"the old {setting}, {typed}, is not in the vault")
    folders = {fold(above) for path in headers for above in folders_above(path)}
    site.order = [path for path in site.order if note(path) or fold(note_path(path)) in folders]
    if site.url:
        url = site.url if "://" in site.url else f"https://{site.url}"
        site.url = url if re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url) else ""

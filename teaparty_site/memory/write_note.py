"""One seat's edit of one note. It is planned, judged and written under the folder's lock."""

from collections.abc import Callable
from typing import NamedTuple

from teaparty_site.access.edit_guard import Revision, check_edit
from teaparty_site.base import limits
from teaparty_site.base.data import Table
from teaparty_site.base.editing import edit_file
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import NotePath, word
from teaparty_site.graph.links import Links
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.read import find, version_of
from teaparty_site.memory.text_edits import ended
from teaparty_site.memory.write_note_path import check_path, new_path
from teaparty_site.memory.write_note_text import NoteText, refuse_open_ends
from teaparty_site.notes.excalidraw import is_excalidraw
from teaparty_site.notes.header import split_header
from teaparty_site.notes.header_properties import with_property
from teaparty_site.notes.properties import DATING_KEYS, NAMING_KEYS
from teaparty_site.view import Fact, Note
from teaparty_site.workspace.properties import is_listed, without_keys
from teaparty_site.workspace.statement import access_entries

Change = Callable[[str, Links, Note], str]  # given the file's text, and what the seat reads of it


class Written(NamedTuple):
    path: NotePath
    version: str  # empty if the seat can no longer read the note
    readers: list[str]  # told only to an owner


def create(actor: ActingSeat, typed: str, text: str) -> Written:
    path, text = new_path(actor, typed), ended(_given(text).lstrip("\n"))
    check_path(actor, path)
    refuse_open_ends(split_header(text).body.text)

    def plan(before: str | None, old: Revision) -> str:
        if before is not None:
            raise TeaPartyError(
                f"{path} is taken\n  help: choose another path, or `read` the note and append to it"
            )
        return text

    # Taking the lock makes the folder, which a refusal should not leave behind.
    if not actor.place_of(path).parent.is_dir():
        _judged(actor, path, None, plan)
    return _write(actor, path, plan)


def append(
    actor: ActingSeat, name: str, text: str, section: str = "", version: str = ""
) -> Written:
    added = _given(text).strip("\n")
    refuse_open_ends(added)
    return _edit(actor, name, version, lambda *note: NoteText(*note).appended(added, section))


def replace_section(actor: ActingSeat, name: str, section: str, text: str, version: str) -> Written:
    new = _given(text).strip("\n")
    refuse_open_ends(new)
    return _edit(actor, name, version, lambda *note: NoteText(*note).with_section(section, new))


def set_property(actor: ActingSeat, name: str, key: str, value: object, version: str) -> Written:
    """A `value` of None removes the property."""

    def change(text: str, links: Links, note: Note) -> str:
        _check_key(actor, note.path, key, value)
        try:
            edited = with_property(text, key.strip(), value)
        except ValueError:
            raise TeaPartyError(
                f"the header of {note.path} cannot be edited safely\n"
                "  help: ask the user to edit it, and to run `teaparty check`"
            ) from None
        # Of a date's key the seat may see only the day, and of another value there, nothing.
        file = actor.decisions().workspace.notes[note.path]
        if any(p.key == word(key) and p not in note.properties for p in file.properties):
            raise _unseen(actor, key)
        return edited

    return _edit(actor, name, version, change)


def _check_key(actor: ActingSeat, path: NotePath, key: str, value: object) -> None:
    """By the key alone, so that a refusal does not tell whether the note has it."""
    config, header = actor.decisions().workspace.config, Table()
    header.add(key, "false" if value in (None, False) else str(value), 1)
    seen = config.keys_seen(actor.seat, actor.seat in actor.verdict(path).owners)
    if access_entries(header, config.publish_key, lone_owner=True) or word(key) == "public":
        actor.require("share", path)
    elif not without_keys(header, config.hidden_properties).entries or not (
        word(key) in (*NAMING_KEYS, *DATING_KEYS) or is_listed(word(key), seen)
    ):
        raise _unseen(actor, key)


def _unseen(actor: ActingSeat, key: str) -> TeaPartyError:
    return TeaPartyError(
        f"the seat {actor.seat} is not given the property {quoted(key)}, so it may not change it\n"
        "  help: write it in the note's text, or ask an owner"
    )


def _given(text: str) -> str:
    if "\0" in text:
        raise UsageError("the text holds a NUL character\n  help: take it out")
    _check_size(text)
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _check_size(text: str) -> None:
    if len(text.encode(errors="replace")) > limits.NOTE_BYTES:
        raise UsageError(f"a note holds at most {limits.NOTE_BYTES >> 20} MB\n  help: split it")


def _edit(actor: ActingSeat, name: str, version: str, change: Change) -> Written:
    found, anchor = find(actor.links(), name.strip())
    if isinstance(found, Fact) or anchor:
        raise UsageError(
            f"{quoted(name, 200)} is no whole note\n"
            "  help: give a heading as `section`; correct a fact with `remember`"
        )
    path = found.path
    check_path(actor, path)

    def plan(text: str | None, old: Revision) -> str:
        links = old.views.seen_by(actor.seat)
        note = links.view.notes.get(path)
        if text is None or note is None or version not in ("", version_of(links, note)):
            raise TeaPartyError(
                f"{path} has changed since that version, so nothing was written\n"
                "  help: `read` it again, and make your change to what it says now"
            )
        if is_excalidraw(path, split_header(text).header):
            raise TeaPartyError(f"{path} is a drawing\n  help: write in a note that embeds it")
        return change(text, links, note)

    return _write(actor, path, plan)


def _judged(
    actor: ActingSeat, path: NotePath, text: str | None, plan: Callable[[str | None, Revision], str]
) -> tuple[str, Revision]:
    actor.refresh()  # rights may have changed while the lock was awaited
    actor.require("write", path)
    workspace = actor.decisions().workspace
    old = Revision(workspace, path, text)
    if old.verdict.in_doubt:
        raise TeaPartyError(f"the access of {path} is unclear\n  help: run `teaparty check`")
    edited = plan(text, old)
    _check_size(edited)
    new = Revision(workspace, path, edited)
    check_edit(actor.seat, old, new)
    return edited, new


def _write(
    actor: ActingSeat, path: NotePath, plan: Callable[[str | None, Revision], str]
) -> Written:
    results: list[Revision] = []

    def change(text: str | None) -> str:
        edited, revision = _judged(actor, path, text, plan)
        results.append(revision)
        return edited

    edit_file(actor.place_of(path), change)
    actor.refresh()
    links = results[0].views.seen_by(actor.seat)
    note = links.view.notes.get(path)
    readers: list[str] = [*links.view.readers.get(path, ())]
    return Written(path, version_of(links, note) if note else "", readers)

"""Open one note to one more reader: plan it by deciding the edited workspace, then write it."""

from dataclasses import replace
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from teaparty_site.access.explain import spellings
from teaparty_site.access.header_edit import Uneditable, widened
from teaparty_site.access.holdings import Item, callouts, holdings, repeated_ids
from teaparty_site.access.policy import Verdict
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.decoding import decode
from teaparty_site.base.disk import write_atomically
from teaparty_site.base.editing import encoded_like, folder_locked
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.lookup import Lookup
from teaparty_site.base.names import PUBLIC, NotePath, Seat, closest, has_no_header
from teaparty_site.workspace.files import read_file
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.notes import NoteFile, is_protocol, read_note


class Gain(NamedTuple):
    kind: str
    name: str
    seats: tuple[Seat, ...]


class Plan(NamedTuple):
    path: NotePath
    file: Path
    before: bytes
    after: bytes
    edit: list[str]  # the lines that go, after `-`, and those that come, after `+`
    gains: list[Gain]


def plan_share(workspace: Workspace, seat: Seat, typed: str, to: Seat) -> Plan:
    path = _find(WorkspaceViews(workspace), seat, typed)
    if has_no_header(path):
        raise TeaPartyError(
            f"{path}: a base, canvas or HTML page has no header to say who reads it\n"
            f"  help: link or embed it in a note that {to} reads"
        )
    file = Path(workspace.files[path])
    # Decide on the very bytes that will be replaced: the note may have changed since loading.
    data = read_file(str(file))
    before = _with_note(workspace, path, data)
    verdict = before.decisions.notes[path]
    if seat not in verdict.may("share"):
        sharers = ", ".join(sorted(verdict.may("share")))
        remedy = f"ask {sharers}" if sharers else "no seat may; edit its header by hand"
        raise TeaPartyError(f"{path}: {seat} may not share this note\n  help: {remedy}")
    if to in verdict.readers:
        return Plan(path, file, data, data, [], [])
    _refuse_closed(before, path, to)
    old = decode(data)
    try:
        text = widened(old.text, None if to == PUBLIC else _readers(before, path, to))
        edited = encoded_like(data, old, text)
    except (Uneditable, UnicodeError):
        raise _by_hand(path, "its header or encoding cannot be edited safely") from None
    after = _with_note(workspace, path, edited)
    _refuse_side_effects(path, to, verdict, after.decisions.notes[path])
    if _content(after.workspace.notes[path]) != _content(before.workspace.notes[path]):
        raise _by_hand(path, "editing its header would change what the note shows")
    lines = list(unified_diff(old.text.split("\n"), text.split("\n"), n=0, lineterm=""))[2:]
    edit = [line for line in lines if not line.startswith("@")]
    return Plan(path, file, data, edited, edit, _gains(before, after, seat, path))


def carry_out(plan: Plan) -> None:
    with folder_locked(plan.file.parent):
        if read_file(str(plan.file)) != plan.before:
            raise TeaPartyError(
                f"{plan.path}: the note changed meanwhile, so nothing was written\n"
                "  help: run the command again"
            )
        write_atomically(plan.file, plan.after)


def _find(views: WorkspaceViews, seat: Seat, typed: str) -> NotePath:
    # Among the seat's own notes only: a hidden one must be answered as a missing one is.
    notes = [path for path, verdict in views.decisions.notes.items() if seat in verdict.readers]
    lookup = Lookup(notes, {})
    for spelling in spellings(views.workspace, typed):
        if found := lookup.find("/" + spelling):
            return NotePath(found.path)
    named = lookup.every(typed)
    if len(named) == 1:
        return NotePath(named[0])
    near = " or ".join(named[:5]) or closest(typed, notes)
    remedy = f"did you mean {near}?" if near else "give a note's path from the workspace's root"
    raise UsageError(f"{quoted(typed, 200)} is no single note that {seat} reads\n  help: {remedy}")


def _with_note(workspace: Workspace, path: NotePath, data: bytes) -> WorkspaceViews:
    config = workspace.config
    note = read_note(
        path, data, config.hidden_properties, config.dialect.redact, config.publish_key
    )
    return WorkspaceViews(replace(workspace, notes={**workspace.notes, path: note}))


def _content(note: NoteFile) -> tuple[object, ...]:
    # A lone `owner` is a property, and becomes an access key beside the keys that sharing adds.
    return note.source.text, note.shown, [p[:2] for p in note.properties if p.key != "owner"]


def _readers(views: WorkspaceViews, path: NotePath, to: Seat) -> list[Seat]:
    verdict, statement = views.decisions.notes[path], views.workspace.notes[path].statement
    readers = verdict.readers - verdict.owners
    if statement and statement.audiences == ("restricted",):
        readers |= views.decisions.policy.named(statement.read)
    return [*sorted(readers - {to}), to]


def _by_hand(path: str, problem: str) -> TeaPartyError:
    remedy = "edit the note by hand, then see the result with `teaparty access show`"
    return TeaPartyError(f"{path}:1: {problem}\n  help: {remedy}")


def _refuse_closed(views: WorkspaceViews, path: NotePath, to: Seat) -> None:
    if views.decisions.notes[path].in_doubt:
        raise _by_hand(path, "its access is unclear, as `teaparty check` explains")
    if is_protocol(path):
        raise _by_hand(path, "its header is the policy of a whole project")
    for deny in views.workspace.config.denies:
        if to in deny.seats and deny.matches(path):
            raise TeaPartyError(
                f"{path}: the deny {quoted(deny.pattern)} closes it to {to}\n"
                f"  help: move the note, or change line {deny.line} of .teaparty/site.yml"
            )
    if to in views.decisions.notes[path].closed:
        raise _by_hand(path, f"a `deny` in its header, folder or project closes it to {to}")
    statement = views.workspace.notes[path].statement
    if to == PUBLIC and statement and statement.never_public:
        raise TeaPartyError(
            f"{path}:{statement.line}: {quoted(statement.says)} keeps it from public\n"
            "  help: remove `draft: true` or `publish: false` when the note is ready"
        )


def _refuse_side_effects(path: str, to: Seat, old: Verdict, new: Verdict) -> None:
    if lost := old.readers - new.readers:
        raise _by_hand(path, f"the edit would take the note from {', '.join(sorted(lost))}")
    if to not in new.readers:
        raise _by_hand(path, f"the edit would not let {to} read it")
    if to != PUBLIC and (others := new.readers - old.readers - {to}):
        raise _by_hand(path, f"the edit would also let in {', '.join(sorted(others))}")
    if (new.owners, new.write, new.share) != (old.owners, old.write, old.share):
        raise _by_hand(path, "the edit would make its `owner` property change who owns it")


def _gains(before: WorkspaceViews, after: WorkspaceViews, seat: Seat, path: NotePath) -> list[Gain]:
    """Who gains what. Things that the acting seat cannot read are not even counted."""
    repeated = repeated_ids(before)
    visible = holdings(before, seat, repeated)
    own_callouts = list(callouts(before, path, seat))
    opened: dict[tuple[Item, str], list[Seat]] = {}
    newcomers = after.decisions.notes[path].readers - before.decisions.notes[path].readers
    for reader in sorted(newcomers):
        gained = holdings(after, reader, repeated).keys() - holdings(before, reader, repeated)
        for item, _, words in (visible[key] for key in gained if key in visible):
            # A row's number would tell how many hidden rows stand above it.
            name = f"{item.id}: {words}" if item.id else words or item.path
            opened.setdefault((item._replace(line=0), name), []).append(reader)
        for own, theirs in zip(own_callouts, callouts(after, path, reader), strict=True):
            if own.is_read and theirs.is_read:
                opened.setdefault((own.item, own.item.label), []).append(reader)
    ordered = sorted(opened, key=lambda entry: (entry[0].order, entry[1]))
    return [Gain(item.kind, name, tuple(opened[item, name])) for item, name in ordered]

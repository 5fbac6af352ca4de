"""What adding or retiring a seat would write, and who would gain and lose by it."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from teaparty_site.access.diff import AccessChange, compare
from teaparty_site.access.seat_changes.edits import FileEdit, FolderMove, file_edit
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.decoding import decode
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, SITE_YML, Seat, nfc, suggest, word
from teaparty_site.workspace.config import Config, decode_config
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.locate import config_file, seat_folders
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.settings_edit import YamlEditor

# Such a name needs no quotation marks in a header, and no escapes in a record or a callout.
_PLAIN_NAME = re.compile(r"(?!null$)\w(?:[\w. -]{0,62}\w)?", re.IGNORECASE)


class SeatPlan(NamedTuple):
    seat: Seat  # as it is called afterwards
    edits: Sequence[FileEdit] = ()
    changes: Sequence[AccessChange] = ()
    remarks: Sequence[str] = ()
    move: FolderMove | None = None


class SettingsDraft(YamlEditor):
    """The workspace's `site.yml`, edited in memory."""

    def __init__(self, root: Path) -> None:
        self._place = config_file(root) or root / SITE_YML
        self._saved = self._place.read_bytes() if self._place.exists() else None
        super().__init__(decode(self._saved or b"").text)

    def edit(self) -> FileEdit:
        return file_edit(SITE_YML, self._place, self._saved, self.text)

    def declare_all(self, config: Config) -> None:
        """Write out the seats if only folders gave them, since `seats:` must list every one."""
        if not self.keys("seats") and not self.items("seats"):
            for seat in config.seats:
                self.declare(seat, {})

    def declare(self, seat: str, settings: Mapping[str, str]) -> None:
        """Put the seat under `seats:` with these further settings, be that a table or a list."""
        entries = [("seats",), *(("seats", n) for n in self.keys("seats") if isinstance(n, int))]
        for table in entries:
            if self.is_table(*table) and self.has(*table, seat):
                for key, value in settings.items():
                    self.set((*table, seat, key), value)
                return
        if self.is_table("seats") or not (self.keys("seats") or self.items("seats")):
            if self.has("seats") and not self.is_table("seats"):
                self.remove(("seats",))
            self.set(("seats", seat), settings)
        elif settings:
            self.remove_item(("seats",), seat)
            self.add_item(("seats",), {seat: settings})
        else:
            self.add_item(("seats",), seat)


def plan_add(workspace: Workspace, typed: str, groups: Sequence[str]) -> SeatPlan:
    """Add a seat, bring a retired one back, or put one that exists into further groups."""
    config, names = workspace.config, workspace.config.names
    if names.is_group(typed):
        raise UsageError(f"{quoted(typed)} is a group\n  help: give the seat another name")
    seat = Seat(names.spelling(typed) or new_name(typed))
    draft = SettingsDraft(workspace.root)
    original, remarks = draft.text, []
    if seat not in config.seats and not draft.has("owner"):
        draft.set(("owner",), config.owner)
    draft.declare_all(config)
    draft.declare(seat, {})
    if names.is_retired(seat):
        draft.remove_item(("retired",), seat)
        if not draft.items("retired"):
            draft.remove(("retired",))
        held = "".join(f", the group {group}" for group in names.groups_of(seat))
        remarks.append(
            f"{seat} is a retired name. It inherits its old settings{held} and all that names it."
            " For another person, choose another name."
        )
    if (folder := folder_of_seat(workspace.root, seat)) and draft.text != original:
        count = sum(Path(place).is_relative_to(folder) for place in workspace.files.values())
        remarks.append(f"{seat} inherits the folder seats/{folder.name}/ (files: {count}).")
    for group in groups:
        if not names.is_group(group):
            remedy = f"declare it first, as `groups: {{{group}: []}}` in {SITE_YML}"
            remedy = suggest(group, names.groups) if names.groups else remedy
            raise UsageError(f"no group is called {quoted(group)}\n  help: {remedy}")
        draft.add_item(("groups", group), seat)
    if draft.text == original:
        return SeatPlan(seat, remarks=[f"{seat} is a seat already."])
    return SeatPlan(seat, [draft.edit()], _changes(workspace, draft), remarks)


def plan_remove(workspace: Workspace, typed: str) -> SeatPlan:
    """Retire a seat. Its settings stay, since they say where its site was published."""
    config = workspace.config
    seat = existing_seat(config, typed)
    if seat in config.retired:
        return SeatPlan(seat, remarks=[f"{seat} is retired already."])
    if config.names.seats_of([config.owner]) == {seat}:
        raise TeaPartyError(
            f"{seat} is the workspace's owner, and cannot be removed\n"
            f"  help: first name another seat as `owner` in {SITE_YML}"
        )
    draft = SettingsDraft(workspace.root)
    draft.add_item(("retired",), seat)
    changes = _changes(workspace, draft)
    if others := [change for change in changes if change.seat != seat]:
        raise refusal(
            f"retiring {seat} would change what others read",
            [f"{c.seat} {c.change} {c.item.label}" for c in others],
        )
    remarks = []
    if folder := folder_of_seat(workspace.root, seat):
        remarks.append(f"seats/{folder.name}/ is kept, and opens to nobody new.")
    return SeatPlan(seat, [draft.edit()], changes, remarks)


def existing_seat(config: Config, typed: str) -> Seat:
    """A seat, retired or not."""
    if word(typed) == PUBLIC or config.names.is_group(typed):
        kind = "the site for everyone" if word(typed) == PUBLIC else "a group"
        raise UsageError(f"{quoted(typed)} is {kind}\n  help: name one of `teaparty seat list`")
    if not (seat := config.names.spelling(typed)):
        remedy = suggest(typed, (*config.seats, *config.retired))
        raise UsageError(f"no seat is called {quoted(typed)}\n  help: {remedy}")
    return Seat(seat)


def new_name(typed: str) -> Seat:
    name = nfc(typed.strip())
    if word(name) == PUBLIC or not _PLAIN_NAME.fullmatch(name):
        raise UsageError(
            f"{quoted(typed)} cannot name a seat\n"
            "  help: use up to 64 letters, digits, `_` and inner `-`; `public` is taken"
        )
    return Seat(name)


def folder_of_seat(root: Path, seat: str) -> Path | None:
    return next((f for f in seat_folders(root) if word(f.name) == word(seat)), None)


def refusal(problem: str, cases: Sequence[str]) -> TeaPartyError:
    listed = "".join(f"\n  {case}" for case in cases[:20])
    more = f"\n  and {len(cases) - 20} more" if len(cases) > 20 else ""
    remedy = "`teaparty access show PATH` names the rule behind each; change that by hand first"
    return TeaPartyError(f"{problem}, so nothing was written{listed}{more}\n  help: {remedy}")


def _changes(workspace: Workspace, draft: SettingsDraft) -> list[AccessChange]:
    root = workspace.root
    config = decode_config(root, draft.edit().after, [f.name for f in seat_folders(root)])
    return compare(WorkspaceViews(workspace), WorkspaceViews(load_workspace(root, config)))

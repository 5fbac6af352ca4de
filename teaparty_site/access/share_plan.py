"""What an edit of one access statement does: who gains and loses what. And writing it."""

from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from teaparty_site.access.holdings import Item, callouts, holdings, repeated_ids
from teaparty_site.access.policy import Seats
from teaparty_site.access.share_target import Edit, Target, bytes_of
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.decoding import decode
from teaparty_site.base.disk import write_atomically
from teaparty_site.base.editing import folder_locked
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import PUBLIC, Seat


class Affected(NamedTuple):
    kind: str
    name: str
    seats: tuple[Seat, ...]


class Plan(NamedTuple):
    path: str  # a folder's ends in a slash
    stated_in: str  # the edited file, by its path in the workspace
    file: Path
    before: bytes
    after: bytes
    edit: list[str]  # the lines that go, after `-`, and those that come, after `+`
    gains: list[Affected]
    losses: list[Affected]
    exceptions: list[Affected]  # notes that stay closed after a share, or open after an unshare


def plan_of(target: Target, edit: Edit | None, named: Seats, opens: bool) -> Plan:
    """`named` are the seats that the command is about. With no `edit`, nothing is to change."""
    data, after = edit or Edit(target.data, target.before)
    was, now = target.notes_in(target.before), target.notes_in(after)
    changed = [path for path in was if was[path].readers != now[path].readers]
    if any(target.seat not in was[path].may("share") for path in changed):
        raise TeaPartyError(
            f"{target.label}: that would change notes in it that {target.seat} may not share\n"
            "  help: give single notes or smaller folders, or ask the owners of the others"
        )
    old, new = (decode(each).text.split("\n") for each in (target.data, data))
    diff = list(unified_diff(old, new, n=0, lineterm=""))[2:]
    seats = named.union({PUBLIC}, *(was[path].readers ^ now[path].readers for path in changed))
    exceptions = [
        Affected("note", path, tuple(sorted(left)))
        for path, verdict in sorted(now.items())
        if target.seat in was[path].readers
        and (left := named - verdict.readers if opens else named & verdict.readers - verdict.owners)
    ]
    return Plan(
        target.label,
        target.stated_in,
        target.file,
        target.data,
        data,
        [line for line in diff if not line.startswith("@")],
        _only_in(after, target.before, target, seats) if edit else [],
        _only_in(target.before, after, target, seats) if edit else [],
        exceptions,
    )


def carry_out(plan: Plan) -> None:
    with folder_locked(plan.file.parent):
        if bytes_of(plan.file) != plan.before:
            raise TeaPartyError(
                f"{plan.stated_in}: the file changed meanwhile, so nothing was written\n"
                "  help: run the command again"
            )
        write_atomically(plan.file, plan.after)


def _only_in(
    wide: WorkspaceViews, narrow: WorkspaceViews, target: Target, seats: Seats
) -> list[Affected]:
    """What the seats read only in `wide`. What the acting seat cannot read is not even counted."""
    repeated = repeated_ids(target.before)
    visible = holdings(target.before, target.seat, repeated)
    notes = target.notes_in(wide)
    found: dict[tuple[Item, str], list[Seat]] = {}
    for reader in sorted(seats):
        keys = holdings(wide, reader, repeated).keys() - holdings(narrow, reader, repeated)
        for item, _, words in (visible[key] for key in keys if key in visible):
            # A row's number would tell how many hidden rows stand above it.
            name = f"{item.id}: {words}" if item.id else words or item.path
            found.setdefault((item._replace(line=0), name), []).append(reader)
        for path in (path for path in notes if ("note", path) in keys):
            own_callouts = callouts(target.before, path, target.seat)
            for own, theirs in zip(own_callouts, callouts(wide, path, reader), strict=True):
                if own.is_read and theirs.is_read:
                    found.setdefault((own.item, own.item.label), []).append(reader)
    ordered = sorted(found, key=lambda entry: (entry[0].order, entry[1]))
    return [Affected(item.kind, name, tuple(found[item, name])) for item, name in ordered]

"""Open a note or folder to a seat or group, or close it. Each edit is judged by its result."""

from teaparty_site.access.policy import Seats, Verdict
from teaparty_site.access.share_plan import Plan, plan_of
from teaparty_site.access.share_target import Edit, Target
from teaparty_site.access.statement_edit import Change
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import PUBLIC, SITE_YML, Seat, word
from teaparty_site.workspace.model import Workspace


def plan_share(workspace: Workspace, seat: Seat, typed: str, to: str) -> Plan:
    """`to` is a seat, a group or `public`, and is written as it is given."""
    target = Target(workspace, seat, typed, opens_to=to)
    old, audience, members = target.verdict, target.audience, _members(target, to)
    is_open = audience.audiences in (("shared",), ("public",))
    is_listed = audience.audiences == ("restricted",) and word(to) in audience.read
    # A group is written even if all its members read already: its later members will not.
    is_covered = is_open or is_listed or members == {to}
    if is_covered and members <= old.readers:
        return plan_of(target, None, members, opens=True)
    change, edit = Change(), None
    if word(to) in target.statement.deny and (to != PUBLIC or _denies_only_public(target)):
        edit = target.edited(change := Change(undeny=(to,)))
        if to != PUBLIC and _publishes(target, edit):
            edit = target.edited(change := change._replace(deny=(PUBLIC,)))
    lifted = target.verdict_in(edit.views) if edit else old
    _refuse_closed(target, lifted, to, members)
    if to == PUBLIC and PUBLIC not in lifted.readers:
        edit = target.edited(change._replace(visibility="public"))
    elif not (to == PUBLIC or is_open or is_listed or to in lifted.readers):
        edit = target.edited(change._replace(visibility="restricted", read=_readers(target, to)))
    if edit:
        _refuse_side_effects(target, target.verdict_in(edit.views), to, members)
    elif not members & old.readers:
        raise target.by_hand(f"a rule of its project keeps it from {to}")
    return plan_of(target, edit, members, opens=True)


def plan_unshare(workspace: Workspace, seat: Seat, typed: str, name: str) -> Plan:
    """Take `name` off the list of readers; or, where that is not enough, deny it."""
    target = Target(workspace, seat, typed)
    old, stated, members = target.verdict, target.statement, _members(target, name)
    if members == {name} and members <= old.owners:
        raise target.by_hand(f"{name} owns this {target.kind}, and an owner cannot be unshared")
    leaving = members - old.owners

    def readers_left(edit: Edit | None) -> list[Seats]:
        views = edit.views if edit else target.before
        verdicts = target.verdict_in(views), *target.notes_in(views).values()
        return [leaving & verdict.readers for verdict in verdicts]

    change, edit = Change(), None
    if name == PUBLIC and stated.audiences == ("public",) and "visibility: public" in stated.says:
        edit = target.edited(change := Change(visibility="shared"))
    elif listed := [n for n in (name, *sorted(leaving)) if word(n) in stated.read]:
        edit = target.edited(change := Change(unread=(name,) if name in listed else (*listed,)))
    # A member who has access by another name keeps it when a listed group is taken off.
    is_delisted = word(name) in stated.read and leaving not in readers_left(edit)
    if any(readers_left(edit)) and not is_delisted:
        # To deny a group would shut out an owner who belongs to it.
        denied = tuple(sorted(leaving)) if members & old.owners else (name,)
        edit = target.edited(change._replace(deny=denied))
    if edit:
        new = target.verdict_in(edit.views)
        if gained := new.readers - old.readers:
            raise target.by_hand(f"the edit would let in {_listed(gained)}")
        if lost := old.readers - new.readers - members - {PUBLIC}:
            raise target.by_hand(f"the edit would also take it from {_listed(lost)}")
        if any(readers_left(edit)) and not is_delisted:
            raise target.by_hand(f"the edit would not close it to {name}")
        _refuse_new_rights(target, new)
    return plan_of(target, edit, members, opens=False)


def _members(target: Target, name: str) -> Seats:
    policy = target.before.decisions.policy
    return frozenset({PUBLIC}) if name == PUBLIC else policy.named([word(name)])


def _publishes(target: Target, edit: Edit) -> bool:
    """Whether `public` would read more: every deny keeps it out, so lifting one may let it in."""

    def count(views: WorkspaceViews) -> int:
        verdicts = target.verdict_in(views), *target.notes_in(views).values()
        records = views.decisions.records_for(PUBLIC)
        return len(records) + sum(PUBLIC in verdict.readers for verdict in verdicts)

    return count(edit.views) > count(target.before)


def _denies_only_public(target: Target) -> bool:
    return set(target.statement.deny) == {PUBLIC}


def _readers(target: Target, to: str) -> tuple[str, ...]:
    """The present readers, by the names that admit them, so that a group stays a group."""
    audience, verdict = target.audience, target.verdict
    names = audience.read if audience.audiences == ("restricted",) else ()
    others = verdict.readers - verdict.owners - target.before.decisions.policy.named(names)
    spelling = target.before.workspace.config.names.spelling
    return (*(spelling(name) or name for name in names), *sorted(others - {to}), to)


def _refuse_closed(target: Target, verdict: Verdict, to: str, members: Seats) -> None:
    """Refuse if no seat that `to` stands for could read it."""
    for deny in target.before.workspace.config.denies:
        if members and members <= deny.seats and deny.matches(target.label):
            raise TeaPartyError(
                f"{target.label}: the deny {quoted(deny.pattern)} closes it to {to}\n"
                f"  help: move the {target.kind}, or change line {deny.line} of {SITE_YML}"
            )
    if members and members <= verdict.closed:
        raise target.by_hand(f"a `deny` in its header, folder or project closes it to {to}")
    if to == PUBLIC and (statement := target.statement).never_public:
        raise TeaPartyError(
            f"{target.stated_in}:{statement.line}: {quoted(statement.says)} keeps it from public\n"
            f"  help: remove `draft: true` or `publish: false` when the {target.kind} is ready"
        )


def _refuse_side_effects(target: Target, new: Verdict, to: str, members: Seats) -> None:
    old = target.verdict
    if lost := old.readers - new.readers:
        raise target.by_hand(f"the edit would take the {target.kind} from {_listed(lost)}")
    if members and not members & new.readers:
        raise target.by_hand(f"the edit would not let {to} read it")
    if to != PUBLIC and (others := new.readers - old.readers - members):
        raise target.by_hand(f"the edit would also let in {_listed(others)}")
    _refuse_new_rights(target, new)


def _refuse_new_rights(target: Target, new: Verdict) -> None:
    old = target.verdict
    if (new.owners, new.write, new.share) != (old.owners, old.write, old.share):
        raise target.by_hand("the edit would make its `owner` property change who owns it")


def _listed(seats: Seats) -> str:
    return ", ".join(sorted(seats))

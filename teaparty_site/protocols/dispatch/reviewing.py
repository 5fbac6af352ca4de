"""Check a result against its mode and scope, show its diff, and record the decision."""

from collections.abc import Iterator
from difflib import unified_diff
from typing import NamedTuple

from teaparty_site.base.data import as_list
from teaparty_site.base.editing import edit_file
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import NotePath, ending_of, suggest
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.dispatch import snapshots, tickets
from teaparty_site.protocols.dispatch.ledger import Result
from teaparty_site.protocols.dispatch.ledger_files import stamp, with_keys
from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.protocols.dispatch.recording import cleaned
from teaparty_site.protocols.dispatch.report import missing_sections, report_in
from teaparty_site.protocols.dispatch.snapshots import Snapshot
from teaparty_site.workspace.notes import read_note


class Review(NamedTuple):
    id: str
    path: str
    request: str
    mode: str
    status: str
    report: str
    changed: list[str]
    diff: str
    problems: list[str]
    notices: list[str]
    review: str


def review(actor: ActingSeat, name: str, decision: str = "", anyway: bool = False) -> Review:
    """Check a result and record any decision. To accept one that has problems takes `anyway`."""
    request, ticket = tickets.find_request(actor, name)
    if not (result := request.result):
        raise TeaPartyError(f"{request.id} has no result yet\n  help: run it, or record its result")
    mode = result.mode or request.approved_mode or request.mode
    if mode not in MODES:
        raise TeaPartyError(f"{result.note.path}: unknown mode\n  help: {suggest(mode, MODES)}")
    if decision:
        tickets.require_right(actor, actor.seat, ticket.project, mode)
    report, folder = report_in(result.note.source.text), ticket.project.folder
    problems, recorded = list(_problems(result, mode, report)), result.note.shown.values("changed")
    diff, notices = "", []
    if recorded is None:
        notices.append("the files before the work are not known: read `git diff` yourself")
    elif before := snapshots.kept(actor.root, request.id):
        after = snapshots.take(actor.root, actor.place_of(folder))
        for inner in snapshots.differing(before.inside, after.inside):
            path = f"{folder}/{inner}"
            if (shown := _diff(actor, path, inner, before, after)) is not None:
                diff += shown
                if path not in recorded and not result.note.shown.field("changed_unlisted"):
                    notices.append(f"{path} changed after the result was recorded")
    elif recorded:
        notices.append("the diff is kept only where the work ran, until the review is decided")
    state = result.review
    if decision and (decision == "rejected" or anyway or not problems):
        keys = {"review": decision, "reviewed_by": actor.seat, "reviewed_at": stamp()}
        edit_file(actor.place_of(result.note.path), lambda text: with_keys(text or "", keys))
        snapshots.drop(actor.root, request.id)
        state = decision
    return Review(
        id=result.id,
        path=result.note.path,
        request=request.id,
        mode=mode,
        status=result.status,
        report=report,
        changed=list(recorded or ()),
        diff=cleaned(diff, tuple(as_list(ticket.header.get("env")))),
        problems=problems,
        notices=notices,
        review=state,
    )


def _problems(result: Result, mode: str, report: str) -> Iterator[str]:
    if result.status != "success":
        yield f"the work ended in {result.status}"
    for section in missing_sections(report, mode):
        yield f"the report lacks `{section}`, which {mode} mode requires"
    fault = "outside the scope" if MODES[mode].edit else f"though {mode} mode allows no edits"
    for path in result.note.shown.values("out_of_scope") or ():
        yield f"{path} changed, {fault}"
    if result.note.shown.field("changed_unlisted") == "out_of_scope":
        yield f"files that this result does not name changed, {fault}"


def _diff(
    actor: ActingSeat, path: str, inner: str, before: Snapshot, after: Snapshot
) -> str | None:
    """One file's diff in git's format, or None if the file is, or was, hidden from the seat."""
    if not actor.may("read", path):
        return None
    sides = before, after
    texts = [side.texts.get(inner, "") for side in sides]
    withheld = any(inner in side.inside and inner not in side.texts for side in sides)
    if ending_of(path) == "md":
        decisions, dialect = actor.decisions(), actor.view().settings.dialect
        for number, text in enumerate(texts):
            note = read_note(NotePath(path), text.encode(), (), False)
            verdict = decisions.of_note(note)
            if inner in sides[number].inside and actor.seat not in verdict.readers:
                return None
            if actor.seat not in verdict.owners:  # the note as its site has it
                hidden = tuple(
                    passage
                    for passage in note.passages
                    if actor.seat not in decisions.passage_readers(passage, verdict)
                )
                texts[number] = note.without(hidden, dialect).source.text
    elif any(record.file == path for record in actor.decisions().workspace.records):
        withheld = True  # each row has an audience of its own
    title = f"diff --git a/{path} b/{path}\n"
    if withheld:
        return f"{title}(not shown: binary, large, or a file of records)\n"
    old, new = (
        f"{letter}/{path}" if inner in side.inside else "/dev/null"
        for letter, side in zip("ab", sides, strict=True)
    )
    lines = unified_diff(texts[0].splitlines(), texts[1].splitlines(), old, new, lineterm="")
    return title + "".join(f"{line}\n" for line in lines)

"""Judge an edit of one note by deciding the workspace before it and after it.

Whatever route an edit takes to a wider audience, a verdict or a line's readers then differ.
"""

from collections import Counter
from dataclasses import replace

from teaparty_site.access.policy import Seats
from teaparty_site.access.views import note_for
from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import NotePath, Seat
from teaparty_site.notes.comments import split_comments
from teaparty_site.notes.header import split_header
from teaparty_site.workspace.model import Workspace
from teaparty_site.workspace.notes import read_note

_BREAKING = ("unclear-access", "unclosed-comment", "bad-header", "over-limit")
_ASK = "leave that out, or ask an owner to make the change"


class Revision:
    """The workspace, with this text at one path. None stands for no file."""

    def __init__(self, workspace: Workspace, path: NotePath, text: str | None) -> None:
        notes, config = dict(workspace.notes), workspace.config
        if text is None:
            notes.pop(path, None)
        else:
            data, redact = text.encode(errors="replace"), config.dialect.redact
            notes[path] = read_note(
                path, data, config.hidden_properties, redact, config.publish_key
            )
        self.path, self.file = path, notes.get(path)
        self.views = WorkspaceViews(replace(workspace, notes=notes))
        self.decisions = self.views.decisions
        self.verdict = self.decisions.of_path(path)
        self._body, self.comments, _ = split_comments(split_header(text or "").body)

    def lines(self) -> list[tuple[str, Seats]]:
        """The words of each line outside the header and the comments, with their readers."""
        read: dict[Seat, set[int]] = {}
        for seat in self.verdict.readers if self.file else ():
            source = note_for(self.decisions, self.path, seat).source
            read[seat] = set(map(source.line_in_file, range(1, source.text.count("\n") + 2)))
        return [
            (words, frozenset(seat for seat in read if self._body.line_in_file(n) in read[seat]))
            for n, line in enumerate(self._body.text.split("\n"), 1)
            if (words := line.strip("> \t"))
        ]

    def targets(self, seat: Seat) -> set[tuple[str, str]]:
        """What the note links and embeds for a seat, as typed; and its properties, for a cover."""
        if not (self.file and seat in self.verdict.readers):
            return set()
        note = note_for(self.decisions, self.path, seat)
        typed = {(found.key, repr(found.value)) for found in note.properties}
        return typed | {(ref.kind, ref.target) for ref in note.refs if ref.kind != "tag"}

    def attachments(self, seat: Seat) -> set[str]:
        """Those that the note uses in a seat's site."""
        if not self.targets(seat):
            return set()
        links = self.views.seen_by(seat)
        return links.attachments_of(links.view.notes[self.path])


def check_edit(seat: Seat, old: Revision, new: Revision) -> None:
    """Refuse an edit that touches what the seat cannot read, or shares what it may not share."""
    _check_sound(old, new)
    _check_rights(seat, old, new)
    _check_lines(seat, old, new)
    _check_records(seat, old, new)
    _check_files(seat, old, new)


def _refusal(revision: Revision, problem: str, remedy: str = _ASK) -> TeaPartyError:
    return TeaPartyError(f"{revision.path} was not written: {problem}\n  help: {remedy}")


def _check_sound(old: Revision, new: Revision) -> None:
    known = Counter(problem.message for problem in old.file.problems) if old.file else Counter()
    for problem in new.file.problems if new.file else ():
        known[problem.message] -= 1
        if problem.code in _BREAKING and known[problem.message] < 0:
            raise _refusal(new, problem.message, problem.help)
    if new.verdict.in_doubt:
        raise _refusal(new, f"its access would be unclear: {new.verdict.because[0].says}")


def _check_rights(seat: Seat, old: Revision, new: Revision) -> None:
    was, now = old.verdict, new.verdict
    # An owner reads every private callout and property, so `share` alone does not name one.
    if now.owners != was.owners and seat not in was.owners & was.may("share"):
        raise _refusal(new, "only an owner with the `share` right may change its owners")
    rights = (now.may(right) - was.may(right) for right in ("write", "share", "deploy"))
    if (now.readers - was.readers or any(rights)) and seat not in was.may("share"):
        raise _refusal(new, f"it would be open to more seats, and {seat} may not share it")


def _check_lines(seat: Seat, old: Revision, new: Revision) -> None:
    before, after = old.lines(), new.lines()
    staying = old.verdict.readers & new.verdict.readers

    def hidden(lines: list[tuple[str, Seats]]) -> Counter[tuple[str, Seats]]:
        return Counter((words, who & staying) for words, who in lines if seat not in who)

    if hidden(before) - hidden(after) or Counter(old.comments) - Counter(new.comments):
        raise _refusal(
            new,
            "the text cannot go there safely",
            "append it instead, and give its footnotes and link definitions new labels",
        )
    if seat in old.verdict.may("share"):
        return
    readers: dict[str, Seats] = {}
    for words, who in before:
        if seat in who and any(map(str.isalnum, words)):
            readers[words] = readers.get(words, frozenset()) | who
    if any(who - readers.get(words, who) for words, who in after):
        problem = f"private text would be open to more seats, and {seat} may not share it"
        raise _refusal(new, problem, "keep the text in its private callout")


def _check_records(seat: Seat, old: Revision, new: Revision) -> None:
    """A record follows its source note, which it finds by a name or an alias."""
    may_share = seat in old.verdict.may("share")
    for (_, was), (_, now) in zip(old.decisions.records, new.decisions.records, strict=True):
        if now.readers - was.readers and not (may_share and seat in was.readers):
            problem = "records that cite a note of this name would be open to more seats"
            raise _refusal(new, problem, "choose another name or alias")


def _check_files(seat: Seat, old: Revision, new: Revision) -> None:
    """A link or an embed brings an attachment, a base or a canvas to whoever reads it."""
    policy, verdicts = old.decisions.policy, old.decisions.notes
    opened: set[str] = {
        path
        for path, verdict in new.decisions.notes.items()
        if path != new.path and verdict.readers - verdicts[path].readers
    }
    lost_a_name = old.file and new.file and {*old.file.shown.aliases} - {*new.file.shown.aliases}
    brings_more = bool(opened or lost_a_name)
    for reader in new.views.seats:
        # Looking at a whole site means parsing all its notes, so first see whether it can matter.
        is_same = new.targets(reader) <= old.targets(reader)
        added = (
            () if is_same and new.verdict.owners == old.verdict.owners else new.attachments(reader)
        )
        if brings_more or any(seat not in policy.of_path(p).may("share") for p in added):
            used = new.views.seen_by(reader).used_attachments
            opened |= used - old.views.seen_by(reader).used_attachments
    if any(seat not in policy.of_path(path).may("share") for path in opened):
        problem = f"a link or embed would publish a file that {seat} may not share"
        raise _refusal(new, problem, "leave the link out, or ask the file's owner to add it")

"""Who gets a base or a canvas: its folder's owners, and whoever reads a link to it.

A link brings one to a seat on the terms on which it brings an attachment; see `Scope`.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import unquote

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.policy import Rule, Verdict
from teaparty_site.access.views import note_for, scopes_of
from teaparty_site.base.names import PUBLIC, NotePath, Seat, fold, name_of
from teaparty_site.graph.resolver import Names, Resolver
from teaparty_site.registry import access_rules
from teaparty_site.view import Note, Scope
from teaparty_site.workspace.notes import NoteFile

_ENDING = re.compile(r"\.(?:base|canvas)", re.IGNORECASE)
_SAYS = "a base or canvas goes to its folder's owners, and to seats that read a link to it"


def decide_linked_files(decisions: Decisions, paths: Sequence[NotePath]) -> None:
    """Replace the verdicts on these files, which so far are those of their folders."""
    by_folder = {path: decisions.notes[path] for path in paths}
    for path, verdict in by_folder.items():
        if not verdict.in_doubt:
            because = (Rule("attachment", path, 1, _SAYS), *verdict.because)
            readers = verdict.readers & verdict.owners
            decisions.notes[path] = replace(verdict, readers=readers, because=because)
    linking = [path for path, file in decisions.workspace.notes.items() if may_link_one(file)]
    for seat in (*decisions.workspace.config.seats, PUBLIC):
        within_reach = {
            path: None if seat in verdict.readers else Scope(verdict.scope)
            for path, verdict in by_folder.items()
            if seat not in decisions.notes[path].readers
            and _may_reach(decisions, path, verdict, seat)
        }
        _follow_links(decisions, seat, linking, within_reach)


def may_link_one(file: NoteFile | Note) -> bool:
    """A quick test that spares most notes the parser: a link to such a file spells its ending."""
    return bool(_ENDING.search(_typed(file)))


def _typed(file: NoteFile | Note) -> str:
    text = file.source.text
    return f"{text}\n{[found.value for found in file.properties]}" if file.properties else text


def _may_reach(decisions: Decisions, path: NotePath, verdict: Verdict, seat: Seat) -> bool:
    if verdict.in_doubt or seat in verdict.closed:
        return False
    if seat in verdict.readers:
        return True
    if any(fold(path).startswith(folder) for folder, _ in access_rules()):
        return False
    return not any(seat in d.seats and d.matches(path) for d in decisions.workspace.config.denies)


def _follow_links(
    decisions: Decisions,
    seat: Seat,
    linking: Sequence[NotePath],
    within_reach: dict[NotePath, Scope | None],
) -> None:
    verdicts, files = decisions.notes, decisions.workspace.notes
    pending = [path for path in linking if seat in verdicts[path].readers]
    if not (pending and within_reach):
        return
    read = tuple(path for path, verdict in verdicts.items() if seat in verdict.readers)
    aliases = {str(p): files[p].shown.aliases for p in read if files[p].shown.aliases}
    scopes = {path: scopes_of(decisions, path) for path in linking}
    resolver = Resolver(Names(read, aliases, {str(p): s for p, s in within_reach.items()}, scopes))
    wanted = {path: fold(name_of(path)) for path in within_reach}
    while pending and wanted:
        note = note_for(decisions, pending.pop(), seat)
        text = fold(_typed(note))
        text += fold(unquote(text)) + text.replace("\\", "")
        if not any(name in text for name in wanted.values()):
            continue
        for ref in note.refs:
            found = resolver.find(note.path, ref)
            if found and wanted.pop(path := NotePath(found.path), None):
                verdicts[path] = replace(verdicts[path], readers=verdicts[path].readers | {seat})
                if path in scopes:
                    pending.append(path)

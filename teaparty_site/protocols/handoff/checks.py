"""Handoff artifacts: their headers, their authors and their lineage."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.decoding import decode
from teaparty_site.base.findings import Finding, quoted
from teaparty_site.base.names import closest, fold, folder_of, name_of
from teaparty_site.notes.header import split_header
from teaparty_site.protocols.handoff.agents import agents_folder, agents_for, remedy_for_agent
from teaparty_site.protocols.handoff.artifacts import (
    REQUIRED,
    Handoff,
    author_of,
    candidates,
    is_core,
)
from teaparty_site.protocols.handoff.claims import claims_in
from teaparty_site.protocols.handoff.upstream import upstream_names
from teaparty_site.view import Note

# Place a finding at a header key: the key, the code, the problem and the remedy.
_Fault = tuple[str, str, str, str]


def handoff_findings(views: WorkspaceViews) -> Iterator[Finding]:
    workspace = views.workspace
    found = [
        handoff
        for handoff in candidates(views.whole.view)
        if handoff.is_evident
        or (handoff.has_core_names and agents_folder(workspace, folder_of(handoff.folder)))
    ]
    files = set(map(fold, workspace.files)) if found else set()
    for handoff in found:
        agents = agents_for(workspace, handoff.folder)
        circles = {circle[0]: circle for circle in handoff.circles()}
        for path, note in handoff.artifacts.items():
            faults = [*_header(note, agents), *_lineage(handoff, note, files)]
            if path in circles:
                names = ", ".join(quoted(name_of(member)) for member in circles[path][:8])
                message = f"`upstream` runs in a circle through {names}"
                remedy = "list only what an artifact was made from"
                faults.append(("upstream", "circular-upstream", message, remedy))
            lines = _lines_of_keys(workspace.files[path]) if faults else {}
            for key, code, message, remedy in faults:
                yield Finding(path, lines.get(key, 1), code, message, remedy)
        if final := handoff.find("final"):
            yield from _open_claims(final)


def _header(note: Note, agents: dict[str, str]) -> Iterator[_Fault]:
    given = {key for key, values in note.shown.fields if values or key == "upstream"}
    missing = ", ".join(f"`{key}`" for key in REQUIRED if key.replace("-", "_") not in given)
    if missing and is_core(name_of(note.path)):
        if note.shown.fields or note.source.first_line > 1:
            remedy = "fill it in; an artifact made from nothing has `upstream: []`"
            yield "", "artifact-header", f"the header lacks {missing}", remedy
        else:
            remedy = f"start the file with {missing}, between two `---` lines"
            yield "", "artifact-header", "this core artifact has no header", remedy
    if (author := author_of(note)) and fold(author) not in map(fold, agents):
        message = f"no agent is called {quoted(author)}"
        yield "author_agent", "unknown-agent", message, remedy_for_agent(author, agents)


def _lineage(handoff: Handoff, note: Note, files: set[str]) -> Iterator[_Fault]:
    for name in upstream_names(note):
        if "/" in name or not (handoff.find(name) or fold(f"{handoff.folder}/{name}") in files):
            near = closest(name_of(name), (name_of(n.path) for n in handoff.notes.values()))
            remedy = f"did you mean {quoted(near)}?" if near else "list bare file names"
            yield "upstream", "missing-upstream", f"{quoted(name)} is not in this folder", remedy
    for source in handoff.newer_upstream(note):
        message = f"this is older than its upstream {quoted(name_of(source.path))}"
        yield "updated", "stale-artifact", message, "have its author revise it, and set `updated`"


def _open_claims(final: Note) -> Iterator[Finding]:
    for claim in claims_in(final):
        if claim.is_open:
            message = f"the final text keeps an unverified claim: {quoted(claim.text)}"
            remedy = "give it a `[来源: …]` or `[source: …]`, or cut it"
            yield Finding(final.path, claim.line, "unverified-claim", message, remedy)


def _lines_of_keys(place: str) -> dict[str, int]:
    with suppress(OSError):
        header = split_header(decode(Path(place).read_bytes()).text).header
        return {entry.key.replace("-", "_").replace(" ", "_"): entry.line for entry in header}
    return {}

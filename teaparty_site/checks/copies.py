"""Passages of hidden text that also stand in something more widely read."""

import re
from collections.abc import Iterator

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import PUBLIC, name_of
from teaparty_site.checks.places import Place, places
from teaparty_site.protocols.sessions.checkpoint import FOLDER as CHECKPOINTS

_SHORTEST = 36  # characters; no shorter text can hold a passage
_LOG = re.compile(r"seats/[^/]+/\.teaparty/sessions/")
_PROJECT_MEMORY = re.compile(r"/\.teaparty/memory/(?:progress|decisions)\.md$")
_ENTRIES = ("CLAUDE.md", "AGENTS.md")
_GENERATED = re.compile(r"## TeaParty\n+.*`teaparty protocol sync`.*\n+(?:- .*\n?)+")
_HELP = "remove or reword it, or put it in a `> [!private]` callout; if it is meant to be read, "
_HELP += "keep it here alone and embed it there"


def copy_findings(views: WorkspaceViews) -> Iterator[Finding]:
    # A checkpoint only repeats an agent's last reply, which may well quote a readable note.
    texts = [
        p for p in places(views) if len(p.text) >= _SHORTEST and f"/{CHECKPOINTS}/" not in p.path
    ]
    if len({place.readers for place in texts}) < 2:
        return
    from teaparty_site.checks.copied_runs import copied_runs  # imports numpy

    for run in copied_runs(texts):
        copy, source = run.copy, run.source
        if _LOG.match(source.place.path) and _PROJECT_MEMORY.search(copy.place.path):
            continue  # `session end` writes the same words to both, and says who will read them
        if _is_generated(copy.place, copy.words):
            continue
        line = copy.place.line(views, copy.newlines, copy.words)
        source_line = source.place.line(views, source.newlines, source.words)
        kind = "fact" if source.place.record else source.place.kind
        yield Finding(
            copy.place.path,
            line,
            "copied-passage",
            f"this passage is also in the {kind} at {source.place.path}:{source_line}, "
            f"which is hidden from {', '.join(sorted(run.gain))}",
            _HELP,
            level="error" if PUBLIC in run.gain else None,
            about="".join(filter(str.isalnum, copy.words.casefold())),
        )


def _is_generated(place: Place, words: str) -> bool:
    """Whether the words are the section that `protocol sync` writes into every entry file."""
    section = _GENERATED.search(place.text) if name_of(place.path) in _ENTRIES else None
    return bool(section and " ".join(words.split()[2:-2]) in " ".join(section[0].split()))

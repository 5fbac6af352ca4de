"""Passages of hidden text that also stand in something more widely read."""

from collections.abc import Iterator

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.findings import Finding
from teaparty_site.base.names import PUBLIC
from teaparty_site.checks.hand_made import code_places
from teaparty_site.checks.places import places
from teaparty_site.registry import protocols

_SHORTEST = 36  # characters; no shorter text can hold a passage
_HELP = "remove or reword it, or put it in a `> [!private]` callout; if it is meant to be read, "
_HELP += "keep it here alone and embed it there"


def copy_findings(views: WorkspaceViews) -> Iterator[Finding]:
    texts = [
        place
        for place in (*places(views), *code_places(views))
        if len(place.text) >= _SHORTEST and not any(p.only_quotes(place.path) for p in protocols())
    ]
    if len({place.readers for place in texts}) < 2:
        return
    from teaparty_site.checks.copied_runs import copied_runs  # imports numpy

    for run in copied_runs(texts):
        copy, source = run.copy, run.source
        if copy.place.kind == source.place.kind == "file":  # as when two pages use one library
            continue
        copied = source.place.path, copy.place.path, copy.place.text, copy.words
        if any(protocol.made_copy(*copied) for protocol in protocols()):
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

"""Handoff: experts pass work to each other through artifacts in a `workspace/` folder."""

from teaparty_site.registry import Board, Command, Protocol, deferred

_ARTIFACT_KEYS = ("stage", "author_agent", "version", "status", "upstream", "updated")

PROTOCOL = Protocol(
    name="handoff",
    commands={
        "handoff": Command(
            f"{__name__}.commands", "Start an artifact, call an expert, or ask for a change."
        )
    },
    header_keys=lambda path: _ARTIFACT_KEYS if path.split("/")[-2:-1] == ["workspace"] else (),
    relations=deferred(__name__, "upstream.upstream_relations"),
    codes={
        "artifact-header": ("error", "A core Handoff artifact lacks its header, or a field of it."),
        "unknown-agent": ("error", "An `author-agent` is the name of no agent."),
        "missing-upstream": ("error", "An artifact's `upstream` names no file of its folder."),
        "circular-upstream": ("error", "Artifacts are upstream of one another."),
        "stale-artifact": ("warn", "An artifact's `updated` is before that of its upstream."),
        "unverified-claim": ("warn", "The `final` artifact keeps a claim marked as unverified."),
    },
    checks=deferred(__name__, "checks.handoff_findings"),
    board=Board(deferred(__name__, "artifacts.handoffs"), deferred(__name__, "board.pages")),
    guide_chapters={9: "handoff"},
)

"""New files. Headings and columns are English in either language, as StarWork looks for them."""

from teaparty_site.protocols.lanes.model import AGREEMENTS, OUTPUTS, REQUESTS
from teaparty_site.protocols.lanes.registry import COLUMNS, UNFILLED


def section(heading: str, columns: tuple[str, ...]) -> str:
    return f"\n## {heading}\n\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|\n"


OUTPUTS_SECTION = section("Shared Outputs", OUTPUTS)
NEW_REGISTRY = "# Agent Lanes\n" + section("Lanes", COLUMNS)
NEW_SHARED = (
    "# Shared Agent Context\n"
    + OUTPUTS_SECTION
    + section("Cross-Lane Requests", REQUESTS)
    + section("Shared Agreements", AGREEMENTS)
)


def new_worklog(lane: str, chinese: bool) -> str:
    blank = f"{UNFILLED}。" if chinese else "TBD."
    return (
        f"# {lane[0].upper()}{lane[1:]} Worklog\n\n## Current\n\n{blank}\n"
        + section("Outputs", ("title", "path", "audience", "status"))
        + section("Requests", ("to", "request", "status", "link"))
        + f"\n## Notes\n\n{blank}\n\n## Next\n\n{blank}\n"
    )

"""A team as plain data, from what the seat reads."""

from typing import Any

from teaparty_site.protocols.order import critical_path
from teaparty_site.protocols.team.model import Team


def status_of(team: Team) -> dict[str, Any]:
    return {
        "team": team.folder,
        "run": team.run,
        "parts": [
            {key: value for key, value in part._asdict().items() if key != "line"}
            for part in team.parts.values()
        ],
        "ready": team.ready,
        "done": [step for step in team.steps if step in team.done],
        "critical_path": critical_path(team.needs),
        "need_user": team.need_user,
        "open_requests": [request._asdict() for request in team.open_requests],
        "milestones": team.milestones,
        "warnings": [
            f"{team.path(name)}: {fault}; see `teaparty check`"
            for name, tables in team.tables.items()
            for table in tables
            for _, fault in table.faults()
        ],
    }

"""A registry as plain data, from what the seat reads."""

from typing import Any

from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.lanes.model import Lanes
from teaparty_site.protocols.lanes.registry import UNBOUND


def status_of(actor: ActingSeat, registry: str) -> dict[str, Any]:
    links = actor.links()
    model = Lanes(links.view, registry)
    lanes = [
        {
            "lane": model.words(lane.id),
            "purpose": model.words(lane.purpose),
            "current_session": model.words(lane.session) or UNBOUND,
            "write_scope": [model.words(glob) for glob in lane.scope],
            "worklog": model.words(lane.worklog),
            "workspace": model.words(lane.workspace),
            "current": [links.plain(log, text) for text in model.current(lane)]
            if (log := model.worklog(lane))
            else [],
        }
        for lane in model.lanes
    ]
    faults = model.table.faults() if model.table else [(1, "there is no table of lanes")]
    return {
        "registry": registry,
        "lanes": lanes,
        "shared_outputs": model.outputs,
        "open_requests": model.requests,
        "agreements": model.agreements,
        "warnings": [f"{registry}: {fault}; see `teaparty check`" for _, fault in faults],
    }

"""A project's notes go online only on behalf of a seat in its `access.deploy`."""

import os
from collections.abc import Iterator, Sequence

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.seats import acting_seat, seat_named
from teaparty_site.base.names import Seat, folders_above
from teaparty_site.workspace.model import Workspace


def deployers(workspace: Workspace, typed: Sequence[str], site: Seat) -> set[Seat]:
    """The seats named by `--as`, else the acting seat, else the owner and the site's seat."""
    config = workspace.config
    if typed:
        return {seat_named(config, name) for name in typed}
    if any(os.environ.get(name, "").strip() for name in ("TEAPARTY_SEAT", "TEAPARTY_PRINCIPAL")):
        return {acting_seat(workspace.root, config, None)}
    return {*config.names.seats_of([config.owner]), site}


def permission_problems(decisions: Decisions, typed: Sequence[str], site: Seat) -> Iterator[str]:
    """The site is refused whole: with a project left out it would not be the seat's site."""
    acting = deployers(decisions.workspace, typed, site)
    read = (path for path, verdict in decisions.notes.items() if site in verdict.readers)
    held = {folder for path in read for folder in folders_above(path)}
    for project, _ in decisions.workspace.projects:
        allowed = decisions.policy.of_path(project.protocol).may("deploy")
        if project.folder in held and acting.isdisjoint(allowed):
            remedy = f"name a seat under `access.deploy` in {project.protocol}"
            if allowed:
                remedy = f"if {min(allowed)} agrees, add `--as {min(allowed)}`; or {remedy}"
            yield (
                f"{site}: the site holds notes of {project.folder or project.id}, which "
                f"{' and '.join(sorted(acting))} may not deploy\n  help: {remedy}"
            )

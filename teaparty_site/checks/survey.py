"""What every check looks at: the whole workspace, beside each seat's view of it."""

from functools import cached_property

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.views import view_for, whole_view
from teaparty_site.base.names import PUBLIC, Seat
from teaparty_site.graph.embeds import Parts
from teaparty_site.graph.links import Links
from teaparty_site.workspace.load import Workspace


class Survey:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.decisions = Decisions(workspace)
        self.seats = (*workspace.config.seats, PUBLIC)
        self.parts = Parts()
        self._links: dict[Seat, Links] = {}

    @cached_property
    def whole(self) -> Links:
        return Links(whole_view(self.decisions))

    def seen_by(self, seat: Seat) -> Links:
        if seat not in self._links:
            self._links[seat] = Links(view_for(self.decisions, seat))
        return self._links[seat]

"""The whole workspace beside each seat's view of it, as builds and checks need them."""

from functools import cached_property

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.views import view_after, view_for, whole_view
from teaparty_site.base.names import PUBLIC, Seat
from teaparty_site.base.today import current_day
from teaparty_site.graph.embeds import Parts
from teaparty_site.graph.links import Links
from teaparty_site.graph.resolver import Resolver
from teaparty_site.view import View
from teaparty_site.workspace.model import Workspace


class WorkspaceViews:
    def __init__(
        self, workspace: Workspace, earlier: "WorkspaceViews | None" = None, today: str = ""
    ) -> None:
        """`earlier` is the same workspace before an edit. What is still valid in it is reused."""
        self.workspace, self.today = workspace, today or current_day()
        carried = earlier.decisions.carried_to(workspace) if earlier else None
        self.decisions: Decisions = carried[0] if carried else Decisions(workspace)
        self.seats = (*workspace.config.seats, PUBLIC)
        self.parts = Parts()
        self._links: dict[Seat, Links] = {}
        self._resolvers: list[Resolver] = []
        self._earlier_resolvers: list[Resolver] = list(
            dict.fromkeys((earlier._resolvers + earlier._earlier_resolvers) if earlier else ())
        )
        del self._earlier_resolvers[len(self.seats) + 1 :]
        self._carried: dict[Seat, View] = {}
        if earlier and carried and earlier.today == self.today:
            views = earlier._carried | {seat: links.view for seat, links in earlier._links.items()}
            self._carried = {seat: view_after(view, *carried) for seat, view in views.items()}

    @cached_property
    def whole(self) -> Links:
        return self._linked(whole_view(self.decisions, self.today))

    def seen_by(self, seat: Seat) -> Links:
        if seat not in self._links:
            view = self._carried.get(seat) or view_for(self.decisions, seat, self.today)
            self._links[seat] = self._linked(view)
        return self._links[seat]

    def attachment_readers(self, path: str) -> frozenset[Seat]:
        """The seats that read a passage which uses the attachment."""
        return frozenset(seat for seat in self.seats if path in self.seen_by(seat).used_attachments)

    def _linked(self, view: View) -> Links:
        links = Links(view, self._resolvers + self._earlier_resolvers)
        self._resolvers.append(links.resolver)
        return links

"""A running preview: its servers, and the watch that keeps them current."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from watchfiles import Change, watch

from teaparty_site.access.seats import seats_named
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import Seat
from teaparty_site.checks.links import link_findings
from teaparty_site.checks.run import with_levels
from teaparty_site.preview.overview_server import OverviewServer
from teaparty_site.preview.server import SeatServer
from teaparty_site.preview.sites import Sites

_FINDINGS_AFTER = 0.5  # seconds to wait before checking, so that the page reloads first
_FIRST_FEW = 10


class Preview:
    def __init__(
        self, root: Path, seats: Sequence[str], port: int, say: Callable[[str], None]
    ) -> None:
        self.sites = Sites(root)
        assert self.sites.views
        self._chosen = seats_named(self.sites.views.workspace.config, seats)
        self._port, self._say = port, say
        self._folders = [root]
        self._stop = threading.Event()
        self.servers: dict[Seat, SeatServer] = {}
        self.overview: OverviewServer | None = None

    def open_overview(self) -> str | None:
        """Serve the page of who reads what, and give its address.

        There is none when seats were chosen, since it would name the other seats' notes.
        """
        if self._chosen:
            return None
        self.overview = OverviewServer(self.sites, self.servers)
        return self.overview.url

    def run(self) -> None:
        """Serve until stopped. Addresses are printed only once changes are being watched."""
        self._follow_projects()
        try:
            while not self._stop.is_set():
                self._watch(list(self._folders))
        finally:
            for server in filter(None, (*self.servers.values(), self.overview)):
                server.shutdown()
                server.server_close()

    def stop(self) -> None:
        self._stop.set()

    def _watch(self, folders: list[Path]) -> None:
        begun = False
        for changes in watch(
            *folders,
            watch_filter=self._matters,
            step=10,
            debounce=200,
            rust_timeout=100,
            yield_on_timeout=True,
            stop_event=self._stop,
            ignore_permission_denied=True,
        ):
            # Reload once at the start: a file saved before the watch began raises no event.
            if changes or not begun or self.sites.is_from_another_day():
                self._reload({path for _, path in changes})
            begun = True
            self._open_ports()
            if self._folders != folders:
                return

    def _matters(self, change: Change, path: str) -> bool:
        place = Path(path)
        inside = next(
            (place.relative_to(f) for f in self._folders if place.is_relative_to(f)), place
        )
        return not any(
            part.startswith(".") and part.lower() != ".teaparty" for part in inside.parts
        )

    def _reload(self, changed: set[str]) -> None:
        try:
            if not self.sites.reload():  # one save may make several events
                return
        except (TeaPartyError, OSError) as error:
            self._say(f"error: {error}\nNothing is served until this is mended.")
            return
        self._follow_projects()
        report = threading.Timer(_FINDINGS_AFTER, self._report, (changed, self.sites.version))
        report.daemon = True
        report.start()

    def _follow_projects(self) -> None:
        if views := self.sites.views:
            self._folders = [self.sites.root, *views.workspace.outside.values()]

    def _open_ports(self) -> None:
        for seat in self._chosen or (self.sites.views.seats if self.sites.views else ()):
            if seat not in self.servers:
                server = self.servers[seat] = SeatServer.from_port(self.sites, seat, self._port)
                self._port = self._port and server.server_port + 1
                self._say(f"{seat:<14} {server.url}")

    def _report(self, changed: set[str], version: str) -> None:
        """Tell of what is wrong in the files that were just saved."""
        with self.sites.changed:
            views = self.sites.views
            if views is None or self.sites.version != version:
                return
            paths = {path for path, place in views.workspace.files.items() if place in changed}
            found = [*views.workspace.findings, *views.decisions.findings]
            found = [*(f for f in found if f.path in paths), *link_findings(views, paths)]
        self._say("\n".join(["Rebuilt.", *map(str, with_levels(views, found)[:_FIRST_FEW])]))

"""The workspace as it stands now, and each seat's site made from it on demand."""

import os
import threading
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from teaparty_site.access.workspace_views import WorkspaceViews
from teaparty_site.base.disk import cache_folder
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import NotePath, Seat
from teaparty_site.base.streams import Streamed
from teaparty_site.base.today import current_day
from teaparty_site.build.documents import parse_notes
from teaparty_site.build.progress import Progress
from teaparty_site.preview.renames import Renames
from teaparty_site.preview.routes import route
from teaparty_site.site.context import Site
from teaparty_site.site.emit import Outputs, asset, framed_404, note_file, site_files
from teaparty_site.site.redirects import location, redirects_of
from teaparty_site.workspace.load import Reader


class Answer(NamedTuple):
    status: int
    target: str
    body: bytes | Streamed
    version: str


class Sites:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.changed = threading.Condition()  # also guards everything below
        self._reader = Reader(root)
        self.views: WorkspaceViews | None = WorkspaceViews(self._reader.load())
        parse_notes(self.views.decisions, cache_folder(root), Progress())
        self.version = os.urandom(6).hex()
        self._sites: dict[Seat, Site] = {}  # each as it was last asked for
        self._files: dict[Seat, Outputs] = {}
        self._renames: defaultdict[Seat, Renames] = defaultdict(Renames)

    def reload(self) -> bool:
        """Whether the workspace or the day has changed. If reading fails, nothing is served."""
        with self.changed:
            earlier, self.views = self.views, None
            try:
                workspace = self._reader.load()
                is_same = (
                    earlier and workspace is earlier.workspace and earlier.today == current_day()
                )
                self.views = earlier if is_same else WorkspaceViews(workspace, earlier)
            finally:
                if self.views is None or self.views is not earlier:
                    self._files, self.version = {}, os.urandom(6).hex()
                    self.changed.notify_all()
            return self.views is not earlier

    def is_from_another_day(self) -> bool:
        views = self.views
        return views is not None and views.today != current_day()

    def answer(self, seat: Seat, request: str) -> Answer:
        with self.changed:
            site = self._site(seat)
            # Answer a note's page or an asset directly: listing the whole site would slow a reload.
            url = unquote(request.partition("?")[0]).removeprefix("/")
            if url.endswith("/"):
                self._renames[seat].remember(site, url)
            if seat not in self._files and (body := note_file(site, url) or asset(site, url)):
                return Answer(200, url + "index.html" * url.endswith("/"), body, self.version)
            if seat not in self._files:
                self._files[seat] = site_files(site)
            status, target = route(request, self._files[seat])
            if status == 404:
                return self._missing(site, request, url)
            make = bytes if status == 308 else self._files[seat][target]
            return Answer(
                status, target, make if isinstance(make, Streamed) else make(), self.version
            )

    def address(self, seat: Seat, path: str) -> str:
        """Where the seat's site has a note; its home page if the seat does not read that note."""
        with self.changed:
            return self._site(seat).addresses.notes.get(NotePath(path), "")

    def _site(self, seat: Seat) -> Site:
        if self.views is None or seat not in self.views.seats:
            raise TeaPartyError("this site cannot be built just now; see the terminal")
        links, site = self.views.seen_by(seat), self._sites.get(seat)
        if site is None or site.links is not links:
            site = self._sites[seat] = Site(links.view, links, earlier=site)
        return site

    def _missing(self, site: Site, request: str, url: str) -> Answer:
        moved = redirects_of(site).urls.get(url.rstrip("/"))
        if moved := moved or self._renames[site.view.seat].new_url(site, url):
            return Answer(308, location(moved, "/"), b"", self.version)
        page = framed_404(site, request.partition("?")[0].removeprefix("/"))
        return Answer(404, "404.html", page, self.version)

    def wait_for_change(self, version: str, seconds: float) -> bool:
        with self.changed:
            return self.changed.wait_for(lambda: self.version != version, seconds)

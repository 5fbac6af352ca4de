"""The workspace as it stands now, and each seat's site made from it on demand."""

import os
import threading
from pathlib import Path
from typing import NamedTuple

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import Seat
from teaparty_site.checks.survey import Survey
from teaparty_site.preview.routes import route
from teaparty_site.site.context import Site
from teaparty_site.site.emit import Outputs, site_files
from teaparty_site.workspace.load import load_workspace


class Answer(NamedTuple):
    status: int
    target: str
    body: bytes
    version: str


class Sites:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.changed = threading.Condition()  # also guards everything below
        self.survey: Survey | None = Survey(load_workspace(root))
        self.version = os.urandom(6).hex()
        self._files: dict[Seat, Outputs] = {}

    def reload(self) -> None:
        """Read the workspace again. If that fails, nothing is served until it is mended."""
        with self.changed:
            self.survey, self._files = None, {}
            try:
                self.survey = Survey(load_workspace(self.root))
            finally:
                self.version = os.urandom(6).hex()
                self.changed.notify_all()

    def answer(self, seat: Seat, request: str) -> Answer:
        with self.changed:
            if self.survey is None or seat not in self.survey.seats:
                raise TeaPartyError("this site cannot be built just now; see the terminal")
            if seat not in self._files:
                self._files[seat] = site_files(Site(self.survey.seen_by(seat).view))
            status, target = route(request, self._files[seat])
            body = b"" if status == 308 else self._files[seat][target]()
            return Answer(status, target, body, self.version)

    def wait_for_change(self, version: str, seconds: float) -> bool:
        with self.changed:
            return self.changed.wait_for(lambda: self.version != version, seconds)

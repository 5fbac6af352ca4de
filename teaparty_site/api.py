"""What programs call."""

import os

from teaparty_site.access.decisions import Decisions
from teaparty_site.access.seats import acting_seat
from teaparty_site.access.views import view_for
from teaparty_site.view import View
from teaparty_site.workspace.load import load_workspace
from teaparty_site.workspace.locate import find_root


def load_view(workspace: str | os.PathLike[str] | None, seat: str | None) -> View:
    loaded = load_workspace(find_root(workspace))
    return view_for(Decisions(loaded), acting_seat(loaded.config, seat))

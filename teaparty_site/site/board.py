"""What a board is to the rest of a site."""

from collections.abc import Callable
from typing import NamedTuple

from teaparty_site.site.context import Site
from teaparty_site.site.page import Pages
from teaparty_site.view import View


class Board(NamedTuple):
    name: str  # it stands at `-/<name>/`, and `place_<name>` is its word in the sidebar
    is_in: Callable[[View], bool]  # asked on every save under `serve`, so it must be quick
    pages: Callable[[Site], Pages]

    @property
    def url(self) -> str:
        return f"-/{self.name}/"


def title_of(site: Site, folder: str) -> str:
    """What a board calls the project, or other folder, that it is drawn from."""
    project = site.memory.projects.get(folder)
    return project.title if project else folder or site.view.settings.name

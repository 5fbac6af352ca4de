"""Find a registry of lanes, or the place for one."""

from teaparty_site.base.names import note_path
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.memory.locating import ProtocolLocator
from teaparty_site.protocols.lanes.registry import FOLDERS, REGISTRY, project_of, registries

LANES = ProtocolLocator(
    "lanes",
    "teaparty lanes init",
    lambda view: {project_of(path): path for path in registries(view)},
    lambda top: any((top / folder / REGISTRY).is_file() for folder in FOLDERS.values()),
)


def registry_to_start(actor: ActingSeat, project: str | None, language: str | None) -> str:
    """The registry that the project has, else the place for one."""
    view, home = actor.view(), LANES.home(actor, project)
    folder = FOLDERS[language or view.settings.language]
    return LANES.homes(view).get(home) or note_path(f"{home}/{folder}/{REGISTRY}")

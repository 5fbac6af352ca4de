"""The migration status, on the list of projects and on each project's page."""

from teaparty_site.protocols.adapters.migration_status import folders_without_protocol, steps_of
from teaparty_site.site.context import Site


def waiting_folders(site: Site) -> str:
    # The public mostly sees a project's published notes without its protocol.
    folders = [] if site.view.is_public else folders_without_protocol(site.memory)
    steps = {folder: steps_of(site.memory, folder) for folder in folders}
    return site.render("migration_waiting.html", folders=steps) if steps else ""


def migration_status(site: Site, folder: str) -> str:
    return site.render("migration.html", migration=steps_of(site.memory, folder))

"""The settings for moving a site in: `old_addresses`, `redirects` and a seat's `root_files`."""

from teaparty_site.base.data import Table
from teaparty_site.base.names import nfc
from teaparty_site.view import Hosting, Redirect
from teaparty_site.workspace.settings import SettingsReader

TOOLS = ("publish", "quartz", "digital-garden")


def read_hosting(reader: SettingsReader, top: Table) -> Hosting:
    """What holds for every seat."""
    redirects = (
        Redirect(nfc(entry.typed_key.strip()), nfc(reader.text(entry)))
        for entry in reader.table(top.find("redirects"), None)
    )
    return Hosting(reader.choice(top.find("old_addresses"), TOOLS), tuple(sorted(redirects)))

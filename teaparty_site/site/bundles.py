"""The browser code, as the package's build left it in `bundle/`."""

from pathlib import Path

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.site.context import Site
from teaparty_site.site.page import Files

_BUNDLES = Path(__file__).parent / "bundle"


def bundle_files(site: Site) -> Files:
    """The core, and the math and diagram libraries if a note of the view needs them."""
    needs = {need for note in site.view.notes.values() for need in note.document.needs}
    for name in ("core", *sorted(needs)):
        for file in files_of_bundle(name):
            yield f"-/assets/{name}/{file.name}", file.read_bytes


def files_of_bundle(name: str) -> list[Path]:
    if not (_BUNDLES / name).is_dir():
        raise TeaPartyError(
            "this installation lacks its browser code\n  help: reinstall it, or run `make bundle`"
        )
    return sorted((_BUNDLES / name).iterdir())

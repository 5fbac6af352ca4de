"""A static site, knowledge graph and recall index for each seat of a TeaParty workspace."""

from typing import TYPE_CHECKING

from teaparty_site.base.errors import TeaPartyError

if TYPE_CHECKING:
    from teaparty_site.api import open_recall

__version__ = "0.2.0"
__all__ = ["TeaPartyError", "open_recall"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that the command line starts fast.
    if name == "open_recall":
        from teaparty_site.api import open_recall

        return open_recall
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

"""The keys of a header that give a note's address, and its former ones."""

from teaparty_site.base.data import Table, as_text
from teaparty_site.base.names import nfc
from teaparty_site.notes.inline import uncommented
from teaparty_site.site.old_addresses import garden_addresses

_PERMALINK, _FORMER = ("permalink", "dg-permalink"), ("redirect_from", "redirect-from")
ADDRESS_KEYS = (*_PERMALINK, *_FORMER, "dg-path")


def read_permalink(header: Table) -> str:
    return nfc(uncommented(header.text(*_PERMALINK))).strip()


def read_former_addresses(header: Table) -> tuple[str, ...]:
    value = header.get(*_FORMER)
    # Joined first, since a comment may span items. A comma may be part of an address.
    typed = uncommented("\0".join(map(as_text, value if isinstance(value, list) else [value])))
    former = typed.split("\0")
    if path := uncommented(header.text("dg-path")):
        former += garden_addresses(path.removesuffix(".md"))
    return tuple(nfc(address.strip()) for address in former if address.strip())

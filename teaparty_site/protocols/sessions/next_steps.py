"""A log's Next items stay open until a later entry lists them as done or dropped."""

from collections.abc import Iterable
from html import unescape

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import fold
from teaparty_site.graph.labelled import LogEntry

_MARKUP = str.maketrans("", "", "\\`[]*")


def wording(item: str) -> str:
    """What two spellings of an item share: case, spacing, markup and a full stop do not count."""
    return " ".join(fold(unescape(item)).translate(_MARKUP).split()).rstrip(".。")


def still_open(entries: Iterable[LogEntry]) -> list[str]:
    """The open items of entries that come oldest first. The latest entry's items lead."""
    found: dict[str, str] = {}
    for entry in entries:
        for item in (*entry.done, *entry.dropped, *entry.next):
            found.pop(wording(item), None)
        found |= {wording(item): item for item in reversed(entry.next)}
    return list(reversed(found.values()))


def item_named(typed: str, items: list[str]) -> str:
    """The open item with these words, or else the only one that contains them."""
    wanted, by_wording = wording(typed), {wording(item): item for item in items}
    if wanted in by_wording:
        return by_wording[wanted]
    found = [item for words, item in by_wording.items() if wanted and wanted in words]
    if len(found) == 1:
        return found[0]
    problem = "several open items contain" if found else "no open item contains"
    choices = ", ".join(map(quoted, (found or list(by_wording.values()))[:10]))
    remedy = f"choose from {choices}" if choices else "nothing is open, so leave it out"
    raise TeaPartyError(f"{problem} {quoted(typed)}\n  help: {remedy}")

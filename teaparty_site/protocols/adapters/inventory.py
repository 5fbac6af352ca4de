"""Classify an existing Claude Code or Codex set-up, file by file."""

from collections.abc import Iterator
from typing import NamedTuple

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.adapters.providers import PROVIDERS, marking
from teaparty_site.protocols.adapters.providers.homes import Home, Homes
from teaparty_site.protocols.adapters.providers.provider import Provider


class InventoryItem(NamedTuple):
    path: str
    kind: str  # claude-specific, codex-specific, neutral or project-specific
    action: str  # move, keep, generate, deprecate or audit
    reason: str
    target: str = ""  # where `migrate` copies it


class ProviderFile(NamedTuple):
    item: InventoryItem
    home: Home
    text: str = ""
    is_memory: bool = False


def inventory(actor: ActingSeat) -> list[InventoryItem]:
    """Classify each provider's file that the seat may read."""
    return [found.item for found in provider_files(Homes(actor))]


def as_markdown(items: list[InventoryItem]) -> str:
    """The inventory as a note. It is private, since it names files that only this seat may read."""
    rows = [("File", "Kind", "Action", "Why", "Goes to"), ("---",) * 5]
    rows += [
        (f"`{item.path}`", item.kind, item.action, item.reason, item.target and f"`{item.target}`")
        for item in items
    ]
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows)
    return "# Provider-neutral protocol inventory\n\n" + "".join(
        f"| {' | '.join(row)} |\n" for row in cells
    )


def write_inventory(actor: ActingSeat, items: list[InventoryItem]) -> str:
    """Write the note, or bring its marked block up to date. Returns its path."""
    path = f"seats/{actor.seat}/provider-neutral-protocol-inventory.md"
    header = "visibility: private\n" + marking.key_line("owner", actor.seat)
    block = as_markdown(items)
    actor.require("write", path)
    actor.edit(
        path, lambda text: marking.with_block(text or marking.joined(header, ""), block, False)
    )
    return path


def provider_files(homes: Homes) -> Iterator[ProviderFile]:
    for home in homes.all():
        for provider in PROVIDERS:
            for inside in (file for owned in provider.owns for file in home.files(owned)):
                if homes.may("read", home.path(inside)):
                    yield _classify(homes, home, provider, inside)
        if home.folder and home.has_protocol:
            path = home.path(".teaparty/protocol.md")
            item = InventoryItem(path, "project-specific", "keep", "the project's protocol")
            yield ProviderFile(item, home)


def _within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def _classify(homes: Homes, home: Home, provider: Provider, inside: str) -> ProviderFile:
    path = home.path(inside)

    def plain(action: str, reason: str) -> ProviderFile:
        return ProviderFile(InventoryItem(path, provider.label, action, reason), home)

    if inside == provider.entry:
        return plain("generate", "migrate moves its neutral sections; sync adds a marked block")
    if inside in provider.settings:
        return plain("generate", "sync merges its entries in, and keeps the others")
    for old, why in provider.deprecated:
        if _within(inside, old):
            return plain("deprecate", why)
    text_folder = next(
        (s for s in (*provider.text_folders, *provider.legacy_folders) if s.name(inside)), None
    )
    memory = next((folder for folder in provider.memory if _within(inside, folder)), None)
    if not (text_folder or memory) or inside.endswith((".DS_Store", ".gitkeep")):
        return plain("keep", "the provider's own mechanics")
    try:
        text = home.read(inside) or ""
    except TeaPartyError as error:
        return plain("audit", str(error))
    if not text_folder:
        name = inside.partition("/")[2]
        name += "" if name.lower().endswith(".md") else ".md"
        target = f"seats/{homes.seat}/.teaparty/memory/{home.path(name)}"
        reason = "agent memory may not be a third source of facts"
        item = InventoryItem(path, provider.label, "audit", reason, target)
        return ProviderFile(item, home, text, is_memory=True)
    if marking.is_generated(text):
        return plain("generate", f"generated from the protocol's {text_folder.kind}")
    target = home.path(f"{home.texts}/{text_folder.kind}/{text_folder.name(inside)}.md")
    kind = "project-specific" if home.folder else "neutral"
    item = InventoryItem(path, kind, "move", f"it belongs with the {text_folder.kind}", target)
    return ProviderFile(item, home, text)

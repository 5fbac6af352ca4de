"""Each provider's mechanics. To add one, write a module with a `PROVIDER` and list it here."""

from teaparty_site.protocols.adapters.providers import claude_code, codex

PROVIDERS = (claude_code.PROVIDER, codex.PROVIDER)


def settings_files() -> list[str]:
    return [name for provider in PROVIDERS for name in provider.settings]


def is_providers_file(folded_path: str) -> bool:
    """At any depth, since a provider also loads the entry files of subfolders."""
    owned = {name.casefold() for provider in PROVIDERS for name in provider.owns}
    return not owned.isdisjoint(folded_path.split("/"))

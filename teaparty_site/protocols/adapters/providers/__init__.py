"""Each provider's mechanics. To add one, write a module with a `PROVIDER` and list it here."""

from teaparty_site.protocols.adapters.providers import claude_code, codex

PROVIDERS = (claude_code.PROVIDER, codex.PROVIDER)

"""The providers that take work. A new one is a module like these, and a line here."""

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import suggest
from teaparty_site.protocols.dispatch import claude_code, codex
from teaparty_site.protocols.dispatch.provider import Provider

PROVIDERS: dict[str, Provider] = {"claude-code": claude_code, "codex": codex}


def provider_called(name: str) -> Provider:
    if name not in PROVIDERS:
        raise TeaPartyError(
            f"no provider is called {quoted(name)}\n  help: {suggest(name, PROVIDERS)}"
        )
    return PROVIDERS[name]

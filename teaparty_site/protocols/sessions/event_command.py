"""`teaparty event`. To a provider, exit status 2 means "block", so nothing here may give it."""

import io
import json
import os
import sys
import threading
from contextlib import suppress
from typing import Any

import click

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.cli.options import say, seat_option, workspace_option

_PATIENCE = 2  # seconds to wait for standard input


class _NeverBlocking(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise TeaPartyError(
                f"{error.format_message()}\n  help: see `teaparty event --help`"
            ) from None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TeaPartyError as error:
            say(f"error: {error}", err=True)
            ctx.exit(1)


@click.command(cls=_NeverBlocking)
@click.argument("name", type=click.Choice(["session_start", "session_stop", "file_written"]))
@click.option(
    "--provider",
    type=click.Choice(["claude-code", "codex"], case_sensitive=False),
    help="Whose hook this is. The next briefing names it.",
)
@workspace_option
@seat_option
def event(name: str, provider: str | None, workspace: str | None, seat: str | None) -> None:
    """Handle a provider's hook, given its JSON on standard input. Exit 0 or 1, never 2."""
    from teaparty_site.protocols.sessions.events import handle

    if answer := handle(name, _payload(), provider or "", workspace, seat):
        click.echo(answer)


def _payload() -> dict[str, Any]:
    from teaparty_site.base.decoding import decode

    text = decode(_standard_input()).text
    with suppress(ValueError, RecursionError):
        if isinstance(payload := json.loads(text.strip() or "{}"), dict):
            return payload
    raise TeaPartyError("standard input is not a JSON object\n  help: pass on the hook's input")


def _standard_input() -> bytes:
    """What arrives in time: a caller may leave the pipe open."""
    if sys.stdin is None or sys.stdin.isatty():
        return b""
    try:
        handle = sys.stdin.fileno()
    except io.UnsupportedOperation:
        return sys.stdin.buffer.read()
    chunks: list[bytes] = []

    def drain() -> None:
        # Not `sys.stdin.read`: a thread that waits there holds a lock that Python needs to exit.
        with suppress(OSError):
            while chunk := os.read(handle, 1 << 16):
                chunks.append(chunk)

    reader = threading.Thread(target=drain, daemon=True)
    reader.start()
    reader.join(_PATIENCE)
    return b"".join(chunks[:])

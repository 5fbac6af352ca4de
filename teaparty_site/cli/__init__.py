"""The `teaparty` command. Each command's module is imported only when it is called."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from teaparty_site import __version__
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.cli.options import say
from teaparty_site.registry import Command, protocols

_CORE_COMMANDS = {
    "init": ("cli.init", "Make a workspace, or adopt this folder as one."),
    "build": ("cli.build", "Build each seat's site, graph and recall index."),
    "serve": ("cli.serve", "Preview each seat's site, and reload it on every change."),
    "check": ("cli.check", "Find broken links and leaks."),
    "verify": ("cli.check", "Prove that each site depends only on what its seat may read."),
    "deploy": ("cli.deploy", "Publish sites to Cloudflare Pages."),
    "recall": ("cli.recall", "Search the notes and facts that a seat may read."),
    "reindex": ("cli.recall", "Rebuild the recall indexes."),
    "grep": ("cli.grep", "Find a pattern in the text that a seat may read."),
    "query": ("cli.query", "Run a Dataview query or a base on what a seat may read."),
    "graph": ("cli.graph", "Ask about a seat's knowledge graph, or export it."),
    "context": ("cli.context", "Print what a project declares as its context."),
    "remember": ("cli.remember", "Add a fact or a link."),
    "forget": ("cli.forget", "Retract a fact or a link."),
    "whoami": ("cli.whoami", "Say which seat this is, and why."),
    "mcp": ("cli.mcp", "Serve one seat's memory to an agent, over MCP."),
    "access": ("cli.access", "See who reads what and why, and change it."),
    "seat": ("cli.seat", "List, add, retire and rename seats."),
    "project": ("cli.project", "Start a project, or refresh its map."),
}


def _commands() -> dict[str, Command]:
    core = {
        name: Command(f"teaparty_site.{module}", summary)
        for name, (module, summary) in _CORE_COMMANDS.items()
    }
    return core | {name: found for one in protocols() for name, found in one.commands.items()}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_commands())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not (found := _commands().get(cmd_name)):
            return None
        command: click.Command = getattr(import_module(found.module), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0].partition("=")[0] in ("-w", "--workspace", "--seat", "--json"):
            ctx.fail("Options come after the command's name, as in `teaparty build -w DIR`.")
        return super().parse_args(ctx, args)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _commands() and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if close := get_close_matches(args[0], _commands(), 1, 0.7):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {close[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, found.summary) for name, found in _commands().items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TeaPartyError as error:
            say(f"error: {error}", err=True)
            ctx.exit(error.exit_status)
        except BrokenPipeError:
            raise
        except OSError as error:
            _report(error)
            ctx.exit(1)


def _report(error: OSError) -> None:
    from teaparty_site.base.disk import long_path_remedy

    place = f"{error.filename}: " if error.filename else ""
    say(f"error: {place}{error.strerror or error}", err=True)
    if isinstance(error, PermissionError):
        say("  help: check the permissions of the file and of its folder", err=True)
    elif remedy := long_path_remedy(error):
        say(f"  help: {remedy}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="teaparty")
def teaparty() -> None:
    """A site, a graph and a recall index for each reader of a Markdown workspace.

    Run a command inside the workspace, or name its folder with -w after the command.
    A reader is a seat; `teaparty whoami` says which one you are.
    """


def _restart_in_utf8() -> None:
    """Restart Python in UTF-8 mode, so that file names do not depend on the locale."""

    def as_utf8(argument: str) -> bytes:
        try:
            return os.fsencode(argument).decode().encode()
        except UnicodeError:  # typed in the locale's own encoding
            return argument.encode(errors="surrogateescape")

    python = os.fsencode(sys.executable)
    os.execv(python, [python, b"-X", b"utf8", *map(as_utf8, sys.orig_argv[1:])])


def main() -> None:
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode:
        _restart_in_utf8()
    # Commands make many objects and hardly a cycle, so collecting often would only cost time.
    gc.set_threshold(500_000, 50, 100)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's import would start a pool
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    atexit.register(gc.freeze)  # the system frees memory faster than a last collection would
    try:
        teaparty(prog_name="teaparty")
    except OSError as error:  # in printing the help
        _report(error)
        sys.exit(1)

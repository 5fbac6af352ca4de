"""`teaparty mcp`."""

import click

from teaparty_site import __version__
from teaparty_site.base.errors import UsageError
from teaparty_site.cli.options import acting_as, seat_option, workspace_option


@click.command()
@workspace_option
@seat_option
@click.option(
    "--allow-write", is_flag=True, help="Add the tools that write facts, notes and session logs."
)
def mcp(workspace: str | None, seat: str | None, allow_write: bool) -> None:
    """Serve one seat's memory to an agent, over MCP on standard input and output."""
    actor = acting_as(workspace, seat)
    try:
        from teaparty_site.memory.mcp_server import server_for
    except ImportError as error:
        if (error.name or "").partition(".")[0] != "mcp":
            raise
        raise UsageError(
            "the MCP server needs version 2 of the `mcp` package\n"
            "  help: where teaparty is installed, run pip install 'mcp>=2.4,<3'"
        ) from None
    server_for(actor, allow_write=allow_write, version=__version__).run()

"""`teaparty lanes`."""

from __future__ import annotations

import datetime
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from teaparty_site.base.errors import UsageError
from teaparty_site.protocols.command_options import answer, common_options
from teaparty_site.starter import LANGUAGES

if TYPE_CHECKING:
    from teaparty_site.protocols.lanes.edits import LanesEditor

_MOST_NAME = 200


def _writing(command: Callable[..., None]) -> Callable[..., None]:
    yes = click.option("--yes", "-y", is_flag=True, help="Write. Without it, only show the change.")
    return yes(common_options(command))


@click.group()
def lanes() -> None:
    """Keep a project's standing duties, and who holds each. Nothing is written without --yes."""


@lanes.command()
@click.option("--lanes", "names", default="", metavar="A,B", help="Lanes to begin with.")
@click.option(
    "--language",
    type=click.Choice(LANGUAGES, case_sensitive=False),
    help="Of the folders' names. Default: the workspace's.",
)
@_writing
def init(names: str, language: str | None, as_json: bool, **where: Any) -> None:
    """Make the registry and the shared file. What exists is kept."""
    from teaparty_site.protocols.lanes.edits import LanesEditor
    from teaparty_site.protocols.lanes.layout import LANES, registry_to_start
    from teaparty_site.protocols.lanes.registry import items_of

    actor = LANES.actor(where["workspace"], where["seat"])
    editor = LanesEditor(actor, registry_to_start(actor, where["project"], language), where["yes"])
    editor.init(items_of(names))
    _report(editor, as_json)


@lanes.command()
@click.argument("lane")
@click.option("--purpose", default="", help="The duty, in a line.")
@click.option("--write", "scope", multiple=True, metavar="GLOBS", help="What the lane may write.")
@_writing
def add(lane: str, purpose: str, scope: tuple[str, ...], as_json: bool, **where: Any) -> None:
    """Add a lane, with its worklog and its own folder."""
    editor = _editor(**where)
    editor.add(lane, purpose, scope)
    _report(editor, as_json, lane=lane)


@lanes.command()
@click.argument("lane")
@click.option("--session", metavar="HOST:ID", help="Default: the session that this runs in.")
@click.option("--session-name", metavar="NAME", help="Also give the session this title.")
@click.option("--force", is_flag=True, help="Take over a lane that another session holds.")
@click.option(
    "--timeout",
    type=click.IntRange(1, 600),
    default=10,
    show_default=True,
    metavar="SECONDS",
    help="How long the host may take to rename.",
)
@_writing
def bind(
    lane: str,
    session: str | None,
    session_name: str | None,
    force: bool,
    timeout: int,
    as_json: bool,
    **where: Any,
) -> None:
    """Give a lane to a session. A rename that fails is a warning, and the binding stands."""
    from teaparty_site.notes.escaping import one_line
    from teaparty_site.protocols.lanes.hosts import identify, sync_name

    session, warnings = identify(session)
    name = one_line(session_name or "")
    if session_name is not None and not 0 < len(name) <= _MOST_NAME:
        raise UsageError(
            f"a session's name has 1 to {_MOST_NAME} characters\n"
            '  help: name product and duty, such as "Amber Search Agent"'
        )
    editor = _editor(**where)
    editor.hold(lane, session, force)
    sync = sync_name(editor.actor, session, name, editor.yes, timeout)
    editor.warnings += warnings
    if sync.status == "warning":
        editor.warnings.append(f"the lane is bound, but the session keeps its name: {sync.warning}")
    remark = {
        "ok": f'named the session "{name}"',
        "dry_run": f'would {"" if sync.supported else "try to "}name the session "{name}"',
        "skipped": f"not renamed now: {sync.warning}",
    }.get(sync.status, "")
    _report(editor, as_json, remark, lane=lane, session=session, session_name_sync=sync._asdict())


@lanes.command()
@click.argument("lane")
@_writing
def release(lane: str, as_json: bool, **where: Any) -> None:
    """Leave a lane unbound. Its worklog stays for the next holder."""
    editor = _editor(**where)
    editor.hold(lane, "", force=False)
    _report(editor, as_json, lane=lane)


@lanes.command()
@click.argument("lane")
@click.option("--title", required=True, help="What the output is.")
@click.option("--path", required=True, help="Where it is, from the project's folder.")
@click.option("--audience", default="all", metavar="A,B", help="The lanes it is for. Default: all.")
@click.option("--status", "state", default="draft", show_default=True, help="How far along it is.")
@_writing
def share(
    lane: str, title: str, path: str, audience: str, state: str, as_json: bool, **where: Any
) -> None:
    """List one of a lane's outputs for the others. It changes no one's access."""
    editor = _editor(**where)
    editor.share(lane, title, path, audience, state, datetime.date.today())
    _report(editor, as_json, lane=lane)


@lanes.command()
@common_options
def status(project: str | None, workspace: str | None, seat: str | None, as_json: bool) -> None:
    """Show the lanes, their holders and work, shared outputs and open requests."""
    from teaparty_site.protocols.lanes.layout import LANES
    from teaparty_site.protocols.lanes.status import status_of

    actor = LANES.actor(workspace, seat)
    found = status_of(actor, LANES.find(actor, project))
    lines = [found["registry"]]
    for lane in found["lanes"]:
        lines += ["", f"{lane['lane']}  {lane['current_session']}"]
        details = [("purpose", lane["purpose"]), ("writes", ", ".join(lane["write_scope"]))]
        details += [("now", " ".join(text.split())) for text in lane["current"]]
        lines += [f"  {label:8} {text}" for label, text in details if text]
    for key, form in {
        "shared_outputs": "  {from} -> {audience}: {title} ({path}) [{status}]",
        "open_requests": "  {from} -> {to}: {request} [{status}]",
        "agreements": "  {owner}: {agreement} [{status}]",
    }.items():
        if found[key]:
            lines += ["", key.replace("_", " ").capitalize(), *map(form.format_map, found[key])]
    answer(as_json, found, lines, found["warnings"])


def _editor(project: str | None, workspace: str | None, seat: str | None, yes: bool) -> LanesEditor:
    from teaparty_site.protocols.lanes.edits import LanesEditor
    from teaparty_site.protocols.lanes.layout import LANES

    actor = LANES.actor(workspace, seat)
    return LanesEditor(actor, LANES.find(actor, project), yes)


def _report(editor: LanesEditor, as_json: bool, remark: str = "", **more: object) -> None:
    changes, warnings = editor.changes, editor.warnings
    lines = [] if changes else ["the files need no change"]
    for path, changed in changes.items():
        lines.append(f"{'wrote' if editor.yes else 'would write'} {path}")
        lines += [f"  {line}" for line in changed if not changed[0].startswith("+# ")]
    lines += [remark] if remark else []
    lines += [] if editor.yes else ["a dry run: add --yes to carry it out"]
    data = {"registry": editor.registry, "dry_run": not editor.yes, **more}
    answer(as_json, data | {"changes": changes, "warnings": warnings}, lines, warnings)

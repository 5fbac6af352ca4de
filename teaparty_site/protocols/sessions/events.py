"""The three events, from either provider's hook JSON."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from teaparty_site.base import utf8
from teaparty_site.base.disk import typed_path
from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.names import SITE_YML, nfc
from teaparty_site.protocols.sessions.checkpoint import Checkpoint
from teaparty_site.registry import protocols
from teaparty_site.workspace.locate import config_file, find_root, load_config, workspace_around

MOST_OUTPUT = 10_000  # bytes for Codex, which is stricter than as many characters for Claude Code
_MOST_MESSAGE, _MOST_FILES, _MOST_PATH = 2000, 50, 300
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)


def handle(
    name: str, payload: Mapping[str, Any], provider: str, workspace: str | None, seat: str | None
) -> str:
    """Handle one event and return what to print. Both providers take silence as "carry on"."""
    here = Path(os.path.realpath(_text(payload.get("cwd")) or "."))
    root = _root_above(here) if workspace is None else _root_named(workspace, here)
    if name == "session_start":
        titled = provider == "claude-code" and payload.get("source") not in ("clear", "compact")
        return _briefing(root, seat, here, _text(payload.get("session_id")) if titled else "")
    _checkpoint(root, seat, here, provider, payload, stopped=name == "session_stop")
    return ""


def _root_named(workspace: str, here: Path) -> Path:
    """A hook's relative `-w` starts at the folder that has the hook, but it runs in any below."""
    way = typed_path(workspace)
    tops = (folder for start in (Path.cwd(), here) for folder in (start, *start.parents))
    meant = (top / way for top in tops if _is_hooked(top) and config_file(top / way))
    return find_root(next(meant, way))


def _root_above(here: Path) -> Path:
    # With no site.yml, take the outermost folder that has our hooks: the inner ones are projects.
    hooked = (folder for folder in (*reversed(here.parents), here) if _is_hooked(folder))
    if root := workspace_around(here) or workspace_around(Path.cwd()) or next(hooked, None):
        return root
    raise TeaPartyError(
        f"no folder above {here} has a {SITE_YML}\n  help: name the workspace with -w"
    )


def _is_hooked(folder: Path) -> bool:
    if folder == Path.home():  # those are the user's settings for every folder
        return False
    for settings in (name for one in protocols() for name in one.hook_files()):
        with suppress(OSError):
            if b"teaparty event" in (folder / settings).read_bytes():
                return True
    return False


def _briefing(root: Path, seat: str | None, here: Path, claude_session: str) -> str:
    from teaparty_site.memory import locating
    from teaparty_site.memory.acting_seat import ActingSeat
    from teaparty_site.protocols.sessions.briefing import briefing

    actor = ActingSeat(root, seat)
    found, budget = briefing(actor.links(), None, locating.here(actor, here)), MOST_OUTPUT
    titles = (one.session_title(actor, claude_session) for one in protocols())
    title = claude_session and next(filter(None, titles), "")
    while True:
        # Codex refuses any further key.
        output = {"hookEventName": "SessionStart", "additionalContext": found.text(budget)}
        output |= {"sessionTitle": title} if title else {}
        answer = json.dumps({"hookSpecificOutput": output}, ensure_ascii=False)
        size = utf8.size(answer)
        if size < MOST_OUTPUT:
            return answer
        budget = budget * (MOST_OUTPUT - 100) // size


def _checkpoint(
    root: Path,
    asked: str | None,
    here: Path,
    provider: str,
    payload: Mapping[str, Any],
    stopped: bool,
) -> None:
    from teaparty_site.access.policy import Policy
    from teaparty_site.access.seats import acting_seat
    from teaparty_site.base.secrets import scrub
    from teaparty_site.protocols.sessions.checkpoint_files import Checkpoints

    config = load_config(root)
    seat = acting_seat(root, config, asked)
    checkpoints, session = Checkpoints(root, seat), _text(payload.get("session_id")) or provider
    path = f"{checkpoints.path}/{checkpoints.place(session).name}"
    verdict = Policy(config, ()).of_path(path)
    if seat not in verdict.may("write") & verdict.owners:
        raise TeaPartyError(
            f"the seat {seat} may not write {checkpoints.path}\n"
            "  help: act as a seat that owns its folder"
        )
    tops = {**_outside(root, config.projects), "": root.resolve()}

    def named(place: Path) -> str:
        real = Path(os.path.realpath(place))
        for prefix, top in tops.items():
            if real.is_relative_to(top):
                return nfc(Path(prefix, real.relative_to(top)).as_posix())
        return f"(outside the workspace) {real.name}"

    typed = [] if stopped else _written(payload.get("tool_input"))
    files = [scrub(named(here / one))[:_MOST_PATH] for one in typed]
    # Remove secrets before shortening: a token that is cut in half would not be recognised.
    message = scrub(_text(payload.get("last_assistant_message")))
    if len(message) > _MOST_MESSAGE:
        message = f"{message[: _MOST_MESSAGE // 2]} […] {message[-_MOST_MESSAGE // 2 :]}"

    def change(before: Checkpoint) -> Checkpoint:
        reports_the_end = stopped and before.state == "ending"
        if before.state != "open" and not reports_the_end:
            before = before._replace(message="", files=())
        latest_first = dict.fromkeys(reversed([*before.files, *files]))
        return before._replace(
            provider=provider or before.provider,
            state="ended" if reports_the_end else "open",
            folder=scrub(named(here)),
            message=message or before.message,
            files=tuple(latest_first)[:_MOST_FILES][::-1],
        )

    if message or files:
        checkpoints.update(session, change)


def _outside(root: Path, declared: tuple[tuple[str, int], ...]) -> dict[str, Path]:
    """The projects that lie outside the workspace, found without listing any file."""
    if not declared:
        return {}
    from teaparty_site.workspace.files import outside_id

    places = (root / typed_path(typed.replace("\\", "/")) for typed, _ in declared)
    return {f"projects/{outside_id(folder)}": folder for folder in map(Path.resolve, places)}


def _written(given: object) -> Iterator[str]:
    """A tool's `file_path`, else the files that a patch names, under whatever key it comes."""
    if isinstance(given, dict):
        if path := _text(given.get("file_path")) or _text(given.get("notebook_path")):
            yield path
            return
        given = list(given.values())
    for part in given if isinstance(given, list) else [given]:
        for text in part if isinstance(part, list) else [part]:
            yield from (path.strip() for path in _PATCHED.findall(_text(text)))


def _text(value: object) -> str:
    if not isinstance(value, str):
        return ""
    return value.encode(errors="replace").decode().replace("\0", "").strip()

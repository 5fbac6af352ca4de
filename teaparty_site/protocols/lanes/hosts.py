"""The programs that sessions run in, and how each one is told a session's title."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from teaparty_site.base.disk import cache_folder, write_atomically
from teaparty_site.base.errors import TeaPartyError, UsageError
from teaparty_site.base.findings import quoted
from teaparty_site.base.names import digest
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.lanes.registry import lane_table, lanes_in, registries, session_of

NO_ID = "manual"
_SESSION = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}:[\w.:@/+=-]{1,200}")
_CLAUDE = ("claude-code", "claude")


class Host(Protocol):
    supported: bool  # whether a running session can be renamed from outside

    def rename(self, actor: ActingSeat, session: str, name: str, seconds: float) -> str:
        """Rename a session, and return any remark for the user. Raises `TeaPartyError`."""


class Codex:
    supported = True

    def rename(self, actor: ActingSeat, session: str, name: str, seconds: float) -> str:
        from teaparty_site.protocols.lanes.codex import name_thread

        if session.partition("-")[0] == NO_ID:
            raise TeaPartyError("there is no thread id; give `--session codex:THREAD_ID`")
        name_thread(session, name, seconds)
        return ""


class ClaudeCode:
    supported = False

    def rename(self, actor: ActingSeat, session: str, name: str, seconds: float) -> str:
        write_atomically(_title_file(actor, session), name.encode(), 0o600)
        return "Claude Code takes the name from its hook, when the session next starts or resumes"


class Unknown:
    supported = False

    def rename(self, actor: ActingSeat, session: str, name: str, seconds: float) -> str:
        return "this host offers no way to name a session"


HOSTS: dict[str, Host] = {"codex": Codex(), **dict.fromkeys(_CLAUDE, ClaudeCode())}


class NameSync(NamedTuple):
    requested: bool
    supported: bool
    status: str  # "ok", "warning", "skipped", "dry_run" or "not_requested"
    name: str | None = None
    warning: str | None = None


def identify(typed: str | None) -> tuple[str, list[str]]:
    """The session as `host:id`, and any warning. The flag wins over the environment."""
    thread, session = os.environ.get("CODEX_THREAD_ID", "").strip(), session_of(typed or "")
    if typed is None and thread:
        session = f"codex:{thread}"
    elif typed is None and (claude := os.environ.get("CLAUDE_CODE_SESSION_ID", "").strip()):
        session = f"claude-code:{claude}"
    elif session in ("codex", "codex:"):
        session = f"codex:{thread or NO_ID}"
    elif session and thread and ":" not in session:
        session = f"codex:{session}"
    if not _SESSION.fullmatch(session):
        problem = f"{quoted(typed)} is no session" if typed else "which session is to hold it?"
        raise UsageError(f"{problem}\n  help: give --session HOST:ID, such as codex:THREAD_ID")
    if thread and session != f"codex:{thread}":
        return session, [f"CODEX_THREAD_ID is {quoted(thread)}, but --session wins"]
    return session, []


def sync_name(
    actor: ActingSeat, session: str, name: str | None, yes: bool, seconds: float
) -> NameSync:
    """Try to rename the session. A failure is only reported, since the binding is saved by now."""
    prefix, _, own = session.partition(":")
    host = HOSTS.get(prefix, Unknown())
    if not name:
        return NameSync(False, host.supported, "not_requested")
    if not yes:
        return NameSync(True, host.supported, "dry_run", name)
    try:
        remark = host.rename(actor, own, name, seconds)
    except (TeaPartyError, OSError) as error:
        return NameSync(True, host.supported, "warning", name, str(error))
    return NameSync(True, host.supported, "skipped" if remark else "ok", name, remark or None)


def claude_title(actor: ActingSeat, session: str) -> str:
    """The name that this seat gave a Claude Code session, for as long as that holds a lane."""
    with suppress(OSError):
        name = _title_file(actor, session).read_text("utf-8", "replace")
        view, spellings = actor.view(), {f"{host}:{session}" for host in _CLAUDE}
        for path in registries(view):
            lanes = lanes_in(lane_table(view.notes[path].source.text))
            if any(lane.session in spellings for lane in lanes):
                return name
    return ""


def _title_file(actor: ActingSeat, session: str) -> Path:
    return cache_folder(actor.root) / "session-titles" / digest(f"{actor.seat}\n{session}")

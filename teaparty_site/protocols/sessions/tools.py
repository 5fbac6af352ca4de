"""The handshakes as MCP tools. Their docstrings and descriptions are written for the agent."""

from collections.abc import Callable, Sequence
from datetime import datetime

from teaparty_site.base.errors import UsageError
from teaparty_site.graph.labelled import LogEntry
from teaparty_site.memory.acting_seat import ActingSeat
from teaparty_site.protocols.sessions.briefing import TOOLS
from teaparty_site.protocols.sessions.handshakes import enter, leave

_BRIEFING_BYTES = 20_000


def tools(actor: ActingSeat) -> list[Callable[..., str]]:
    session = _Session(actor)
    return [session.session_start, session.session_end]


class _Session:
    def __init__(self, actor: ActingSeat) -> None:
        self.actor = actor
        self.entered: str | None = None  # another server of this seat may be in another project

    def session_start(self, project: str = "") -> str:
        """Call this first. Gives the briefing: where work stopped, and what awaits review.

        `project` is an id, folder or title; without one, it is that of the last session.
        """
        briefing = enter(self.actor, project or None)
        self.entered = project or None
        return briefing.text(_BRIEFING_BYTES, TOOLS)

    def session_end(
        self,
        done: Sequence[str] | str = (),
        decided: Sequence[str] | str = (),
        next: Sequence[str] | str = (),
        project: str = "",
        drop: Sequence[str] | str = (),
    ) -> str:
        """Call this before you leave. Logs what was done, what was decided and what is next.

        Give a sentence for each item. `next` becomes the project's focus and `decided` joins its
        decisions, where the project's readers see them. `project` defaults to the one entered.
        A `next` item stays open until its words are given in `done` or in `drop`.
        """
        parts = [
            [part] if isinstance(part, str) else [*part] for part in (done, decided, next, drop)
        ]
        if not any(item.strip() for part in parts for item in part):
            raise UsageError("there is nothing to log\n  help: give `done`, `decided` or `next`")
        now = datetime.now().astimezone()
        return "\n".join(
            leave(self.actor, project or self.entered, LogEntry("", *parts), now).lines()
        )

"""`--public-log`: output that anyone may read, made of fixed words and of what `public` reads."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import Finding

HIDDEN = "(hidden)"
FOR_DETAILS = "for the details, run the command on your own machine, without --public-log"
_KEY = "teaparty.public_log"


def is_public_log() -> bool:
    context = click.get_current_context(silent=True)
    return bool(context and context.meta.get(_KEY))


def public_log_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add the option, and under it keep every error's words out of the log."""

    @click.option(
        "--public-log",
        is_flag=True,
        envvar="TEAPARTY_PUBLIC_LOG",
        help="Print no path or name that the public may not read.",
    )
    @wraps(command)
    def guarded(public_log: bool, **options: Any) -> None:
        click.get_current_context().meta[_KEY] = public_log
        try:
            command(**options)
        except Exception as error:
            if not public_log or isinstance(error, click.exceptions.Exit | BrokenPipeError):
                raise
            kind = type(error).__name__
            plain = TeaPartyError(f"the command stopped ({kind})\n  help: {FOR_DETAILS}")
            plain.exit_status = getattr(error, "exit_status", 1)
            raise plain from None

    return guarded


def loggable(root: Path, findings: Sequence[Finding]) -> list[Finding]:
    """In a public log, each finding's code and level, and its place if that is a public note."""
    if not findings or not is_public_log():
        return list(findings)
    from teaparty_site.access.workspace_views import WorkspaceViews
    from teaparty_site.base.names import PUBLIC
    from teaparty_site.registry import finding_codes
    from teaparty_site.workspace.load import load_workspace

    verdicts, codes = WorkspaceViews(load_workspace(root)).decisions.notes, finding_codes()
    public: set[str] = {path for path, verdict in verdicts.items() if PUBLIC in verdict.readers}
    plain = []
    for finding in findings:
        path, line = (finding.path, finding.line) if finding.path in public else (HIDDEN, 1)
        meaning = codes[finding.code].meaning
        plain.append(Finding(path, line, finding.code, meaning, FOR_DETAILS, finding.level))
    return sorted(plain)  # their first order tells how the hidden paths sort

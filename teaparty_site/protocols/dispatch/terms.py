"""What a request asks of a worker, and the prompt that tells it so."""

import re
from typing import NamedTuple

from teaparty_site.base.findings import quoted
from teaparty_site.base.names import suggest
from teaparty_site.base.patterns import matcher
from teaparty_site.protocols.dispatch.modes import MODES

LONGEST_RUN = 24 * 60 * 60  # seconds
LONGEST_GOAL = 30_000  # characters
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
# A provider's permission rules are made from these, so none may end its rule and start another.
_RULE_BREAKERS = re.compile(r"[(),\x00-\x1f]")


class Terms(NamedTuple):
    provider: str
    goal: str
    mode: str
    scope: tuple[str, ...] = ()  # gitignore patterns, from the project's folder; none: all of it
    forbidden: tuple[str, ...] = ()
    allowed_tools: tuple[str, ...] = ()  # none: all that the mode allows
    commands: tuple[str, ...] = ()
    env: tuple[str, ...] = ()  # names, never values
    timeout: str = "900"
    output_format: str = "markdown"

    def problems(self) -> list[tuple[str, str]]:
        """Each faulty key, with its problem and remedy."""
        found = []
        if not 0 < len(self.goal.strip()) <= LONGEST_GOAL:
            found.append(("goal", f"say what to achieve, in 1 to {LONGEST_GOAL:,} characters"))
        if self.mode not in MODES:
            found.append(("mode", f"{quoted(self.mode)} is unknown; {suggest(self.mode, MODES)}"))
        if self.output_format != "markdown":
            found.append(("output_format", "a report is Markdown; write `markdown`"))
        if not (re.fullmatch(r"[0-9]+(\.[0-9]+)?", self.timeout) and self.seconds):
            found.append(("timeout", "give a number of seconds above 0"))
        elif self.seconds > LONGEST_RUN:
            found.append(("timeout", f"give at most {LONGEST_RUN} seconds"))
        if not all(map(_VARIABLE.fullmatch, self.env)):
            found.append(("env", "give each variable's name alone, never its value"))
        for command in self.commands:
            if _RULE_BREAKERS.search(command) or not command.strip(" *:") or command[0] == "*":
                remedy = "name a program, with no brackets or commas; a script may hold those"
                found.append(("commands", f"{quoted(command)} cannot be approved; {remedy}"))
        for pattern in self.scope:
            if not _is_scope(pattern):
                remedy = "write a path in the project, such as `src/` or `docs/*.md`"
                found.append(("scope", f"{quoted(pattern)} is no scope; {remedy}"))
        return found

    @property
    def seconds(self) -> float:
        return float(self.timeout)

    @property
    def anchored_scope(self) -> list[str]:
        """Each pattern as it reads from the project's folder: `src` is not `lib/src`."""
        tidy = (pattern.strip().removeprefix("./").rstrip("/") for pattern in self.scope)
        return [f"/{'**' if pattern in ('', '.') else pattern}" for pattern in tidy] or ["/**"]


def _is_scope(pattern: str) -> bool:
    if _RULE_BREAKERS.search(pattern) or re.match(r"\s*(?:[/~!]|\w:|$)", pattern):
        return False
    try:
        matcher([pattern])
    except ValueError:
        return False
    return "\\" not in pattern and ".." not in pattern.split("/")


def prompt_for(terms: Terms, project: str, notes: str) -> str:
    mode = MODES[terms.mode]
    rules = ["Work in this folder alone. Read .teaparty/protocol.md first."]
    if scope := ", ".join(terms.scope):
        rules.append(f"Keep to these files: {scope}")
    rules.append("You may edit files. Do not commit." if mode.edit else "Change no file.")
    if mode.commands == "none":
        rules.append("Run no command, except to read.")
    elif terms.commands:
        rules += [f"You may run: {command}" for command in terms.commands]
    elif mode.commands == "verification":
        rules.append("Run commands only to verify your work locally, if you can run any.")
    if not mode.deploy:
        rules.append("Do not deploy or publish.")
    rules += [f"Forbidden: {text}" for text in terms.forbidden]
    parts = [
        f"You are a worker on the project {project}, in {terms.mode} mode.",
        f"# Goal\n\n{terms.goal.strip()}",
        f"# Notes\n\n{notes.strip()}" if notes.strip() else "",
        "# Rules\n\n" + "\n".join(f"- {rule}" for rule in rules),
        "# Report\n\nEnd with a Markdown report that holds no token or key. "
        "Write something under each of these headings:\n\n"
        + "\n".join(f"## {section}" for section in mode.sections),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"

"""Codex as a worker: `codex exec`."""

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.protocols.dispatch.provider import Answer, json_objects
from teaparty_site.protocols.dispatch.terms import Terms

HOME_VARIABLE = "CODEX_HOME"


def command(terms: Terms) -> list[str]:
    mode = MODES[terms.mode]
    if mode.deploy:
        raise TeaPartyError(
            "codex cannot hold deploy mode: it has no sandbox that reaches the network "
            "and still keeps to approved commands\n  help: send the request to claude-code"
        )
    if terms.allowed_tools:
        raise TeaPartyError(
            "codex cannot be kept to a list of tools\n"
            "  help: empty `allowed_tools`, or send the request to claude-code"
        )
    return [
        *("codex", "exec", "--sandbox", "workspace-write" if mode.edit else "read-only"),
        # The user's settings could add MCP servers, or let commands out of the sandbox.
        *("--ignore-user-config", "--ignore-rules"),
        *("--ephemeral", "--skip-git-repo-check", "--json", "-"),
    ]


def answer(output: str) -> Answer:
    report, error, spoke = "", "codex did not finish its turn", False
    for event in json_objects(output):
        spoke = True
        match event:
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                report = text
            case {"type": "turn.completed"}:
                error = ""  # an earlier `error` was one that it recovered from
            case {"type": "turn.failed", "error": {"message": said}}:
                error = f"codex reported: {said}"
            case {"type": "error", "message": said}:
                error = f"codex reported: {said}"
    return Answer(report if spoke else output, error)

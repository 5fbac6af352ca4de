"""Claude Code as a worker: `claude -p`."""

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.protocols.dispatch.provider import Answer, json_objects
from teaparty_site.protocols.dispatch.terms import Terms

HOME_VARIABLE = "CLAUDE_CONFIG_DIR"


def command(terms: Terms) -> list[str]:
    tools = _tools(terms)
    approved = [f"Bash({line})" for line in terms.commands if "Bash" in tools]
    if {"Edit", "Write"} & set(tools):  # an Edit rule governs both
        for pattern in terms.anchored_scope:
            approved.append(f"Edit(.{pattern})")
            approved += [] if pattern.endswith("**") else [f"Edit(.{pattern}/**)"]
    return [
        *("claude", "-p", "--output-format", "json", "--no-session-persistence"),
        # `--allowedTools` restricts nothing; `--tools` does, except for MCP tools.
        *("--tools", ",".join(tools), "--disallowedTools", "mcp__*", "--strict-mcp-config"),
        *("--permission-mode", "dontAsk"),
        # Hooks run commands in any mode, and the allow rules of settings would widen ours.
        # An empty list of sources is what the Agent SDK passes to load no settings file.
        *("--safe-mode", "--setting-sources", ""),
        *(("--allowedTools", *approved) if approved else ()),
    ]


def _tools(terms: Terms) -> list[str]:
    mode = MODES[terms.mode]
    tools = ["Read", "Grep", "Glob"]
    tools += ["Edit", "Write"] if mode.edit else []
    tools += ["Bash"] if mode.commands != "none" and terms.commands else []
    asked = {name.lower(): name for name in terms.allowed_tools}
    if beyond := sorted(asked.keys() - {tool.lower() for tool in tools}):
        raise TeaPartyError(
            f"{terms.mode} mode does not allow the tool {quoted(asked[beyond[0]])}\n"
            f"  help: keep `allowed_tools` within {', '.join(tools)}; Bash needs `commands`"
        )
    return [tool for tool in tools if not asked or tool.lower() in asked]


def answer(output: str) -> Answer:
    results = [found for found in json_objects(output) if found.get("type") == "result"]
    if not results:
        return Answer(output, "claude printed no result")
    result = results[-1]
    report, kind = str(result.get("result") or ""), result.get("subtype", "success")
    if result.get("is_error") or kind != "success":
        errors = result.get("errors")
        said = "; ".join(map(str, errors)) if isinstance(errors, list) else report
        return Answer(
            report, f"claude reported {'an error' if kind == 'success' else kind}: {said}"
        )
    return Answer(report)

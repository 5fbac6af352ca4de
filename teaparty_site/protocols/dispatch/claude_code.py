"""Claude Code as a worker: `claude -p`."""

import json
import re
from pathlib import Path
from typing import Any

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.protocols.dispatch.provider import Answer, json_objects
from teaparty_site.protocols.dispatch.terms import Terms
from teaparty_site.protocols.dispatch.user_settings import Carried, read_settings, table

HOME_VARIABLE = "CLAUDE_CONFIG_DIR"
_CARRIED_KEYS = (
    *("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"),
    *("forceLoginMethod", "forceLoginOrgUUID", "model", "modelOverrides"),
)
_CARRIED_VARIABLES = re.compile(
    r"(ANTHROPIC|AWS|VERTEX_REGION)_\w+|CLOUD_ML_REGION|GCLOUD_PROJECT"
    r"|GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_PROJECT)|(?i:(HTTPS?|NO)_PROXY)|NODE_EXTRA_CA_CERTS"
    r"|CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE)|SKIP_\w+_AUTH|OAUTH_TOKEN"
    r"|CLIENT_(CERT|KEY)\w*|API_KEY_HELPER_TTL_MS)"
)


def command(terms: Terms) -> list[str]:
    tools = _tools(terms)
    approved = [f"Bash({line})" for line in terms.commands if "Bash" in tools]
    if {"Edit", "Write"} & set(tools):  # an Edit rule governs both
        for pattern in terms.anchored_scope:
            # `/x` starts at the worker's folder, while `./x` would match at any depth.
            approved.append(f"Edit({pattern})")
            approved += [] if pattern.endswith("**") else [f"Edit({pattern}/**)"]
    return [
        *("claude", "-p", "--output-format", "json", "--no-session-persistence"),
        # `--allowedTools` restricts nothing; `--tools` does, except for MCP tools.
        *("--tools", ",".join(tools), "--disallowedTools", "mcp__*", "--strict-mcp-config"),
        *("--permission-mode", "dontAsk"),
        # Hooks run commands in any mode, and the allow rules of settings would widen ours.
        # An empty list of sources is what the Agent SDK passes to load no settings file.
        # `--safe-mode` needs Claude Code 2.1.169 or later.
        *("--safe-mode", "--setting-sources", ""),
        *(("--allowedTools", *approved) if approved else ()),
    ]


def carried() -> Carried:
    user = read_settings(HOME_VARIABLE, ".claude", "settings.json", json.loads)
    settings = {key: user[key] for key in _CARRIED_KEYS if key in user}
    if sandbox := table(user, "sandbox"):
        # By default a sandbox approves every command, and not only those of the request.
        settings["sandbox"] = sandbox | {"autoAllowBashIfSandboxed": False}
    env = table(user, "env")
    return Carried(settings, {n: str(env[n]) for n in env if _CARRIED_VARIABLES.fullmatch(n)})


def options(settings: dict[str, Any], scratch: Path) -> list[str]:
    if not settings:
        return []
    file = scratch / "settings.json"  # other users of the machine can read a command line
    file.write_text(json.dumps(settings), "utf-8")
    return ["--settings", str(file)]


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
        return Answer(output, "claude printed no result (dispatch needs 2.1.169 or later)")
    result = results[-1]
    report, kind = str(result.get("result") or ""), result.get("subtype", "success")
    if result.get("is_error") or kind != "success":
        errors = result.get("errors")
        said = "; ".join(map(str, errors)) if isinstance(errors, list) else report
        return Answer(
            report, f"claude reported {'an error' if kind == 'success' else kind}: {said}"
        )
    return Answer(report)

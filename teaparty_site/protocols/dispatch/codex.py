"""Codex as a worker: `codex exec`."""

import os
import tomllib
from pathlib import Path
from typing import Any

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.protocols.dispatch.modes import MODES
from teaparty_site.protocols.dispatch.provider import Answer, json_objects
from teaparty_site.protocols.dispatch.terms import Terms
from teaparty_site.protocols.dispatch.user_settings import Carried, read_settings, table

HOME_VARIABLE = "CODEX_HOME"
_CARRIED_KEYS = (
    *("cli_auth_credentials_store", "forced_login_method", "forced_chatgpt_workspace_id"),
    *("model", "model_provider", "oss_provider", "openai_base_url", "chatgpt_base_url"),
)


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


def carried() -> Carried:
    user = read_settings(HOME_VARIABLE, ".codex", "config.toml", tomllib.loads)
    user |= table(table(user, "profiles"), str(user.get("profile")))
    settings = {key: user[key] for key in _CARRIED_KEYS if key in user}
    # The other sandbox settings stay behind, since they would widen the request's mode.
    if "sandbox" in table(user, "windows"):
        settings["windows.sandbox"] = user["windows"]["sandbox"]
    name, env = str(user.get("model_provider")), {}
    if provider := table(table(user, "model_providers"), name):
        env = _move_secrets_to_variables(provider)
        settings["model_providers"] = {name: provider}
    return Carried(settings, env)


def _move_secrets_to_variables(provider: dict[str, Any]) -> dict[str, str]:
    """The variables that a model provider needs. Other users can read a command line."""
    headers = table(provider, "env_http_headers")
    named = map(str, (provider.get("env_key", ""), *headers.values()))
    env = {name: os.environ[name] for name in named if name in os.environ}
    if (token := provider.pop("experimental_bearer_token", "")) and "env_key" not in provider:
        provider["env_key"], env["TEAPARTY_WORKER_TOKEN"] = "TEAPARTY_WORKER_TOKEN", str(token)
    for number, (header, value) in enumerate(table(provider, "http_headers").items()):
        if headers.get(header) not in env:
            headers[header] = f"TEAPARTY_WORKER_TOKEN_{number}"
            env[headers[header]] = str(value)
    provider.pop("http_headers", None)
    if headers:
        provider["env_http_headers"] = headers
    return env


def options(settings: dict[str, Any], scratch: Path) -> list[str]:
    return [word for key, value in settings.items() for word in ("-c", f"{key}={_toml(value)}")]


def _toml(value: object) -> str:
    """A value as TOML on one line."""
    import tomlkit

    line = tomlkit.array()
    line.append(value)  # within an array, a table is written inline
    return line.as_string()[1:-1]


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

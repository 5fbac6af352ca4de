"""Add our hooks and our server to settings that people also write, and keep all the rest."""

import json
import re
from collections.abc import MutableMapping
from typing import Any

from teaparty_site.base.errors import TeaPartyError

_EVENTS = {"SessionStart": "session_start", "Stop": "session_stop", "PostToolUse": "file_written"}
_WRITE = "--allow-write"
_AS_GENERATED = re.compile(
    r"teaparty event \w+ --provider [\w-]+"
    r"""( -w ("\$\{CLAUDE_PROJECT_DIR\}/\.\.[^"]*"|"""
    r"""("\$\{?\w+\}?"/)?(\.\.[\w./-]*|'\.\.[^']*')))?"""
)
# Codex starts a server with almost no environment, and `env_vars` takes no wildcard.
_FORWARDED = (
    *("TEAPARTY_SEAT", "TEAPARTY_PRINCIPAL", "TEAPARTY_DEVICE"),
    *("TEAPARTY_CACHE", "TEAPARTY_JOBS", "XDG_CACHE_HOME"),
)


class UnreadableError(TeaPartyError):
    def __init__(self, problem: str, line: int = 1) -> None:
        super().__init__(problem)
        self.line = line


def with_hooks(text: str | None, provider: str, editing_tools: str, workspace: str) -> str:
    """A hook that someone has adapted (`uv run teaparty event …`) counts as ours, and stays."""
    settings = _read_json(text)
    hooks = _table(settings, "hooks")
    for hook, event in _EVENTS.items():
        groups = hooks.setdefault(hook, [])
        if not isinstance(groups, list) or not all(
            isinstance(group, dict) and isinstance(group.get("hooks", []), list) for group in groups
        ):
            raise UnreadableError(f"`hooks.{hook}` is not a list of groups of hooks")
        command = f"teaparty event {event} --provider {provider}"
        command += f" -w {workspace}" if workspace else ""
        ours = [
            handler
            for group in groups
            for handler in group.get("hooks", [])
            if isinstance(handler, dict)
            and re.search(rf"teaparty\S*\W+(args\W+)?event\W+{event}\b", json.dumps(handler))
        ]
        for handler in ours:
            if _AS_GENERATED.fullmatch(str(handler.get("command"))):
                handler["command"] = command
        if not ours:
            matcher = {"matcher": editing_tools} if hook == "PostToolUse" else {}
            handler = {"type": "command", "command": command, "timeout": 60}
            groups.append({**matcher, "hooks": [handler]})
    return _write_json(settings, text)


def with_json_server(text: str | None, way: str, allow_write: bool | None = None) -> str:
    settings = _read_json(text)
    _add_server(_table(settings, "mcpServers"), way, allow_write)
    return _write_json(settings, text)


def with_toml_server(text: str | None, way: str, allow_write: bool | None = None) -> str:
    import tomlkit
    from tomlkit.exceptions import TOMLKitError
    from tomlkit.items import InlineTable

    try:
        settings = tomlkit.parse(text or "")
        if "mcp_servers" not in settings:
            settings["mcp_servers"] = tomlkit.table(is_super_table=True)
        servers = _table(settings, "mcp_servers")
        blank = tomlkit.inline_table() if type(servers) is InlineTable else None
        _add_server(servers, way, allow_write, blank)
        _forward_variables(_table(servers, "teaparty"))
        merged = tomlkit.dumps(settings)
        if tomlkit.parse(merged).unwrap() != settings.unwrap():
            raise UnreadableError("`mcp_servers` is not written as `[mcp_servers.NAME]` tables")
    except TOMLKitError as error:
        raise UnreadableError(f"it is not valid TOML: {error}", getattr(error, "line", 1)) from None
    return merged


def _add_server(
    servers: MutableMapping[str, Any], way: str, allow_write: bool | None, blank: Any = None
) -> None:
    args = ["mcp", "-w", way] if way else ["mcp"]
    if "teaparty" not in servers:
        server = {} if blank is None else blank
        server.update(command="teaparty", args=args + [_WRITE] * bool(allow_write))
        servers["teaparty"] = server
        return
    server = _table(servers, "teaparty")
    typed = server.get("args")
    if not isinstance(typed, list) or "mcp" not in typed:
        if allow_write is not None:
            raise UnreadableError(f"the server `teaparty` has no `mcp` in its `args` for {_WRITE}")
        return
    others = [one for one in typed if one != _WRITE]
    match server.get("command"), others:
        case "teaparty", ["mcp"]:
            others = args
        case "teaparty", ["mcp", "-w", str(old)] if old.startswith(".."):
            others = args
    writes = _WRITE in typed if allow_write is None else allow_write
    if others != [one for one in typed if one != _WRITE] or writes != (_WRITE in typed):
        server["args"] = others + [_WRITE] * writes


def _forward_variables(server: MutableMapping[str, Any]) -> None:
    if "command" not in server:  # Codex refuses `env_vars` for a server that it reaches by URL
        return
    listed = server.get("env_vars", [])
    if not isinstance(listed, list):
        raise UnreadableError("`env_vars` of the server `teaparty` is not a list")
    named = [one.get("name") if isinstance(one, dict) else one for one in listed]
    missing = [name for name in _FORWARDED if name not in named]
    if "env_vars" in server:
        listed.extend(missing)
    else:
        server["env_vars"] = missing


def _table(parent: MutableMapping[str, Any], key: str) -> MutableMapping[str, Any]:
    if key not in parent:
        parent[key] = {}
    if not isinstance(table := parent[key], MutableMapping):
        raise UnreadableError(f"`{key}` is not a table of keys and values")
    return table


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise UnreadableError(f"the key {json.dumps(key)} is given twice")
        table[key] = value
    return table


def _read_json(text: str | None) -> dict[str, Any]:
    try:
        settings = json.loads(text, object_pairs_hook=_once_each) if text and text.strip() else {}
    except json.JSONDecodeError as error:
        raise UnreadableError(f"it is not valid JSON: {error.msg}", error.lineno) from None
    except (RecursionError, ValueError):
        raise UnreadableError("it nests too deeply, or holds too long a number") from None
    if not isinstance(settings, dict):
        raise UnreadableError("it is not a JSON object")
    return settings


def _write_json(settings: dict[str, Any], before: str | None) -> str:
    if before and settings == _read_json(before):
        return before
    indent = re.search(r'^([ \t]+)"', before or "", re.MULTILINE)
    return json.dumps(settings, ensure_ascii=False, indent=indent[1] if indent else 2) + "\n"

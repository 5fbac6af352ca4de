"""What a worker takes from the user's settings. The files and the providers are made up."""

import json
import tomllib

import pytest
from stand_in_providers import FILES, Office, refused

CODEX = """
model_provider = "tea"
cli_auth_credentials_store = "keyring"
sandbox_mode = "danger-full-access"
windows.sandbox = "elevated"
sandbox_workspace_write.network_access = true
mcp_servers.other.command = "other"
model_providers.unused.base_url = "http://127.0.0.1:2"
[model_providers.tea]
base_url = "http://127.0.0.1:1"
experimental_bearer_token = "hush-token"
http_headers = {X-Key = "hush-header"}
"""


@pytest.fixture
def office(town, tmp_path, monkeypatch):
    for variable in ("PATH", "HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    for variable, folder in {"CODEX_HOME": ".codex", "CLAUDE_CONFIG_DIR": ".claude"}.items():
        monkeypatch.delenv(variable, raising=False)
        (tmp_path / folder).mkdir()
    return Office(town(FILES), tmp_path)


def test_claude_code_gets_login_provider_and_sandbox_only(office, tmp_path):
    settings = {"apiKeyHelper": "echo hush", "sandbox": {"enabled": True}, "hooks": {"Stop": []}}
    settings["permissions"] = {"allow": ["Bash"]}
    settings["env"] = {"ANTHROPIC_AUTH_TOKEN": "hush", "NODE_OPTIONS": "--inspect"}
    (tmp_path / ".claude/settings.json").write_text(json.dumps(settings), "utf-8-sig")
    given = tmp_path / "given"
    office.worker(act=f"write({str(given)!r}, open(sys.argv[3]).read())")
    shown = office.do("run", office.approved(), "--mode", "plan", "--dry-run").output
    assert "apiKeyHelper" in shown
    office.ran()
    assert json.loads(given.read_text()) == {
        "apiKeyHelper": "echo hush",
        "sandbox": {"enabled": True, "autoAllowBashIfSandboxed": False},
    }
    (call,) = office.calls
    assert call["env"]["ANTHROPIC_AUTH_TOKEN"] == "hush"
    assert "NODE_OPTIONS" not in call["env"]
    assert "hush" not in f"{shown} {call['argv']} {office.result}"


def test_codex_gets_login_provider_and_sandbox_only(office, tmp_path):
    (tmp_path / ".codex/config.toml").write_text(CODEX)
    office.worker()
    office.ran(provider="codex")
    (call,) = office.calls
    given = tomllib.loads("\n".join(word for word in call["argv"] if "=" in word))
    (provider,) = given.pop("model_providers").values()
    assert given == {
        "model_provider": "tea",
        "cli_auth_credentials_store": "keyring",
        "windows": {"sandbox": "elevated"},
    }
    assert provider["base_url"] == "http://127.0.0.1:1"
    assert call["env"][provider["env_key"]] == "hush-token"
    assert call["env"][provider["env_http_headers"]["X-Key"]] == "hush-header"
    assert "hush" not in str(call["argv"])


def test_faulty_settings_do_not_spend_the_request(office, tmp_path):
    office.worker()
    name = office.approved(provider="codex")
    (tmp_path / ".codex/config.toml").write_text("model = \n")
    refused(office.do("run", name, "--mode", "plan"), "line 1")
    (tmp_path / ".codex/config.toml").write_text("")
    assert office.do("run", name, "--mode", "plan").exit_code == 0

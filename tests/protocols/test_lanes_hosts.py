import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

REGISTRY = "_system/collaboration/agent-lanes.md"
NAME = '茶 "Brew" | Agent'
STAND_IN = """
import json, os, subprocess, sys, time
mode, log = os.environ["MODE"], open(os.environ["LOG"], "a", buffering=1)
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], stdout=-3)
saved = "codex:" in open(os.environ["REGISTRY"], encoding="utf-8").read()
print(json.dumps({"pids": [os.getpid(), child.pid], "saved": saved}), file=log)
if mode == "dies":
    sys.exit(1)
if mode == "silent":
    time.sleep(60)
for line in sys.stdin:
    log.write(line)
    if "id" in (asked := json.loads(line)):
        reply = {"error": {"message": "no way"}} if asked["method"] == mode else {"result": {}}
        print('noise', '{"method": "news"}', json.dumps({"id": asked["id"], **reply}), sep="\\n")
        sys.stdout.flush()
"""
OFFLINE = """
check_for_update_on_startup = false
openai_base_url = "http://127.0.0.1:{port}"
chatgpt_base_url = "http://127.0.0.1:{port}"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false
features.apps = false
"""
PS, NODE = shutil.which("ps"), shutil.which("node")


@pytest.fixture
def place(town, tmp_path, monkeypatch):
    made = town({})
    made.run("lanes", "init", "--lanes", "brew", "--yes", "--seat", "k")
    (tmp_path / "codex").write_text(f"#!{sys.executable}{STAND_IN}")
    (tmp_path / "codex").chmod(0o755)
    settings = {"PATH": tmp_path, "LOG": tmp_path / "log", "REGISTRY": made.root / REGISTRY}
    for name, value in (settings | {"MODE": "ok"}).items():
        monkeypatch.setenv(name, str(value))
    return made


def bind(place, *args):
    result = place.run("lanes", "bind", "brew", *args, "--json", "--seat", "k")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def rename(place, session, *args):
    answer = bind(place, "--session", session, "--session-name", NAME, "--yes", *args)
    registry = (place.root / REGISTRY).read_text("utf-8")
    assert answer["session"] in registry and "Brew" not in registry
    return answer["session_name_sync"]


def heard():
    log = Path(os.environ["LOG"])
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def all_end(pids):
    for _ in range(100):
        command = [PS, "-o", "stat=", "-p", ",".join(map(str, pids))]
        states = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        if all(state.startswith("Z") for state in states.split()):
            return True
        time.sleep(0.05)
    return False


def test_codex_is_asked_once_the_binding_is_saved(place):
    sync = {"requested": True, "supported": True, "status": "ok", "name": NAME, "warning": None}
    assert rename(place, "codex:t1") == sync
    start, *asked = heard()
    assert [one["method"] for one in asked] == ["initialize", "initialized", "thread/name/set"]
    assert asked[2]["params"] == {"threadId": "t1", "name": NAME}
    assert start["saved"] and all_end(start["pids"])


@pytest.mark.parametrize(
    ("mode", "why"),
    [
        ("dies", "ended before"),
        ("silent", "did not answer"),
        ("initialize", "refused `initialize`"),
        ("thread/name/set", "no way"),
    ],
)
def test_a_failed_rename_keeps_the_binding_and_leaves_no_process(place, monkeypatch, mode, why):
    monkeypatch.setenv("MODE", mode)
    sync = rename(place, "codex:t1", "--timeout", 3 if mode == "silent" else 30)
    assert sync["status"] == "warning" and why in sync["warning"]
    assert all_end(heard()[0]["pids"])


def test_an_absent_or_broken_codex_is_a_warning(place, tmp_path):
    (tmp_path / "codex").write_text("#!/no/such/program\n")
    assert "did not start" in rename(place, "codex:t1")["warning"]
    (tmp_path / "codex").unlink()
    assert "no `codex` command" in rename(place, "codex:t1")["warning"]


def test_no_host_is_contacted_without_a_name_a_yes_and_a_thread(place):
    assert "no thread id" in rename(place, "codex:")["warning"]
    assert rename(place, "other:1", "--force")["status"] == "skipped"
    for args, status in {("--yes",): "not_requested", ("--session-name", NAME): "dry_run"}.items():
        answer = bind(place, "--session", "codex:t1", "--force", *args)
        assert answer["session_name_sync"]["status"] == status
    assert not heard()


def test_the_flag_wins_over_the_environment_with_a_warning(place, monkeypatch):
    monkeypatch.setenv("CODEX_THREAD_ID", "t0")
    assert (bind(place)["session"], bind(place)["warnings"]) == ("codex:t0", [])
    answer = bind(place, "--session", "codex:t1", "--session-name", NAME, "--yes")
    assert "CODEX_THREAD_ID" in answer["warnings"][0]
    assert heard()[-1]["params"]["threadId"] == "t1"


def test_claude_code_gets_the_title_while_the_session_holds_the_lane(place):
    def title(provider="claude-code", **given):
        payload = json.dumps({"session_id": "s1", "source": "resume"} | given)
        call = ("event", "session_start", "--provider", provider, "--seat", "k")
        output = json.loads(place.run(*call, input=payload).stdout)["hookSpecificOutput"]
        return output.get("sessionTitle")

    rename(place, "claude-code:s1")
    assert title() == NAME
    assert title(session_id="s2") is title(source="compact") is title("codex") is None
    place.run("lanes", "release", "brew", "--yes", "--seat", "k")
    assert title() is None


@contextmanager
def app_server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(["codex", "app-server"], **pipes) as server:

        def ask(method, **params):
            request = {"id": method, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            replies = map(json.loads, server.stdout)
            return next(reply for reply in replies if reply.get("id") == method)["result"]

        ask("initialize", clientInfo={"name": "test", "version": "1"})
        yield ask
        server.stdin.close()
        server.stdout.read()


def test_the_real_app_server_takes_the_name(place, tmp_path, monkeypatch):
    tools, home = Path(__file__).parents[1] / "tools/node_modules/.bin", tmp_path / "home"
    assert NODE and (tools / "codex").exists(), "`make test` installs the tools"
    (home / "codex").mkdir(parents=True)
    monkeypatch.chdir(home)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("CODEX_HOME", str(home / "codex"))
    monkeypatch.setenv("PATH", f"{tools}{os.pathsep}{Path(NODE).parent}")
    with socket.socket() as closed:  # ours, and never listening
        closed.bind(("127.0.0.1", 0))
        (home / "codex/config.toml").write_text(OFFLINE.format(port=closed.getsockname()[1]))
        with app_server() as ask:
            thread = ask("thread/start", cwd=str(home))["thread"]["id"]
            ask("thread/name/set", threadId=thread, name="Before")  # this saves the thread
        assert rename(place, f"codex:{thread}", "--timeout", 60)["status"] == "ok"
        with app_server() as ask:
            assert ask("thread/read", threadId=thread)["thread"]["name"] == NAME

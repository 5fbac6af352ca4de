"""The real wrangler, as `make test` installs it, kept quiet and away from the network."""

import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
NODE = _ROOT / ".tools" / "bin" / "node"
# An executable script. It runs under the first `node` on PATH, which the environment below sets.
WRANGLER = _ROOT / "tests" / "tools" / "node_modules" / ".bin" / "wrangler"


def quiet_environment(home):
    """A whole environment for wrangler: none of the caller's logins, proxies or agent marks."""
    assert NODE.exists() and WRANGLER.exists(), "`make test` installs Node 22 and wrangler"
    Path(home).mkdir(parents=True, exist_ok=True)
    return {
        "PATH": f"{NODE.parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(Path(home) / ".config"),
        "NO_COLOR": "1",
        "WRANGLER_CACHE_DIR": str(Path(home) / ".cache"),
        "WRANGLER_SEND_METRICS": "false",
        "WRANGLER_SEND_ERROR_REPORTS": "false",
        "WRANGLER_HIDE_BANNER": "true",  # the banner asks npm for a newer version
        "CLOUDFLARE_CF_FETCH_ENABLED": "false",
    }


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in held]


@contextmanager
def pages_dev(site, scratch, **bindings):
    """Serve a built site with `wrangler pages dev`, and give the port."""
    port, inspector = free_ports(2)
    command = [WRANGLER, "pages", "dev", site, "--ip", "127.0.0.1", "--port", port]
    command += ["--inspector-port", inspector, "--compatibility-date", "2025-01-01"]
    command += ["--persist-to", scratch / "state", "--show-interactive-dev-session=false"]
    command += [f"--binding={name}={value}" for name, value in bindings.items()]
    environment, log = quiet_environment(scratch / "home"), scratch / "wrangler.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [str(part) for part in command],
            cwd=scratch,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        deadline = time.monotonic() + 120
        while not _answers(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield port
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # workerd and esbuild are in its group
        process.wait()


def _answers(port):
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        connection.request("HEAD", "/")
        connection.getresponse()
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()
    return True

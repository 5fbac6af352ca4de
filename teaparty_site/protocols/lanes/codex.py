"""Name a Codex thread through `codex app-server`. Codex's own files are never touched."""

import json
import queue
import shutil
import subprocess
import threading
import time
from contextlib import suppress
from importlib.metadata import version

from teaparty_site.base.errors import TeaPartyError
from teaparty_site.base.findings import quoted
from teaparty_site.base.process_group import end_group


def name_thread(thread: str, name: str, seconds: float) -> None:
    if not (program := shutil.which("codex")):
        raise TeaPartyError("there is no `codex` command on PATH")
    server = _Server(program, seconds)
    try:
        server.ask(
            1,
            "initialize",
            {"clientInfo": {"name": "teaparty", "version": version("teaparty-site")}},
        )
        server.send({"method": "initialized"})
        server.ask(2, "thread/name/set", {"threadId": thread, "name": name})
    finally:
        server.close()


class _Server:
    def __init__(self, program: str, seconds: float) -> None:
        self._seconds, self._deadline = seconds, time.monotonic() + seconds
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        try:
            self._process = subprocess.Popen(
                [program, "app-server"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # it logs errors even when all is well
                start_new_session=True,
            )
        except OSError as error:
            raise TeaPartyError(f"`codex app-server` did not start: {error.strerror}") from None
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                self._lines.put(line)
        self._lines.put(b"")

    def send(self, message: dict[str, object]) -> None:
        # Keep the pipe open: when it closes, the server exits without acting on what it has read.
        assert self._process.stdin
        with suppress(OSError):  # a server that is gone shows as the end of its output
            self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self._process.stdin.flush()

    def ask(self, number: int, method: str, params: dict[str, object]) -> None:
        self.send({"id": number, "method": method, "params": params})
        while True:
            try:
                reply = json.loads(self._next_line(method))
            except (ValueError, RecursionError):
                continue
            if isinstance(reply, dict) and reply.get("id") == number and "method" not in reply:
                break
        if (error := reply.get("error")) is not None:
            reason = error.get("message", error) if isinstance(error, dict) else error
            raise TeaPartyError(f"Codex refused `{method}`: {quoted(reason, 200)}")

    def _next_line(self, method: str) -> bytes:
        with suppress(queue.Empty):
            if (left := self._deadline - time.monotonic()) > 0:
                if line := self._lines.get(timeout=left):
                    return line
                raise TeaPartyError(f"`codex app-server` ended before it answered `{method}`")
        raise TeaPartyError(f"Codex did not answer `{method}` within {self._seconds:g} s")

    def close(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
        finally:
            # The whole group: npm's `codex` is a launcher, and the server is its child.
            end_group(self._process)

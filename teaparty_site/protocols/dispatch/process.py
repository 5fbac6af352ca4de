"""Run a worker for a bounded time, and leave nothing of its process group behind."""

import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from teaparty_site.base.process_group import end_group

_GRACE = 2  # seconds between asking a worker to stop and ending it
_KEPT_BYTES = 16 * 1024 * 1024  # from the end of each stream


class WorkerExit(NamedTuple):
    output: str
    errors: str
    reason: str = ""  # empty if it exited with status 0
    timed_out: bool = False


def run_worker(
    command: Sequence[str], cwd: Path, env: Mapping[str, str], prompt: str, seconds: float
) -> WorkerExit:
    # Files, not pipes: a child that outlives the worker could hold a pipe open for ever.
    file = tempfile.TemporaryFile
    with file() as given, file() as output, file() as errors, _stops_as_interrupts():
        given.write(prompt.encode(errors="replace"))
        given.seek(0)
        try:
            worker = subprocess.Popen(
                command,
                cwd=cwd,
                env=env,
                stdin=given,
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
        except OSError as error:
            return WorkerExit("", "", f"the worker did not start: {error.strerror}")
        timed_out = False
        try:
            status = worker.wait(seconds)
            ending = f"was ended by signal {-status}" if status < 0 else f"exited with {status}"
            reason = f"the worker {ending}" if status else ""
        except subprocess.TimeoutExpired:
            reason, timed_out = f"the worker was stopped after {seconds:g} s", True
        except KeyboardInterrupt:
            reason = "the run was interrupted"
        finally:
            end_group(worker, _GRACE)
        return WorkerExit(_tail(output), _tail(errors), reason, timed_out)


@contextmanager
def _stops_as_interrupts() -> Iterator[None]:
    """Treat a stop signal like Ctrl-C, or the worker would outlive a closed terminal."""
    names = ("SIGTERM", "SIGHUP") if threading.current_thread() is threading.main_thread() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    heeded = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in heeded:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in heeded:
            signal.signal(number, signal.SIG_DFL)


def _tail(file: IO[bytes]) -> str:
    start = file.seek(max(0, file.seek(0, os.SEEK_END) - _KEPT_BYTES))
    if start:
        file.readline()  # half a token would escape scrubbing
    return file.read(_KEPT_BYTES).decode(errors="replace")

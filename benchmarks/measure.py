"""Time a command, and watch the memory of all its processes."""

import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    megabytes: float = 0
    finished: bool = True


def measure(
    command: Sequence[object],
    folder: Path,
    environment: Mapping[str, str] | None = None,
    *,
    cap: float = 1800,
    memory: bool = False,
    statuses: Sequence[int] = (0,),
) -> Run:
    """Watching memory costs time, so a run that does it is never the one that is timed."""
    log = folder / "last.log"
    peak, start = 0.0, time.perf_counter()
    with log.open("wb") as output:
        process = subprocess.Popen(
            [str(part) for part in command],
            cwd=folder,
            env={**os.environ, **(environment or {})},
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    while process.poll() is None:
        if time.perf_counter() - start > cap:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            return Run(cap, peak, finished=False)
        peak = max(peak, megabytes(process.pid)) if memory else 0
        time.sleep(0.1 if memory else 0.004)
    if process.returncode not in statuses:
        raise SystemExit(f"{command} failed:\n{log.read_text(errors='replace')[-2000:]}")
    return Run(time.perf_counter() - start, peak)


def megabytes(pid: int) -> float:
    """Proportional set size, under which a page that forks share counts once. Linux only."""
    total = 0.0
    with suppress(OSError, IndexError):
        total += (
            int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0]) / 1024
        )
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(megabytes(int(child)) for child in children.read_text().split())
    return total

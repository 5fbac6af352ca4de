"""End a child that was started with `start_new_session`, and all that it started."""

import os
import signal
import subprocess
import sys
from contextlib import suppress


def end_group(child: subprocess.Popen[bytes], grace: float = 0) -> None:
    """With a `grace`, the group is first asked to stop, and has that many seconds to do so."""
    if sys.platform == "win32":
        if child.poll() is None:
            with suppress(OSError):
                subprocess.run(
                    ["taskkill", "/F", "/T", "/PID", str(child.pid)], capture_output=True
                )
    else:
        if grace:
            with suppress(OSError, subprocess.TimeoutExpired, KeyboardInterrupt):
                os.killpg(child.pid, signal.SIGTERM)
                child.wait(grace)
        with suppress(OSError):
            os.killpg(child.pid, signal.SIGKILL)
    child.wait()

"""Choose when memory is collected, and give it back to the system."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes millions of objects and hardly a cycle, so collecting only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            # This makes the new objects count as old, or the next allocation would visit them all.
            gc.freeze()
            gc.unfreeze()
            gc.enable()


def free_memory(collect: bool = True) -> None:
    """Collect cycles, and have glibc return the free pages that it would otherwise keep.

    Only objects made since the last collection are visited, so use it under `collector_paused`.
    """
    if collect:
        gc.collect(0)
    if sys.platform == "linux":
        import ctypes

        getattr(ctypes.CDLL(None), "malloc_trim", lambda pad: 0)(0)

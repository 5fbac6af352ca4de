"""Give memory back to the system."""

import gc
import sys


def free_memory(collect: bool = True) -> None:
    """Collect cycles, and have glibc return the free pages that it would otherwise keep."""
    if collect:
        gc.collect()
    if sys.platform == "linux":
        import ctypes

        getattr(ctypes.CDLL(None), "malloc_trim", lambda pad: 0)(0)

"""Stamps (size, mtime, ctime and inode) tell that a file is unchanged without reading it."""

import os
import time
from collections.abc import Iterable
from operator import attrgetter

Stamp = tuple[int, int, int, int]
Stamps = list[tuple[str, Stamp | None]]  # each with its place on disk

# The coarsest file systems tick this slowly; a second write within one tick leaves no sign.
_TICK_NS = 2_000_000_000
_stamp = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")


def settled_before() -> int:
    """The time before which a file must have last changed for its stamp to be trusted.

    Call this before reading any file. On Windows ctime is the time of creation, so none is trusted.
    """
    return time.time_ns() - _TICK_NS if os.name == "posix" else 0


def stamp_of(place: str, settled: int) -> Stamp | None:
    """None for a file that is gone, or that changed too recently to be trusted.

    Size and mtime can be put back after an edit; ctime cannot.
    """
    try:
        state = os.lstat(place)
    except OSError:
        return None
    return _stamp(state) if state.st_ctime_ns < settled else None


def still_hold(stamps: Iterable[tuple[str, Stamp | None]]) -> bool:
    """Whether each place has the stamp that it had."""
    try:
        return all(_stamp(os.lstat(place)) == stamp for place, stamp in stamps)
    except OSError:
        return False

"""Spread work over the cores. Workers are forks, so they inherit their input and copy none."""

import gc
import mmap
import os
import pickle
import signal
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import IO, NoReturn, TypeVar

T = TypeVar("T")
Item = TypeVar("Item")

_MOST_WORKERS = 8


def workers() -> int:
    """One where forking is impossible or, because other threads are running, unsafe."""
    if not hasattr(os, "fork") or threading.active_count() > 1:
        return 1
    if (chosen := os.environ.get("TEAPARTY_JOBS", "")).isdecimal():
        return max(int(chosen), 1)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


def run_tasks(
    tasks: Sequence[Callable[[], T]], told: Callable[[int], None] = lambda n: None
) -> list[T]:
    """Each task's result, in order. `told` hears of each further number of tasks begun.

    Two workers start at the two ends of a stretch and meet, so neighbouring tasks can share what
    they prepare; then they help the others. The first task runs in this process.
    """
    count = min(workers(), len(tasks))
    if count < 2:
        done = []
        for task in tasks:
            told(1)
            done.append(task())
        return done
    board = _Board(len(tasks), count)
    children: dict[int, IO[bytes]] = {}
    results: dict[int, T] = {}
    gc.freeze()  # or a collection would write to, and so copy, every page that the forks share
    try:
        for worker in range(1, count):
            answers: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
            parent = os.getpid()
            if (child := os.fork()) == 0:
                _work(tasks, board.claims(worker), answers, parent)
            children[child] = answers
        begun = 0
        for index in board.claims(0):
            before, begun = begun, board.claimed()
            told(begun - before)
            results[index] = tasks[index]()
        for child in list(children):
            status = os.waitpid(child, 0)[1]
            with children.pop(child) as answers:
                results.update(_answers(answers, status))
    finally:
        for child, answers in children.items():
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            answers.close()
        board.close()
        gc.unfreeze()
    return [results[index] for index in range(len(tasks))]


def in_chunks(
    function: Callable[[Item], T], items: Sequence[Item], size: int
) -> list[Callable[[], list[T]]]:
    """Tasks that together map `function` over `items`."""

    def chunk(start: int) -> Callable[[], list[T]]:
        return lambda: [function(item) for item in items[start : start + size]]

    return [chunk(start) for start in range(0, len(items), size)]


def map_all(function: Callable[[Item], T], items: Sequence[Item], size: int) -> list[T]:
    """`function` of each item, in order. No more than `size` items are worth no fork."""
    return [result for chunk in run_tasks(in_chunks(function, items, size)) for result in chunk]


class _Board:
    """Which tasks are taken, in memory that the forks share."""

    def __init__(self, tasks: int, count: int) -> None:
        self._starts = [
            tasks * (worker + 1) // count - 1 if worker % 2 else tasks * worker // count
            for worker in range(count)
        ]
        self._taken = mmap.mmap(-1, tasks)
        self._lock = tempfile.TemporaryFile()  # noqa: SIM115
        for start in self._starts:
            self._taken[start] = 1

    def claims(self, worker: int) -> Iterator[int]:
        start, tasks, step = self._starts[worker], len(self._taken), -1 if worker % 2 else 1
        yield start
        for index in ((start + step * away) % tasks for away in range(1, tasks)):
            os.lockf(self._lock.fileno(), os.F_LOCK, 0)
            free, self._taken[index] = not self._taken[index], 1
            os.lockf(self._lock.fileno(), os.F_ULOCK, 0)
            if free:
                yield index

    def claimed(self) -> int:
        return self._taken[:].count(1)

    def close(self) -> None:
        self._taken.close()
        self._lock.close()


def _work(
    tasks: Sequence[Callable[[], T]], claims: Iterator[int], answers: IO[bytes], parent: int
) -> NoReturn:
    status = 1
    try:
        try:
            for index in claims:
                if os.getppid() != parent:  # it was killed, and nobody wants the rest
                    break
                pickle.dump((index, tasks[index]()), answers, pickle.HIGHEST_PROTOCOL)
        except Exception as error:
            error.add_note(traceback.format_exc())
            pickle.dump((None, error), answers)
        answers.flush()
        status = 0
    finally:
        os._exit(status)  # never back into the parent's stack, whose clean-up is its own


def _answers(answers: IO[bytes], status: int) -> Iterator[tuple[int, T]]:
    if status:
        raise OSError(0, "a worker process died, perhaps for lack of memory or of temporary space")
    size = answers.seek(0, os.SEEK_END)
    answers.seek(0)
    while answers.tell() < size:
        index, result = pickle.load(answers)
        if index is None:
            raise result
        yield index, result

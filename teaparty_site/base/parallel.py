"""Spread tasks over the cores: this process takes a share, and a pool of workers the rest.

Workers are forks, so they inherit the tasks and their input without copying. The tasks reach them
as the pool's `initargs`, so tasks that can be pickled would also run under another start method.
"""

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from multiprocessing.sharedctypes import SynchronizedArray

T = TypeVar("T")
Item = TypeVar("Item")

_MOST_WORKERS = 8

_shared: "tuple[Sequence[Callable[[], Any]], _Schedule]"  # set in each worker as it starts


def workers() -> int:
    """How many processes to use: one where forking is impossible, or unsafe because of threads."""
    if not hasattr(os, "fork") or threading.active_count() > 1:
        return 1
    if (chosen := os.environ.get("TEAPARTY_JOBS", "")).isdecimal():
        return max(int(chosen), 1)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


def run_tasks(
    tasks: Sequence[Callable[[], T]], advance: Callable[[int], None] = lambda begun: None
) -> list[T]:
    """Each task's result, in order. The first task always runs in this process.

    `advance` is called with the number of tasks that have begun since its last call.
    """
    if (processes := min(workers(), len(tasks))) > 1:
        return _run_with_pool(tasks, processes, advance)
    results = []
    for task in tasks:
        advance(1)
        results.append(task())
    return results


def in_chunks(
    function: Callable[[Item], T], items: Sequence[Item], size: int
) -> list[Callable[[], list[T]]]:
    """Tasks that together map `function` over `items`, `size` items to a task."""
    return [partial(_map, function, items[at : at + size]) for at in range(0, len(items), size)]


def map_all(function: Callable[[Item], T], items: Sequence[Item], size: int) -> list[T]:
    """`function` of each item, in order. Up to `size` items run here: forking would cost more."""
    return [result for chunk in run_tasks(in_chunks(function, items, size)) for result in chunk]


def _map(function: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
    return [function(item) for item in items]


class _Schedule:
    """Hands out tasks so that neighbours, which share what they prepare, stay in one process.

    Two processes start at the two ends of a stretch of tasks and meet. Then they help the others.
    """

    def __init__(self, taken: "SynchronizedArray[int]", processes: int) -> None:
        self.taken = taken  # a flag for each task, in shared memory
        self._starts = [len(taken) * (n + n % 2) // processes - n % 2 for n in range(processes)]
        for start in self._starts:
            taken[start] = 1

    def tasks_for(self, process: int) -> Iterator[int]:
        start, step = self._starts[process], -1 if process % 2 else 1
        yield start
        for distance in range(1, len(self.taken)):
            index = (start + step * distance) % len(self.taken)
            with self.taken.get_lock():
                is_free, self.taken[index] = not self.taken[index], 1
            if is_free:
                yield index


def _run_with_pool(
    tasks: Sequence[Callable[[], T]], processes: int, advance: Callable[[int], None]
) -> list[T]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    context, results, begun = get_context("fork"), {}, 0
    schedule = _Schedule(context.Array("b", len(tasks)), processes)
    pool = ProcessPoolExecutor(processes - 1, context, _start_worker, (tasks, schedule))
    gc.freeze()  # or a collection would write to, and so copy, every page that the forks share
    try:
        shares = [pool.submit(_run_share, process) for process in range(1, processes)]
        for index in schedule.tasks_for(0):
            before, begun = begun, sum(schedule.taken[:])
            advance(begun - before)
            results[index] = tasks[index]()
        for share in shares:
            results.update(share.result())
    except BrokenProcessPool as error:
        raise OSError(0, "a worker process died, perhaps for lack of memory") from error
    finally:
        schedule.taken[:] = [1] * len(tasks)  # after a failure, no further task begins
        pool.shutdown()
        gc.unfreeze()
    return [results[index] for index in range(len(tasks))]


def _start_worker(tasks: Sequence[Callable[[], Any]], schedule: _Schedule) -> None:
    global _shared
    _shared = tasks, schedule
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # an idle worker would print a traceback
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """The pool would leave a killed command's workers waiting for ever, holding its locks."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run_share(process: int) -> dict[int, Any]:
    tasks, schedule = _shared
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Ctrl-C ends the task in hand
    try:
        return {index: tasks[index]() for index in schedule.tasks_for(process)}
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)

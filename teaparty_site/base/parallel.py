"""Spread tasks over the cores: this process takes a share, and a pool of workers the rest.

On Linux workers are forks, which inherit the tasks and their input without copying. Elsewhere they
are spawned (see `spawning`), so every task but the first must be picklable: no lambda, no closure.
"""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from multiprocessing.sharedctypes import SynchronizedArray

T = TypeVar("T")
Item = TypeVar("Item")

_MOST_WORKERS = 8
_TASKS_WORTH_SPAWNING = 3  # for each process

_shared: "tuple[Sequence[Callable[[], Any]], _Schedule]"  # set in each worker as it starts


def workers() -> int:
    """How many processes to use: one if other threads run, or there is no Python to start."""
    if not sys.executable or hasattr(sys, "frozen") or threading.active_count() > 1:
        return 1
    if (chosen := os.environ.get("TEAPARTY_JOBS", "")).isdecimal():
        return max(int(chosen), 1)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


def forks() -> bool:
    """Windows cannot fork, and macOS's own libraries may crash in a fork."""
    chosen = os.environ.get("TEAPARTY_WORKERS") or ("fork" if sys.platform == "linux" else "spawn")
    return chosen == "fork" and hasattr(os, "fork")


def run_tasks(
    tasks: Sequence[Callable[[], T]], advance: Callable[[int], None] = lambda begun: None
) -> list[T]:
    """Each task's result, in order. The first task always runs in this process.

    `advance` is called with the number of tasks that have begun since its last call.
    """
    processes = min(workers(), len(tasks) if forks() else len(tasks) // _TASKS_WORTH_SPAWNING)
    if processes > 1:
        orders = [_order(process, processes, len(tasks)) for process in range(processes)]
        if forks():
            return _run_forked(tasks, orders, advance)
        from teaparty_site.base.spawning import run_spawned

        return run_spawned(tasks, orders, advance)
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
    """`function` of each item, in order. Up to `size` items run here: a worker would cost more."""
    return [result for chunk in run_tasks(in_chunks(function, items, size)) for result in chunk]


def _map(function: Callable[[Item], T], items: Sequence[Item]) -> list[T]:
    return [function(item) for item in items]


def _order(process: int, processes: int, tasks: int) -> list[int]:
    """The order in which a process tries the tasks. Neighbours share what they prepare.

    Two processes start at the two ends of a stretch of tasks and meet. Then they help the others.
    """
    start = tasks * (process + process % 2) // processes - process % 2
    step = -1 if process % 2 else 1
    return [(start + step * distance) % tasks for distance in range(tasks)]


class _Schedule:
    """Hands each task to one of the forks. Each has the first of its order for sure."""

    def __init__(self, taken: "SynchronizedArray[int]", orders: list[list[int]]) -> None:
        self.taken, self._orders = taken, orders  # a flag for each task, in shared memory
        for order in orders:
            taken[order[0]] = 1

    def tasks_for(self, process: int) -> Iterator[int]:
        first, *rest = self._orders[process]
        yield first
        for index in rest:
            with self.taken.get_lock():
                is_free, self.taken[index] = not self.taken[index], 1
            if is_free:
                yield index


def _run_forked(
    tasks: Sequence[Callable[[], T]], orders: list[list[int]], advance: Callable[[int], None]
) -> list[T]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    from teaparty_site.base.spawning import WORKER_DIED

    context, processes, results, begun = get_context("fork"), len(orders), {}, 0
    schedule = _Schedule(context.Array("b", len(tasks)), orders)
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
        raise OSError(0, WORKER_DIED) from error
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

"""Workers that are fresh Pythons, for where forking is impossible or unsafe.

Each is sent the pickled tasks, and so sees what the parent read, whatever the disk holds by now.
`multiprocessing` is not used, since its workers would run the caller's script a second time.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import IO, Any

from teaparty_site.base.disk import held_locks

WORKER_DIED = "a worker process died, perhaps for lack of memory"
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import work; work()"


def run_spawned(
    tasks: Sequence[Callable[[], Any]],
    orders: Sequence[Iterable[int]],
    advance: Callable[[int], None],
) -> list[Any]:
    """`orders` gives, for this process and then for each worker, the order in which it tries tasks.

    A worker takes no task until it is ready, so a short job never waits for one to start.
    """
    board = _Board(len(tasks))
    collecting = gc.get_threshold() if gc.isenabled() else (0,)  # a threshold of 0 means never
    pickled = pickle.dumps((collecting, [None, *tasks[1:]]), pickle.HIGHEST_PROTOCOL)
    with ExitStack() as running:
        for order in orders[1:]:
            worker = _start()
            feeder = threading.Thread(target=_feed, args=(worker, pickled, order, board))
            running.callback(feeder.join)
            running.callback(worker.kill)
            feeder.start()
        del pickled
        advance(1)
        results, begun = {0: tasks[0]()}, 1
        for index in board.take(orders[0]):
            before, begun = begun, len(tasks) - len(board.free)
            advance(begun - before)
            results[index] = tasks[index]()
        while len(results) < len(tasks):
            if isinstance(answer := board.answers.get(), BaseException):
                raise answer
            results.update(answer)
    return [results[index] for index in range(len(tasks))]


class _Board:
    """The tasks that nobody has taken yet, and what the workers made of theirs."""

    def __init__(self, tasks: int) -> None:
        self.free = set(range(1, tasks))  # the first is the parent's
        self.answers: SimpleQueue[dict[int, Any] | BaseException] = SimpleQueue()
        self._lock = threading.Lock()

    def take(self, order: Iterable[int]) -> Iterator[int]:
        for index in order:
            with self._lock:
                is_free = index in self.free
                self.free.discard(index)
            if is_free:
                yield index

    def fail(self, error: BaseException) -> None:
        self.answers.put(error)
        with self._lock:
            self.free.clear()


def _start() -> "subprocess.Popen[bytes]":
    """In a process group of its own: Ctrl-C reaches the parent alone, which then ends it."""
    return subprocess.Popen(
        [sys.executable, "-X", f"utf8={sys.flags.utf8_mode}", "-c", _PROGRAM, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pass_fds=[*held_locks],
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _feed(
    worker: "subprocess.Popen[bytes]", pickled: bytes, order: Iterable[int], board: _Board
) -> None:
    """Hand a worker one task after another. One that dies before it takes any has lost nothing."""
    assert worker.stdin and worker.stdout
    with suppress(OSError, EOFError, pickle.UnpicklingError), worker:
        _send(worker.stdin, pickled)
        del pickled
        pickle.load(worker.stdout)  # it is ready
        for index in board.take(order):
            try:
                _send(worker.stdin, index)
                answer = pickle.load(worker.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                answer = OSError(0, WORKER_DIED)
            except Exception as error:  # in unpickling the answer
                answer = error
            if isinstance(answer, BaseException):
                board.fail(answer)
            else:
                board.answers.put(answer)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def work() -> None:
    """A worker's whole life. It ends when the parent's pipe closes, even in the midst of a task."""
    inbox: SimpleQueue[Any] = SimpleQueue()
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as answers:
        # A stray `print` must not reach the pipe; and on Windows, loading a library can hang
        # while another thread waits on standard input.
        with open(os.devnull, "r+b") as nothing:
            os.dup2(nothing.fileno(), 0)
            os.dup2(nothing.fileno(), 1)
        threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
        try:
            _answer(inbox, answers)
        except BrokenPipeError:
            pass
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)


def _listen(requests: IO[bytes], inbox: "SimpleQueue[Any]") -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)


def _answer(inbox: "SimpleQueue[Any]", answers: IO[bytes]) -> None:
    gc.disable()
    thresholds, tasks = pickle.loads(inbox.get())
    gc.freeze()
    gc.set_threshold(*thresholds)
    gc.enable()
    _send(answers, "ready")
    while True:
        index = inbox.get()
        try:
            answer: object = {index: tasks[index]()}
        except Exception as error:
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
            answer = error
        _send(answers, answer)

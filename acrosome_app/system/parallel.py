"""Use every core, in memory that does not grow with the number of items."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

A = TypeVar("A")
B = TypeVar("B")

_WORTH_FORKING = 8
_WORTH_SPAWNING = 80
"""Items at which processes repay their start: a spawned one takes a second to import numpy."""
_MOST_WORKERS = 8
"""Each holds a whole image, so memory sets the limit."""
_QUEUED_FOR_EACH_WORKER = 3


def cores() -> int:
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    return min(_MOST_WORKERS, len(usable) if usable else os.cpu_count() or 1)


def ordered_map(function: Callable[[A], B], items: Sequence[A]) -> Generator[B, None, None]:
    """`function` and its results must be picklable. Closing the generator stops the work."""
    if cores() == 1 or len(items) == 1:
        yield from map(function, items)
        return
    pending: deque[Future[B]] = deque()
    with _executor(len(items)) as pool:
        try:
            for item in items:
                pending.append(pool.submit(function, item))
                if len(pending) > _QUEUED_FOR_EACH_WORKER * cores():
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _executor(items: int) -> Iterator[Executor]:
    """Processes scale better than threads, but take longer to start."""
    may_fork = sys.platform == "linux" and threading.active_count() == 1
    if items < (_WORTH_FORKING if may_fork else _WORTH_SPAWNING):
        yield ThreadPoolExecutor(cores())
    elif not may_fork:
        yield ProcessPoolExecutor(cores(), multiprocessing.get_context("spawn"), _prepare_worker)
    else:
        # A worker that is forked while one of OpenCV's threads holds a lock would wait for ever.
        threads = cv2.getNumThreads()
        cv2.setNumThreads(1)
        try:
            yield ProcessPoolExecutor(cores(), multiprocessing.get_context("fork"), _prepare_worker)
        finally:
            cv2.setNumThreads(threads)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threadpool_limits(1)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

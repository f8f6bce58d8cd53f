"""Shares a forecast's runs among processes. The figures are the same as from one process."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from multiprocessing.synchronize import Semaphore
from typing import Any

from tracker.engine.forecasting.forecast import Counts, Forecaster, merge
from tracker.engine.forecasting.simulation import Progress

MOST_PROCESSES = 4
"""A forecast uses no more processes than this, since other people share the server."""
LEAST_JOBS_EACH = 2000
"""A process is worth starting only if it gets this many jobs to simulate, over all its runs."""
PARENT_CHECK_SECONDS = 0.2
LONGEST_START_SECONDS = 0.2

worker_forecaster: Forecaster
"""The forecaster of a worker process. It is inherited by the fork, so it need not be pickled."""
worker_started: Semaphore
"""A worker releases this once it has its share of the runs."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_in_parallel(forecaster: Forecaster, runs: int, progress: Progress) -> None:
    """Add so many runs to a forecast, shared between this process and some worker processes.

    This process also plays the share of any worker that fails. The workers are forked, so don't
    call this from a program with other threads, such as the screens.
    """
    worthwhile = runs * len(forecaster.jobs) // LEAST_JOBS_EACH
    processes = min(usable_cores(), MOST_PROCESSES, worthwhile, runs)
    if processes <= 1:
        forecaster.run(runs, progress)
        return
    numbers = forecaster.next_numbers(runs)
    own, *shares = (numbers[first::processes] for first in range(processes))
    with thread_failure() as failure, workers(forecaster, shares) as futures:
        if not futures:
            forecaster.run(runs, progress)
            return
        forecaster.play(own, forecaster.counts, progress)
        for share, future in zip(shares, futures, strict=True):
            wait([future, failure], return_when=FIRST_COMPLETED)
            if future.done() and not future.exception():
                merge(forecaster.counts, future.result())
            else:
                forecaster.play(share, forecaster.counts, progress)


@contextmanager
def thread_failure() -> Iterator[Future[Any]]:
    """Gives a future that completes if any thread raises an exception within the block.

    At the system's process limit, a pool in Python 3.11 can fail to start one of its threads. It
    then never answers, so its caller must wait on this future too.
    """
    failure: Future[Any] = Future()
    usual_hook, threading.excepthook = threading.excepthook, failure.set_result
    try:
        yield failure
    finally:
        threading.excepthook = usual_hook


@contextmanager
def workers(forecaster: Forecaster, shares: list[range]) -> Iterator[list[Future[Counts]]]:
    """Start a process for each share of a forecast's runs, and give the futures of their counts.

    The list is empty if the system won't start them. Leaving the block kills the processes.
    """
    earlier_children = set(multiprocessing.active_children())
    pool, futures = None, []
    try:
        # The workers inherit the mask, so Ctrl-C interrupts only this process.
        usual_mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            forking = multiprocessing.get_context("fork")
            started = forking.Semaphore(0)
            pool = ProcessPoolExecutor(
                len(shares), forking, start_worker, (forecaster, started, os.getpid())
            )
            futures = [pool.submit(play_share, share) for share in shares]
            # The pool's threads hand out the shares, and may get no turn once this one is busy.
            for _ in shares:
                started.acquire(timeout=LONGEST_START_SECONDS)
        except (OSError, RuntimeError):
            # The process limit gives OSError for a process, and RuntimeError for a thread.
            pass
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual_mask)
        yield futures
    finally:
        # A pool has no way to stop workers that are busy, or that it started before it failed.
        children = set(multiprocessing.active_children()) - earlier_children
        for worker in children:
            worker.kill()
        if pool:
            pool.shutdown(wait=bool(futures))
        for worker in children:
            worker.join()


def start_worker(forecaster: Forecaster, started: Semaphore, parent: int) -> None:
    global worker_forecaster, worker_started
    worker_forecaster = forecaster
    worker_started = started

    def exit_if_orphaned(*_: object) -> None:
        if os.getppid() != parent:
            os._exit(1)

    # A pool's workers would wait for ever for a parent that was killed.
    signal.signal(signal.SIGALRM, exit_if_orphaned)
    signal.setitimer(signal.ITIMER_REAL, PARENT_CHECK_SECONDS, PARENT_CHECK_SECONDS)


def play_share(numbers: range) -> Counts:
    worker_started.release()
    counts = Counts(len(worker_forecaster.jobs))
    worker_forecaster.play(numbers, counts)
    return counts

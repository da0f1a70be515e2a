"""Run independent jobs one after another or, inside `with all_cores():`, in worker processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar

from scratch.numerics.threads import ask_for_one_thread

Result = TypeVar("Result")
# How long work tells its caller where it has got to: the stage, the steps done, and all the steps.
Progress = Callable[[str, int, int], None]

MOST_WORKERS = 4  # Each takes memory, and a moment to start.

workers: ContextVar[ProcessPoolExecutor | None] = ContextVar("workers", default=None)


def silent(stage: str, done: int, total: int) -> None:
    """Report no progress."""


def start(function: Callable[..., Result], *arguments: Any) -> Callable[[], Result]:
    """Queue `function(*arguments)`. Call what this returns, once, to get the result.

    A worker gets copies, so the function and its arguments must pickle: no lambdas.
    """
    if pool := workers.get():
        return pool.submit(function, *arguments).result
    return partial(function, *arguments)


def finish(
    jobs: Sequence[Callable[[], Result]], stage: str = "", progress: Progress = silent
) -> list[Result]:
    """Return the results of started jobs, in order."""
    results = []
    progress(stage, 0, len(jobs))
    for job in jobs:
        results.append(job())
        progress(stage, len(results), len(jobs))
    return results


@contextmanager
def all_cores() -> Iterator[None]:
    """Share the jobs that are started inside this block among the processor's cores.

    Each worker imports the main script, so there the block belongs under
    `if __name__ == "__main__":`. A notebook needs no such guard.
    """
    count = min(usable_cores(), MOST_WORKERS)
    if count == 1:
        yield
        return
    added = ask_for_one_thread()  # The workers fill the cores already.
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), end_with_the_parent)
    token = workers.set(pool)
    try:
        yield
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()  # No one will read the results, so do not wait for them.
        raise
    finally:
        workers.reset(token)
        pool.shutdown(cancel_futures=True)
        for name in added:
            del os.environ[name]


def usable_cores() -> int:
    """Count the cores that this process may use: on a cluster, only a few of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def end_with_the_parent() -> None:
    """Make a worker stop without a word at Ctrl-C, or when the process that started it is gone."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=watch, daemon=True).start()

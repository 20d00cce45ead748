"""Run jobs on all cores, in forked processes where the platform can fork, else in spawned ones."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from docstrata.core.findings import Failure, UsageError

J = TypeVar("J")
R = TypeVar("R")
_COUNT = "DOCSTRATA_WORKERS"


def worker_count() -> int:
    if chosen := os.environ.get(_COUNT):
        if not chosen.isdecimal() or not int(chosen):
            raise UsageError(f"{_COUNT} must be a number above 0, not {chosen!r}")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def can_fork() -> bool:
    """Tell whether a forked process can work beside this one."""
    return start_method() == "fork" and worker_count() > 1


def start_method() -> str:
    """Return how a worker process is made: `fork` or `spawn`."""
    return os.environ.get("DOCSTRATA_START_METHOD") or ("fork" if sys.platform == "linux" else "spawn")


def from_both_ends(versions: Sequence[J]) -> list[J]:
    """Order the jobs of versions from both ends in turn.

    Workers that take neighbouring versions at the same time would both do the pages that those share.
    """
    in_turn = [job for pair in zip(versions, reversed(versions), strict=True) for job in pair]
    return in_turn[: len(versions)]


def run_jobs(
    work: Callable[[J], R],
    jobs: Sequence[J],
    *,
    isolated: bool = False,
    needs_fork: bool = False,
    is_worth_workers: bool = True,
    meanwhile: Callable[[], object] = lambda: None,
) -> Iterator[tuple[J, R]]:
    """Yield each job with its result, as they finish.

    With `isolated`, each job has a fresh process. `meanwhile` runs here, once the workers have started. Work
    that `needs_fork` is too short to repay a spawned process, and runs here where there is no fork. So does
    work that is too little to repay any.
    """
    count = min(worker_count(), len(jobs))
    if (count <= 1 and not isolated) or (needs_fork and not can_fork()) or not is_worth_workers:
        meanwhile()
        yield from ((job, work(job)) for job in jobs)
        return

    import multiprocessing.connection

    method = start_method()
    context: Any = multiprocessing.get_context(method)
    taken = context.Value("i", 0)
    running: dict[Any, Any] = {}
    started = 0

    def start() -> None:
        nonlocal started
        # A duplex pipe holds more than a simple one, so a worker seldom waits for this process to read.
        reader, writer = context.Pipe()
        inherited = [reader, *running] if method == "fork" else []
        share = (jobs[started : started + 1], None, started) if isolated else (jobs, taken, 0)
        running[reader] = context.Process(target=_serve, args=(work, *share, writer, inherited))
        running[reader].start()
        writer.close()
        started += 1

    # The collector would touch, and so copy, every page that a forked worker shares with this process.
    gc.freeze()
    try:
        for _ in range(count):
            start()
        meanwhile()
        while running:
            ready: list[Any] = multiprocessing.connection.wait(list(running))
            for reader in ready:
                try:
                    index, result, error = reader.recv()
                except (EOFError, OSError):
                    _finish(running.pop(reader), reader)
                    if isolated and started < len(jobs):
                        start()
                    continue
                if error:
                    raise error
                yield jobs[index], result
    finally:
        gc.unfreeze()
        for process in running.values():
            process.kill()
            process.join()


@contextmanager
def beside(work: Callable[[], R]) -> Iterator[Callable[[], R]]:
    """Start work in a forked process, and give a function that waits for its result.

    Where the system cannot fork, or if the work fails there, that function does it here. So the work must be
    safe to do twice. The end of the block stops it.
    """
    if not can_fork() or threading.active_count() > 1:
        yield work
        return
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(reader)
            os.environ[_COUNT] = "1"  # Workers of its own would outlive it.
            with open(writer, "wb") as output:
                pickle.dump(work(), output, pickle.HIGHEST_PROTOCOL)
        finally:
            os._exit(0)
    os.close(writer)

    def result() -> R:
        with suppress(EOFError, pickle.UnpicklingError):
            answer: R = pickle.load(pipe)
            return answer
        return work()

    try:
        with open(reader, "rb") as pipe:
            yield result
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def _finish(process: Any, reader: Any) -> None:
    reader.close()
    process.join()
    if process.exitcode:
        raise Failure(f"a worker stopped with code {process.exitcode}; it may have run out of memory")


def _serve(
    work: Callable[[J], R], jobs: Sequence[J], taken: Any, first: int, writer: Any, inherited: list[Any]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # With no reader left open here, a worker whose parent was killed stops at its next result.
    for reader in inherited:
        reader.close()
    for index in range(len(jobs)) if taken is None else iter(lambda: _take(taken), None):
        if index >= len(jobs):
            return
        try:
            answer: tuple[int, R | None, Exception | None] = first + index, work(jobs[index]), None
        except (Failure, OSError) as error:
            answer = index, None, error
        try:
            writer.send(answer)
        except ConnectionError:
            return


def _take(taken: Any) -> int:
    with taken.get_lock():
        index: int = taken.value
        taken.value += 1
    return index

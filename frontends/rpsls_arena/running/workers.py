"""Where matches run: in this process, on this machine's cores, or on a cluster."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rpsls._engine.errors import RpslsError

T = TypeVar("T")

# The jobs queued for each worker: enough to keep it busy, but too few to fill the memory.
_JOBS_AHEAD = 4
# Unless told not to, loky turns on the fault handler, which needs a stderr.
_WORKERS_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONFAULTHANDLER": ""}
_CONNECT_SECONDS = 10
_WAIT_FOR_WORKER_SECONDS = 30


class Workers(NamedTuple):
    """Runs jobs, on an executor or in this process."""

    #: If this is None, each job runs in this process.
    executor: Executor | None
    #: How many jobs can run at once.
    size: int
    #: Called while waiting. It raises an error if no result can come any more.
    check_alive: Callable[[], None] = lambda: None

    def run(self, function: Callable[..., T], calls: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """Call the function with each tuple of arguments, and yield the results as they finish."""
        if self.executor is None:
            yield from (function(*arguments) for arguments in calls)
            return
        calls = iter(calls)
        running: set[Future[T]] = set()
        try:
            while True:
                room = self.size * _JOBS_AHEAD - len(running)
                for arguments in islice(calls, room):
                    running.add(self.executor.submit(function, *arguments))
                if not running:
                    return
                # The timeout lets Windows see Ctrl-C.
                done, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
                self.check_alive()
                yield from map(_result, done)
        except BrokenExecutor:
            raise RpslsError("A worker process died. Run the same command again.") from None
        finally:
            for future in running:
                future.cancel()


def _result(future: Future[T]) -> T:
    try:
        return future.result()
    except (RpslsError, BrokenExecutor):
        raise
    except Exception as error:
        raise RpslsError(f"A worker could not play its match: {error!r}") from error


@contextmanager
def local_workers(jobs: int | None) -> Iterator[Workers]:
    """Provide worker processes on this machine: as many as ``jobs``, or one for each core."""
    if jobs == 1:
        yield Workers(None, 1)
        return
    # Unlike multiprocessing, loky does not import the caller's script again in each worker.
    import loky

    _ensure_streams()
    size = jobs or loky.cpu_count()
    reader, writer = loky.backend.get_context().Pipe(duplex=False)
    with _sighup_blocked():
        executor = loky.ProcessPoolExecutor(
            size, initializer=_start_worker, initargs=(reader,), env=_WORKERS_ENVIRONMENT
        )
    with reader, writer:
        try:
            yield Workers(executor, size)
        except BaseException:
            writer.close()
            executor.shutdown(wait=False)
            raise
        executor.shutdown()


@contextmanager
def _sighup_blocked() -> Iterator[None]:
    """Block SIGHUP for loky's helper process, which would complain when the terminal closes."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _ensure_streams() -> None:
    """Provide stdout and stderr, which loky needs and pythonw lacks."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115


def _start_worker(pipe: Any) -> None:
    """Make this worker exit when the tournament's end of the pipe closes, even by a kill."""
    from rpsls_arena.running.process import kill_all

    def exit_when_closed() -> None:
        with suppress(EOFError, OSError):
            pipe.recv()
        kill_all()
        os._exit(0)

    # Whatever a plugin prints must stay out of the results.
    with suppress(OSError):
        os.dup2(2, 1)
    _ensure_streams()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    threading.Thread(target=exit_when_closed, daemon=True).start()


@contextmanager
def cluster_workers(address: str, warn: Callable[[str], None]) -> Iterator[Workers]:
    """Provide the workers of the Dask scheduler at this address."""
    try:
        from distributed import Client
    except ImportError:
        raise RpslsError(
            'A cluster needs Dask. In a clone of rpsls, run: pip install ".[dask]"'
        ) from None
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RpslsError(f"No Dask scheduler answers at {address}: {error}") from None
    with _dask_silenced(), client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise RpslsError(
                f"The Dask scheduler at {address} has no workers. "
                f"Start one with: dask worker {address}"
            ) from None
        size = sum(client.nthreads().values()) or 1
        yield Workers(client.get_executor(pure=False), size, _ClusterWatch(client, address, warn))


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Silence Dask's tracebacks about lost connections, which rpsls reports in one line."""
    loggers = [
        logging.getLogger(name)
        for name in ("distributed", "distributed.client", "tornado", "asyncio")
    ]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


class _ClusterWatch:
    """Checks, about once a second, that the scheduler is still there and has workers."""

    def __init__(self, client: Any, address: str, warn: Callable[[str], None]) -> None:
        self._client = client
        self._scheduler = f"The Dask scheduler at {address}"
        self._warn = warn
        self._next_check = 0.0
        self._checks_without_workers = 0

    def __call__(self) -> None:
        if self._client.status == "running" and time.monotonic() < self._next_check:
            return
        self._next_check = time.monotonic() + 1
        workers = self._count_workers()
        if workers is None:
            raise RpslsError(
                f"{self._scheduler} is gone. Start it, and run the same command again."
            )
        if workers > 0:
            self._checks_without_workers = 0
            return
        self._checks_without_workers += 1
        if self._checks_without_workers == 1:
            self._warn(
                f"{self._scheduler} has no workers left. "
                f"Waiting {_WAIT_FOR_WORKER_SECONDS} s for one."
            )
        elif self._checks_without_workers > _WAIT_FOR_WORKER_SECONDS:
            raise RpslsError(
                f"{self._scheduler} has no workers. Start one, and run the same command again."
            )

    def _count_workers(self) -> int | None:
        """Return None if the scheduler does not answer."""
        if self._client.status != "running":
            return None
        try:
            return len(self._client.nthreads(callback_timeout=_CONNECT_SECONDS))
        except Exception:
            return None

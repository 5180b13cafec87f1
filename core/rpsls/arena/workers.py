"""Where matches run: in this process, on this machine's cores, or on a Dask cluster."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from rpsls._engine.errors import RpslsError

T = TypeVar("T")

# Enough to keep every worker busy, and few enough that memory does not grow with the tournament.
_JOBS_AHEAD = 4
_CONNECT_SECONDS = 10


class Workers(NamedTuple):
    #: None runs each job here.
    executor: Executor | None
    width: int

    def run(self, function: Callable[..., T], calls: Iterable[tuple[Any, ...]]) -> Iterator[T]:
        """Each call's result, as it ends."""
        if self.executor is None:
            yield from (function(*arguments) for arguments in calls)
            return
        calls, running = iter(calls), set[Future[T]]()
        try:
            while True:
                room = self.width * _JOBS_AHEAD - len(running)
                running |= {self.executor.submit(function, *each) for each in islice(calls, room)}
                if not running:
                    return
                # The time-out lets Windows see Ctrl-C.
                done, running = wait(running, timeout=0.5, return_when=FIRST_COMPLETED)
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
    if jobs == 1:
        yield Workers(None, 1)
        return
    # Unlike multiprocessing, loky does not import the caller's script again in each worker.
    import loky

    width = jobs or loky.cpu_count()
    lifeline, held = loky.backend.get_context().Pipe(duplex=False)
    executor = loky.ProcessPoolExecutor(
        width, initializer=_tie_to, initargs=(lifeline,), env={"OPENBLAS_NUM_THREADS": "1"}
    )
    with lifeline, held:
        try:
            yield Workers(executor, width)
        except BaseException:
            held.close()
            executor.shutdown(wait=False)
            raise
        executor.shutdown()


def _tie_to(lifeline: Any) -> None:
    """A worker ends when the tournament lets go of the pipe, as it does even when killed."""
    import signal

    from rpsls.arena.process import close_all

    def wait_for_the_end() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        close_all()
        os._exit(0)

    # Whatever a plugin prints must stay out of the results.
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_for_the_end, daemon=True).start()


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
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
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise RpslsError(f"The Dask scheduler at {address} has no workers.") from None
        yield Workers(client.get_executor(pure=False), sum(client.nthreads().values()) or 1)

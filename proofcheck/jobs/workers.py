"""Where the work runs."""

import logging
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from proofcheck.errors import InputError, MissingExtra

Call = Callable[[], Any]
Map = Callable[[Iterable[Call]], Iterator[Any]]

CONNECT_SECONDS = 10
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@dataclass(frozen=True)
class Workers:
    """So many local processes, by default one for each core; or a Dask scheduler's workers."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"jobs must be at least 1; got {self.jobs}")
        if self.jobs is not None and self.scheduler is not None:
            raise InputError("give jobs or a scheduler, not both: a cluster has its own workers")

    @contextmanager
    def started(self, calls: int) -> Iterator[Map]:
        """A function that makes calls, and yields their results in order."""
        import loky

        count = min(self.jobs or loky.cpu_count(), calls)
        if self.scheduler is not None and calls:
            with _connected(self.scheduler) as client:
                threads = sum(client.nthreads().values())
                yield lambda calls: _in_order(
                    lambda c: client.submit(c, pure=False), calls, threads
                )
        elif count <= 1:
            yield lambda calls: (call() for call in calls)
        else:
            # Idle workers leave by themselves, in case this process is killed.
            pool = loky.ProcessPoolExecutor(
                count, timeout=20, initializer=_ignore_interrupts, env=_ONE_THREAD
            )
            try:
                yield lambda calls: _in_order(pool.submit, calls, count)
            finally:
                pool.shutdown(kill_workers=True)


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops its workers


def _in_order(submit: Callable[[Call], Any], calls: Iterable[Call], workers: int) -> Iterator[Any]:
    """Only a few calls are under way at a time, so memory does not grow with their number."""
    waiting = deque[Any]()
    for call in calls:
        waiting.append(submit(call))
        if len(waiting) > 16 + 4 * workers:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtra("a scheduler needs Dask", "cluster") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=3 * CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(f"the scheduler at {address!r} has no worker; start one") from None
        yield client

"""Calls on a Dask cluster, which may lose its scheduler or its workers."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from proofcheck.errors import InputError, MissingExtra, WorkLost

CONNECT_SECONDS = 10
WORKER_SECONDS = 30  # to wait for one to join
_POLL_SECONDS = 2


class Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address

    def threads(self) -> int:
        with self._naming_losses():
            return sum(self._client.nthreads().values())

    def submit(self, call: Callable[[], Any]) -> Callable[[], Any]:
        """Start a call, and return a function that waits for its result."""
        with self._naming_losses():
            future = self._client.submit(call, pure=False)
        return lambda: self._result(future)

    def _result(self, future: Any) -> Any:
        from distributed import wait

        with self._naming_losses():
            while not future.done():
                with suppress(TimeoutError):
                    wait([future], timeout=_POLL_SECONDS)
                if not future.done() and not self.threads():
                    warnings.warn("no worker is left; waiting for one to join", stacklevel=2)
                    self.require_a_worker(WorkLost("no worker is left on the cluster"))
            return future.result()

    def require_a_worker(self, otherwise: Exception) -> None:
        deadline = time.monotonic() + WORKER_SECONDS
        while not self.threads():
            if time.monotonic() > deadline:
                raise otherwise
            time.sleep(_POLL_SECONDS / 10)

    @contextmanager
    def _naming_losses(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            with self._client.as_current():
                yield
        except KilledWorker:
            raise WorkLost("one job ended several workers, perhaps for lack of memory") from None
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or self._client.status != "running":
                raise WorkLost(f"the Dask scheduler at {self._address!r} was lost") from None
            raise


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtra("a scheduler needs Dask", "cluster") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address!r}: {error}") from None
    try:
        cluster = Cluster(client, address)
        cluster.require_a_worker(
            InputError(f"the scheduler at {address!r} has no worker; start one")
        )
        yield cluster
    finally:
        with suppress(OSError):  # the scheduler may be gone
            client.close(timeout=_POLL_SECONDS)

"""Where the work runs."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from proofcheck.errors import InputError

from .cluster import connected
from .processes import Processes

Call = Callable[[], Any]
Map = Callable[[Iterable[Call]], Iterator[Any]]


@dataclass(frozen=True)
class Workers:
    """Where calls run: in local processes, by default one for each core, or on a Dask cluster."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise InputError(f"jobs must be at least 1; got {self.jobs}")
        if self.jobs is not None and self.scheduler is not None:
            raise InputError("give jobs or a scheduler, not both: a cluster has its own workers")

    @contextmanager
    def started(self, calls: int) -> Iterator[Map]:
        """Yield a function that makes calls and yields their results in order."""
        import loky

        count = min(self.jobs or loky.cpu_count(), calls)
        if self.scheduler is not None and calls:
            with connected(self.scheduler) as cluster:
                yield lambda calls: _in_order(cluster.submit, calls, cluster.threads())
        elif count <= 1:
            yield lambda calls: (call() for call in calls)
        else:
            processes = Processes(count)
            try:
                yield lambda calls: _in_order(processes.submit, calls, count)
            finally:
                processes.stop()


def _in_order(submit: Callable[[Call], Call], calls: Iterable[Call], workers: int) -> Iterator[Any]:
    """Yield the results in order. Few calls are under way at once, so memory stays bounded."""
    waiting = deque[Call]()
    for call in calls:
        waiting.append(submit(call))
        if len(waiting) > 16 + 4 * workers:
            yield waiting.popleft()()
    yield from (result() for result in waiting)

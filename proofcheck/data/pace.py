"""Work whose result is useless unless it is whole stops with an error when its time is up."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from proofcheck.errors import WorkLost
from proofcheck.progress import Clock

T = TypeVar("T")


def in_time(clock: Clock, items: Iterable[T], task: str) -> Iterator[T]:
    """Yield every item and report the progress, or raise `WorkLost` once the time is up."""
    cuts = clock.cuts
    yield from clock.each(items, task)
    if clock.cuts > cuts:
        raise WorkLost(f"the time was up while {task}; allow more with --timeout")

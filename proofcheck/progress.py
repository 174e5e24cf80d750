"""How long work reports its progress and learns that its time is up."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

from .errors import InputError, OutOfTime

Progress = Callable[[str, int, int], None]  # what is being done, steps done, steps in all or 0
T = TypeVar("T")


class Clock:
    def __init__(self, timeout: float | None = None, progress: Progress | None = None) -> None:
        if timeout is not None and not timeout >= 0:
            raise InputError(f"timeout must be a number of seconds, at least 0; got {timeout!r}")
        self._deadline = math.inf if timeout is None else time.monotonic() + timeout
        self._progress = progress
        self.cuts = 0  # how many times work was left undone for lack of time

    def allowance(self, seconds: float) -> float:
        """Return these seconds, or as many of them as are left."""
        return min(seconds, max(self._deadline - time.monotonic(), 0))

    @property
    def seconds_left(self) -> float | None:
        return None if self._deadline == math.inf else self.allowance(math.inf)

    @property
    def is_up(self) -> bool:
        return self.seconds_left == 0

    def quiet(self) -> "Clock":
        """Return a clock with the same deadline that reports nothing, for another process."""
        clock = Clock()
        clock._deadline = self._deadline
        return clock

    def is_late(self, seconds: float) -> bool:
        """Return whether the deadline passed more than these seconds ago."""
        return time.monotonic() > self._deadline + seconds

    def within(self, seconds: float) -> "Clock":
        """Return a clock for part of the work, which stops after these seconds at the latest."""
        return Clock(self.allowance(seconds), self._progress)

    def or_within(self, seconds: float) -> "Clock":
        """Return this clock if it has a deadline, and otherwise one that allows these seconds."""
        return self.within(seconds) if self.seconds_left is None else self

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock for the duration of this block."""
        left, self._deadline = self._deadline - time.monotonic(), math.inf
        try:
            yield
        finally:
            self._deadline = time.monotonic() + left

    def report(self, task: str, done: int, total: int) -> None:
        if self._progress:
            self._progress(task, done, total)

    def each(self, items: Iterable[T], task: str) -> Iterator[T]:
        """Yield the items, for as long as there is time."""
        for done, item in enumerate(items):
            if time.monotonic() >= self._deadline:
                self.cuts += 1
                return
            self.report(task, done, len(items) if isinstance(items, Sized) else 0)
            yield item

    def every(self, items: Iterable[T], task: str) -> Iterator[T]:
        """Yield all the items, or raise `OutOfTime`."""
        cuts = self.cuts
        yield from self.each(items, task)
        if self.cuts > cuts:
            raise OutOfTime.during(task)

"""These statistics stop a rule in the middle of its work, once the time is up."""

import heapq
from collections.abc import Iterable
from fractions import Fraction
from operator import itemgetter

from proofcheck.model.distribution import Distribution
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.loss import Loss
from proofcheck.model.outputs import Labelling, Output
from proofcheck.model.statistics import Event
from proofcheck.progress import Clock

OUT_OF_TIME = "the time was up"


class TimeIsUp(BaseException):
    """The time is up. This is not an `Exception`, so that a user's own rule cannot swallow it."""


class TimedStatistics(ExactStatistics):
    """A rule that takes long asks for many chances or votes, so these look at the clock."""

    def __init__(self, P: Distribution, clock: Clock) -> None:
        super().__init__(P)
        self._clock = clock
        self._risks: dict[tuple[Loss, Output], Fraction] = {}

    def chance(self, event: Event) -> Fraction:
        self._require_time()
        return super().chance(event)

    def vote(self, i: int, j: int) -> Fraction:
        self._require_time()
        return super().vote(i, j)

    def patterns(self, block: range) -> Iterable[Labelling]:
        """Return only the two heaviest of whole labellings, which settle the mode and any tie."""
        if len(block) < self.n:
            return super().patterns(block)
        heaviest = heapq.nlargest(2, zip(self.P.masses, self._weights), key=itemgetter(1))
        return sorted(labelling for labelling, _ in heaviest)

    def risk(self, loss: Loss, output: Output) -> Fraction:
        """Return a risk, and remember it, since many rules make the same prediction."""
        if (loss, output) not in self._risks:
            self._risks[loss, output] = super().risk(loss, output)
        return self._risks[loss, output]

    def _require_time(self) -> None:
        if self._clock.is_up:
            self._clock.cuts += 1
            raise TimeIsUp(OUT_OF_TIME)

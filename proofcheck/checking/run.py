"""One check of a claim."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from proofcheck.model.question import Question
from proofcheck.progress import Clock
from proofcheck.worstcase.result import WorstCase

Solver = Callable[[Question, Fraction, int | None], WorstCase]  # of a bound, with so many splits


@dataclass(frozen=True)
class Run:
    """The sizes to look at, and the time there is. `solver` runs a user's functions elsewhere."""

    sizes: Sequence[int]
    clock: Clock
    solver: Solver | None = None

    def up_to(self, n: int) -> "Run":
        """The same run on its smaller sizes, or else on n alone, for a part that costs more."""
        return self.at([size for size in self.sizes if size <= n] or [n])

    def at(self, sizes: Iterable[int]) -> "Run":
        return replace(self, sizes=list(sizes))

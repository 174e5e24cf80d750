"""One check of a claim."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from proofcheck.model.question import Question
from proofcheck.progress import Clock
from proofcheck.worstcase.result import WorstCase

Solver = Callable[[Question, Fraction, int | None], WorstCase]  # question, bound, splits


@dataclass(frozen=True)
class Run:
    """The sizes to check, and the time limit. `solver` runs a user's functions in their process."""

    sizes: Sequence[int]
    clock: Clock
    solver: Solver | None = None

    def up_to(self, n: int) -> "Run":
        """Return this run with only its sizes up to n, or with n alone if it has none of those."""
        return self.at([size for size in self.sizes if size <= n] or [n])

    def at(self, sizes: Iterable[int]) -> "Run":
        return replace(self, sizes=list(sizes))

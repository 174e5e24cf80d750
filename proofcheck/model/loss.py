"""The kinds of loss. Each loss is one object, with its conventions and its way to an optimum."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product
from typing import Any, ClassVar

from proofcheck.kernel.expression import EXACT, divide
from proofcheck.model import optimum

from .arithmetic import Formula
from .conventions import (
    ZERO_OVER_ZERO,
)
from .distribution import Distribution
from .outputs import (
    RANKINGS,
    SETS,
    Labelling,
    Output,
    Outputs,
    Ranking,
    all_labellings,
    possible_hits,
)

COUNTS = ("tp", "fp", "fn", "tn", "n")


class Loss(ABC):
    """The base class of losses. A loss is identified by its name."""

    name: str
    conventions: tuple[str, ...]
    outputs: Outputs
    size: int | None = None  # of every output, if that is fixed
    is_tabled: ClassVar[bool] = False  # it is known only by its values
    by_counts: ClassVar[bool] = False  # so its mean on a cell of labellings has a formula

    @abstractmethod
    def __call__(self, y: Labelling, output: Output) -> Fraction: ...

    @abstractmethod
    def best(self, P: Distribution) -> Output:
        """Return an output of least risk."""

    def risk(self, P: Distribution, output: Output) -> Fraction:
        return sum((mass * self(y, output) for y, mass in P.masses.items()), Fraction(0))

    def optima(self, P: Distribution) -> Iterator[Output]:
        """Yield every output of least risk, in lexicographic order."""
        return optimum.by_trying_all(P, self)

    def extremes(self, n: int) -> tuple[Fraction, Fraction]:
        """Return the least and the largest value of the loss."""
        are_alike = self.is_symmetric(n) and not self.outputs.has_groups
        outputs = list(islice(self.outputs.every(n), 1 if are_alike else None))
        values = [self(y, output) for y in all_labellings(n) for output in outputs]
        return min(values), max(values)

    @property
    def code(self) -> Any:
        """The user's function, if the loss is one."""
        return None

    def is_symmetric(self, n: int) -> bool:
        """Return whether the loss treats all labels alike."""
        return True

    def tables(self, n: int) -> dict[str, Any]:
        """Return what a certificate must hold, besides the name, to define this loss."""
        return {}

    def on_top_set(self) -> "SetLoss | None":
        """Return the equivalent set loss, if this loss sees only which labels are in the top K."""
        return None


@dataclass(frozen=True)
class SetLoss(Loss):
    """A formula in the counts, in which 0/0 is 0. `find_optima` lists the best labellings."""

    name: str
    formula: Formula = field(compare=False, repr=False)
    find_optima: Callable[[Distribution, "SetLoss"], Iterator[Labelling]] = field(
        compare=False, repr=False
    )
    conventions: tuple[str, ...] = field(compare=False, repr=False, default=())
    size: int | None = field(compare=False, repr=False, default=None)

    outputs = SETS
    by_counts: ClassVar[bool] = True

    def __call__(self, y: Labelling, h: Labelling) -> Fraction:
        return self.at(len(y), sum(y), sum(h), sum(a & b for a, b in zip(y, h)))

    def at(self, n: int, relevant: int, predicted: int, tp: int) -> Fraction:
        return _value(self.formula, n, relevant, predicted, tp)

    def table(self, n: int, predicted: int) -> list[list[Fraction]]:
        """Return the losses at this predicted size, by [relevant][hits]; 0 if that cannot occur."""
        table = [[Fraction(0)] * (n + 1) for _ in range(n + 1)]
        for relevant, row in enumerate(table):
            for hits in possible_hits(n, relevant, predicted):
                row[hits] = self.at(n, relevant, predicted, hits)
        return table

    def risk(self, P: Distribution, h: Labelling) -> Fraction:
        """Sum the labellings with equal counts as whole numbers, since fractions are slow."""
        support, k, totals = P.support(), sum(h), Counter[tuple[int, int]]()
        for labelset, weight in zip(support.labelsets, support.weights):
            totals[len(labelset), sum(map(h.__getitem__, labelset))] += weight
        losses = (w * self.at(P.n, size, k, hits) for (size, hits), w in totals.items())
        return Fraction(sum(losses), support.scale)

    @property
    def is_typed(self) -> bool:
        """Whether the loss is a formula that a user typed."""
        return ZERO_OVER_ZERO in self.conventions

    def best(self, P: Distribution) -> Labelling:
        """Return the lexicographically first labelling of least risk."""
        return next(self.optima(P))

    def optima(self, P: Distribution) -> Iterator[Labelling]:
        return self.find_optima(P, self)

    def extremes(self, n: int) -> tuple[Fraction, Fraction]:
        sizes = product(range(n + 1), [self.size] if self.size else range(n + 1))
        values = [self.at(n, s, k, hits) for s, k in sizes for hits in possible_hits(n, s, k)]
        return min(values), max(values)

    def zero_over_zero(self, n: int) -> list[dict[str, int]]:
        """Return the counts at which the formula meets 0/0. Raise if it has no value at some."""
        found = []
        for tp, fp, fn in product(range(n + 1), repeat=3):
            if tp + fp + fn <= n:
                counts = counts_of(n, tp + fn, tp + fp, tp)
                if _meets_zero_divisor(self.formula, counts):
                    found.append(counts)
        return found


def counts_of(n: int, relevant: int, predicted: int, tp: int) -> dict[str, int]:
    fp, fn = predicted - tp, relevant - tp
    return dict(zip(COUNTS, (tp, fp, fn, n - tp - fp - fn, n)))


@lru_cache(maxsize=1 << 16)
def _value(formula: Formula, n: int, relevant: int, predicted: int, tp: int) -> Fraction:
    return Fraction(formula.evaluate(counts_of(n, relevant, predicted, tp)))


def _meets_zero_divisor(formula: Formula, counts: dict[str, int]) -> bool:
    divisors = []

    def watched(top: Fraction, bottom: Fraction) -> Fraction:
        divisors.append(bottom)
        return divide(top, bottom)

    formula.evaluate(counts, {**EXACT, "/": watched})
    return 0 in divisors


def _unscaled(relevant: int, n: int) -> int:
    return 1


@dataclass(frozen=True)
class RankingLoss(Loss):
    """A charge for each relevant label, summed and divided by a scale (0/0 is 0), plus `base`.

    `charge` takes the label's rank, the number of relevant labels above it, and the number of
    relevant labels in all. `scale` takes that last number and n.
    """

    name: str
    charge: Callable[[Any, Any, Any], Any] = field(compare=False, repr=False)
    optimum: Callable[[Distribution, "RankingLoss"], Ranking] = field(compare=False, repr=False)
    conventions: tuple[str, ...] = field(compare=False, repr=False, default=())
    scale: Callable[[Any, Any], Any] = field(compare=False, repr=False, default=_unscaled)
    base: int = field(compare=False, repr=False, default=0)
    top_set: SetLoss | None = field(compare=False, repr=False, default=None)

    outputs = RANKINGS

    def __call__(self, y: Labelling, z: Ranking) -> Fraction:
        ranks = [rank for rank, bit in zip(z, y) if bit]
        return self.base + Fraction(self._charges(ranks), self.scale(len(ranks), len(y)) or 1)

    def _charges(self, ranks: list[int]) -> Any:
        return sum(self.charge(rank, above, len(ranks)) for above, rank in enumerate(sorted(ranks)))

    def risk(self, P: Distribution, z: Ranking) -> Fraction:
        support, totals = P.support(), Counter[int]()
        for labelset, weight in zip(support.labelsets, support.weights):
            totals[len(labelset)] += weight * self._charges([z[i] for i in labelset])
        losses = (Fraction(total, self.scale(size, P.n) or 1) for size, total in totals.items())
        return self.base + Fraction(sum(losses), support.scale)

    def best(self, P: Distribution) -> Ranking:
        """Return a ranking of least risk. Ties go to the lower label index."""
        return self.optimum(P, self)

    def extremes(self, n: int) -> tuple[Fraction, Fraction]:
        return self.top_set.extremes(n) if self.top_set else super().extremes(n)

    def on_top_set(self) -> SetLoss | None:
        return self.top_set

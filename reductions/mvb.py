"""The two-correlated multivariate Bernoulli distribution (2-MVB), and its least expected coverage.

All central moments of three or more labels are 0. Ranks count from 1.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from math import lcm, prod
from typing import Any

import numpy as np

from .chains import Values, best_chains, inside, order_down_from
from .errors import ReductionError

MAX_LABELS = 20
Labelling = tuple[int, ...]
Ranks = tuple[int, ...]
Moments = dict[tuple[int, ...], Fraction]  # by sorted labels; a single label has its marginal


@dataclass(frozen=True)
class TwoCorrelated:
    """`covariances` maps pairs i < j to fractions; a pair that is left out has 0."""

    marginals: Sequence[Fraction]
    covariances: Mapping[tuple[int, int], Fraction]

    def __post_init__(self) -> None:
        numbers = [*self.marginals, *self.covariances.values()]
        if any(isinstance(number, float) for number in numbers):
            raise ReductionError("a 2-MVB needs exact numbers: its gaps are below float precision")
        if any(isinstance(p, Fraction | int) and not 0 < p < 1 for p in self.marginals):
            raise ReductionError("each marginal of a 2-MVB must lie strictly between 0 and 1")
        if not all(0 <= i < j < self.n for i, j in self.covariances):
            raise ReductionError(f"a covariance needs labels 0 <= i < j < {self.n}")

    def __hash__(self) -> int:
        return hash((*self.marginals, frozenset(self.covariances.items())))

    @property
    def n(self) -> int:
        return len(self.marginals)

    def mass(self, y: Sequence[int]) -> Fraction:
        """Return a labelling's mass, which may be negative; see `is_valid`."""
        each = [p if bit else 1 - p for p, bit in zip(self.marginals, y, strict=True)]
        pairs = self.covariances.items()
        terms = ((-1) ** (y[i] + y[j]) * delta / (each[i] * each[j]) for (i, j), delta in pairs)
        return prod(each, start=1 + sum(terms, Fraction(0)))

    def masses(self) -> dict[Labelling, Fraction]:
        self._require_small("listing the masses")
        return {y: self.mass(y) for y in product((0, 1), repeat=self.n)}

    def is_valid(self) -> bool:
        """Return whether no mass is negative. Small covariances need no list of the masses."""
        least = [min(p, 1 - p) for p in self.marginals]
        if sum(abs(d) / (least[i] * least[j]) for (i, j), d in self.covariances.items()) <= 1:
            return True
        return min(self.masses().values()) >= 0

    def all_zero(self, labels: Iterable[int]) -> Fraction:
        """Return the probability that none of these labels is relevant."""
        return self._all_zero_so_far(list(labels))[-1]

    def expected_coverage(self, ranks: Sequence[int]) -> Fraction:
        """Each suffix of the ranking that is wholly irrelevant saves one place."""
        if sorted(ranks) != list(range(1, self.n + 1)):
            raise ReductionError(f"a ranking needs the ranks 1 to {self.n}; got {ranks!r}")
        last_first = sorted(range(self.n), key=lambda label: -ranks[label])
        return self.n - sum(self._all_zero_so_far(last_first)[1:], Fraction(0))

    def best_ranking(self) -> Ranks:
        """Return a ranking of least expected coverage, in O(n·2^n) steps on integers."""
        return ranks_of(order_down_from((1 << self.n) - 1, *savings(self)))

    def central_moments(self) -> Moments:
        """Return the central moments that are not 0 by definition."""
        singles: Moments = {(i,): p for i, p in enumerate(self.marginals)}
        return singles | {pair: delta for pair, delta in self.covariances.items() if delta}

    @classmethod
    def from_central_moments(cls, moments: Mapping[tuple[int, ...], Fraction]) -> "TwoCorrelated":
        if higher := [labels for labels, moment in moments.items() if len(labels) > 2 and moment]:
            raise ReductionError(f"the central moment of {higher[0]} is not 0: this is no 2-MVB")
        pairs = {(ij[0], ij[1]): delta for ij, delta in moments.items() if len(ij) == 2 and delta}
        return cls(tuple(_marginals(moments)), pairs)

    def _all_zero_so_far(self, labels: list[int]) -> list[Fraction]:
        independent, correction, found = Fraction(1), Fraction(1), [Fraction(1)]
        for place, v in enumerate(labels):
            independent *= 1 - self.marginals[v]
            correction += sum(self._relative(u, v) for u in labels[:place])
            found.append(independent * correction)
        return found

    def _relative(self, u: int, v: int) -> Fraction:
        delta = self.covariances.get((min(u, v), max(u, v)))
        return delta / ((1 - self.marginals[u]) * (1 - self.marginals[v])) if delta else Fraction(0)

    def _require_small(self, work: str) -> None:
        if self.n > MAX_LABELS:
            raise ReductionError(f"{work} is limited to {MAX_LABELS} labels; got {self.n}")


@lru_cache(maxsize=1)
def savings(P: TwoCorrelated) -> tuple[Values, Values]:
    """Return each subset's all-zero chance on a common scale, and the best chain to each."""
    P._require_small("the coverage solver")
    relative = [[P._relative(u, v) for u in range(v)] for v in range(P.n)]
    scale = lcm(*(x.denominator for row in relative for x in row))
    independent = np.ones(1, dtype=object)
    for q in (1 - p for p in P.marginals):
        independent = np.concatenate([independent * q.denominator, independent * q.numerator])
    values = independent * (scale + inside([[int(x * scale) for x in r] for r in relative], object))
    return values, best_chains(values)


def ranks_of(order: Sequence[int]) -> Ranks:
    return tuple(order.index(label) + 1 for label in range(len(order)))


def central_moments(masses: Mapping[Labelling, Any]) -> Moments:
    """Return each marginal, and E[(Yi - pi)(Yj - pj)...] for each larger set of labels."""
    n = len(next(iter(masses)))
    p: list[Any] = [sum(mass for y, mass in masses.items() if y[i]) for i in range(n)]
    moments: dict[tuple[int, ...], Any] = {(i,): p[i] for i in range(n)}
    for labels in (c for size in range(2, n + 1) for c in combinations(range(n), size)):
        moments[labels] = sum(m * prod(y[i] - p[i] for i in labels) for y, m in masses.items())
    return moments


def from_central_moments(moments: Mapping[tuple[int, ...], Fraction]) -> dict[Labelling, Fraction]:
    """The inverse of `central_moments`. A moment that is left out is 0."""
    p = _marginals(moments)
    terms = {(): Fraction(1)} | {labels: m for labels, m in moments.items() if len(labels) > 1}

    def factor(i: int, bit: int, labels: tuple[int, ...]) -> Fraction | int:
        return 2 * bit - 1 if i in labels else p[i] if bit else 1 - p[i]

    return {
        y: sum(
            (m * prod(factor(i, bit, ls) for i, bit in enumerate(y)) for ls, m in terms.items()),
            Fraction(0),
        )
        for y in product((0, 1), repeat=len(p))
    }


def _marginals(moments: Mapping[tuple[int, ...], Fraction]) -> list[Fraction]:
    n = 1 + max((label for labels in moments for label in labels), default=0)
    if missing := [i for i in range(n) if (i,) not in moments]:
        raise ReductionError(f"the marginal of label {missing[0]} is missing")
    return [moments[i,] for i in range(n)]


@dataclass(frozen=True)
class MinCoverage:
    """Is there a ranking whose expected coverage is at most the threshold?"""

    distribution: TwoCorrelated
    threshold: Fraction

    def accepts(self, witness: Sequence[int]) -> bool:
        return self.distribution.expected_coverage(witness) <= self.threshold

    def witnesses(self) -> list[Ranks]:
        return list(filter(self.accepts, [self.distribution.best_ranking()]))

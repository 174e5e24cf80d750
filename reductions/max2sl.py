"""Max 2-SL: rank the labels so that the first of a random pair comes as late as possible.

Ranks count from 0. Padding labels have weight 0 to every label, so they are never listed: a ranking
gives the ranks of the real labels alone, and padding takes the other places.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import comb

import numpy as np

from .chains import best_chains, inside, order_down_from
from .errors import ReductionError

MAX_LABELS = 25  # besides the padding; the solver then takes 1 GB
Ranks = tuple[int, ...]
Weights = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Max2SL:
    """Is there a ranking whose `value` reaches the threshold? `weights` is a symmetric matrix."""

    weights: Weights
    padding: int = 0
    threshold: int = 0

    def __post_init__(self) -> None:
        rows = tuple(map(tuple, self.weights))
        whole = all(isinstance(weight, int) for row in rows for weight in row)
        if len(rows) < 2 or not whole or rows != tuple(zip(*rows)) or self.padding < 0:
            raise ReductionError("Max 2-SL needs a symmetric integer matrix, and padding >= 0")
        object.__setattr__(self, "weights", rows)

    @property
    def n(self) -> int:
        return len(self.weights)

    def pairs(self) -> Iterator[tuple[int, int, int]]:
        return ((u, v, self.weights[u][v]) for u, v in combinations(range(self.n), 2))

    def value(self, ranks: Sequence[int]) -> int:
        """Return the sum over the pairs of their weight times their smaller rank."""
        places = range(self.n + self.padding)
        if not len(ranks) == len(set(ranks)) == self.n or not all(r in places for r in ranks):
            raise ReductionError(f"a ranking needs {self.n} different ranks below {len(places)}")
        return sum(weight * min(ranks[u], ranks[v]) for u, v, weight in self.pairs())

    def ranks_of(self, before: Sequence[int], after: Sequence[int]) -> Ranks:
        """Rank these labels in order, with all the padding between the two lists."""
        rank = {v: place for place, v in enumerate(before)}
        rank |= {v: place for place, v in enumerate(after, len(before) + self.padding)}
        return tuple(rank[v] for v in range(self.n))

    def optimum(self) -> Ranks:
        """Return a ranking of the largest value, in O(n·2^n) steps."""
        if self.n > MAX_LABELS:
            raise ReductionError(f"the Max 2-SL solver is limited to {MAX_LABELS} real labels")
        return self.ranks_of(*_best_orders(self.weights, self.padding))

    def accepts(self, witness: Sequence[int]) -> bool:
        return self.value(witness) >= self.threshold

    def witnesses(self) -> list[Ranks]:
        return list(filter(self.accepts, [self.optimum()]))

    def normalised(self) -> "PairDistribution":
        """Return a distribution over pairs of labels with the same best rankings."""
        labels, weights = self.n + self.padding, [weight for _, _, weight in self.pairs()]
        shift = min([*weights, 0] if self.padding else weights)
        scale = sum(weights) - shift * comb(labels, 2)

        def mass(weight: int) -> Fraction:
            # If all weights are equal, so are all rankings; the uniform distribution says so.
            return Fraction(weight - shift, scale) if scale else Fraction(1, comb(labels, 2))

        masses = {(u, v): mass(weight) for u, v, weight in self.pairs()}
        return PairDistribution(labels, masses, mass(0) * bool(self.padding), scale, shift)


@lru_cache(maxsize=4)  # the optimum does not depend on the threshold
def _best_orders(weights: Weights, padding: int) -> tuple[list[int], list[int]]:
    """The value is the sum, over the proper suffixes of a ranking, of the weight inside each.

    That is linear in the amount of padding at each gap, so some optimum has it all in one gap.
    """
    n = len(weights)
    largest = (padding + n) * sum(abs(weight) for row in weights for weight in row)
    within = inside(weights, np.int64 if largest < 2**62 else object)
    unpadded = best_chains(within)
    credit = within * padding
    credit += unpadded
    everything = (1 << n) - 1
    before = order_down_from(everything, within, best_chains(within, at_least=credit))
    return before, order_down_from(everything - sum(1 << v for v in before), within, unpadded)


@dataclass(frozen=True)
class PairDistribution:
    """Exactly two labels are relevant. Each pair that holds a padding label has `padding_mass`.

    For the weights that it came from, value = scale·(expected search length) + shift·C(labels, 3).
    """

    labels: int
    masses: dict[tuple[int, int], Fraction]
    padding_mass: Fraction
    scale: int
    shift: int

    def expected_search_length(self, ranks: Sequence[int]) -> Fraction:
        # The smaller ranks of all pairs together sum to C(labels, 3), whatever the ranking.
        extra = ((mass - self.padding_mass, u, v) for (u, v), mass in self.masses.items())
        real = sum(mass * min(ranks[u], ranks[v]) for mass, u, v in extra)
        return real + self.padding_mass * comb(self.labels, 3)

    def expected_coverage(self, ranks: Sequence[int]) -> Fraction:
        """The last relevant label of a ranking is the first of its reverse."""
        last = self.labels - 1
        return last - self.expected_search_length([last - rank for rank in ranks])

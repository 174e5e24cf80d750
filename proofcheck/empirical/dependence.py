"""The pairs of labels that are most strongly correlated."""

import heapq
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from proofcheck.model.exact import ExactStatistics

from .results import Dependence


def strongest_dependencies(
    statistics: ExactStatistics, names: Sequence[str], count: int = 5
) -> tuple[Dependence, ...]:
    """Return the most correlated pairs. Equally strong ones come in the order of their labels."""
    _, _, scale, weights = statistics.P.support()
    together, variances = statistics.pair_weights, [w * (scale - w) for w in weights]

    def pairs() -> Iterator[tuple[float, int, int, int]]:
        for i, j in combinations(range(len(names)), 2):
            if covariance := together[i][j] * scale - weights[i] * weights[j]:
                yield -(covariance**2) / (variances[i] * variances[j]), i, j, covariance

    return tuple(
        Dependence(
            (names[i], names[j]), Fraction(c, scale**2), math.sqrt(-key) * (1 if c > 0 else -1)
        )
        for key, i, j, c in heapq.nsmallest(count, pairs())
    )

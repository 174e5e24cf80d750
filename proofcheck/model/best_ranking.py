"""A ranking of least risk, found without listing all rankings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache, reduce
from math import lcm
from typing import TYPE_CHECKING, Any

import numpy as np

from proofcheck.errors import LimitError

from .distribution import Distribution
from .optimum import as_mask, require_few_steps
from .outputs import Ranking, ranking_of

if TYPE_CHECKING:  # a loss names its way to an optimum, so it imports this module
    from .loss import RankingLoss

MAX_N_PREFIXES = 20


def by_sorting(P: Distribution, loss: RankingLoss) -> Ranking:
    """Sort the labels. The charge must grow with the rank alike on all labellings, up to scale."""
    support = P.support()
    scales = {size: loss.scale(size, P.n) or 1 for size in set(map(len, support.labelsets))}
    unit, rates = lcm(*scales.values()), [0] * P.n
    for labelset, weight in zip(support.labelsets, support.weights):
        rate = weight * (unit // scales[len(labelset)])
        for label in labelset:
            rates[label] += rate
    return ranking_of(sorted(range(P.n), key=lambda label: -rates[label]))


def by_top_set(P: Distribution, loss: RankingLoss) -> Ranking:
    """Return a best ranking for a loss at K, with the labels of each part in index order."""
    assert loss.top_set
    assert loss.top_set.size
    is_low = [rank > loss.top_set.size for rank in by_sorting(P, loss)]
    return ranking_of(sorted(range(P.n), key=is_low.__getitem__))


def by_subsets(P: Distribution, loss: RankingLoss) -> Ranking:
    """Solve any ranking loss by dynamic programming over the set of labels placed so far."""
    n, support = P.n, P.support()
    require_few_steps(10 * n * 2**n, P, loss)
    having = [
        [(frozenset(y), w) for y, w in zip(support.labelsets, support.weights) if label in y]
        for label in range(n)
    ]

    @cache
    def charge(rank: int, above: int, relevant: int) -> Fraction:
        return Fraction(loss.charge(rank, above, relevant), loss.scale(relevant, n) or 1)

    @cache
    def best_after(placed: frozenset[int]) -> tuple[Fraction, tuple[int, ...]]:
        options = []
        for label in (label for label in range(n) if label not in placed):
            weights = Counter[tuple[int, int]]()
            for y, weight in having[label]:
                weights[len(y & placed), len(y)] += weight
            cost, order = best_after(placed | {label})
            cost += sum(w * charge(len(placed) + 1, *counts) for counts, w in weights.items())
            options.append((cost, (label, *order)))
        return min(options, default=(Fraction(0), ()))

    return ranking_of(best_after(frozenset())[1])


def for_coverage(P: Distribution, loss: RankingLoss) -> Ranking:
    """Minimise coverage: each prefix of the ranking costs 1 if a relevant label lies outside it."""
    return _by_prefixes(P, loss, lambda within: within[-1] - within)


def for_search_length(P: Distribution, loss: RankingLoss) -> Ranking:
    """Minimise search length: a prefix costs 1 if some labels are relevant, but none within it."""
    return _by_prefixes(P, loss, lambda within: within[::-1] - within[0])


def _by_prefixes(P: Distribution, loss: RankingLoss, costs: Callable[[Any], Any]) -> Ranking:
    """Minimise the total cost of the prefixes. `costs` gets the mass within each set of labels.

    Sets of labels are the indices of arrays, with label i at bit i.
    """
    n, scale = P.n, P.support().scale
    if n > MAX_N_PREFIXES:
        raise LimitError(
            f"the exact optimum for {loss.name} is NP-hard, and limited to {MAX_N_PREFIXES} "
            f"labels; got {n}. The optimum for rank loss is cheap"
        )
    within = np.zeros(1 << n, dtype=np.int64 if scale * n < 2**62 else object)
    for y, weight in zip(P.masses, P.support().weights):
        within[as_mask(y[::-1])] = weight
    for label in range(n):  # each set gets the mass of all its subsets
        halves = within.reshape(-1, 2, 1 << label)
        halves[:, 1] += halves[:, 0]
    to_pay = costs(within)
    sizes = np.bitwise_count(np.arange(1 << n))
    for size in reversed(range(n)):
        prefixes = np.flatnonzero(sizes == size)
        never = np.full(len(prefixes), scale * n, dtype=within.dtype)
        longer = (np.where(prefixes >> i & 1, never, to_pay[prefixes | 1 << i]) for i in range(n))
        to_pay[prefixes] += reduce(np.minimum, longer)
    order: list[int] = []
    while len(order) < n:
        above, left = sum(1 << i for i in order), (i for i in range(n) if i not in order)
        order.append(min(left, key=lambda i: to_pay[above | 1 << i]))
    return ranking_of(order)

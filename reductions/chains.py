"""Rankings as chains of suffixes, and the best chain by dynamic programming over subsets.

An array holds one integer for each subset, indexed by its bit mask. It has the dtype `object`
wherever 64 bits might not do.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Values = NDArray[Any]


def members(subset: int) -> list[int]:
    return [v for v in range(subset.bit_length()) if subset >> v & 1]


def inside(weights: Sequence[Sequence[int]], dtype: DTypeLike) -> Values:
    """Return the total weight of the pairs within each subset."""
    totals = np.zeros(1, dtype)
    for v, row in enumerate(weights):
        to_v = np.zeros(1, dtype)
        for weight in row[:v]:
            to_v = np.concatenate([to_v, to_v + weight])
        totals = np.concatenate([totals, totals + to_v])
    return totals


def best_chains(values: Values, at_least: Values | None = None) -> Values:
    """Return, for each subset, the largest sum along a chain that grows to it one by one.

    With `at_least`, a chain may also start at any subset, with that credit. It is overwritten.
    """
    best = values.copy() if at_least is None else at_least
    for subsets in _layers(len(values).bit_length() - 1):
        rest, below = subsets.copy(), None
        while rest[0]:
            lowest = rest & -rest
            rest ^= lowest
            smaller = best[subsets ^ lowest]
            below = smaller if below is None else np.maximum(below, smaller)
        grown = values[subsets] + below
        best[subsets] = grown if at_least is None else np.maximum(grown, best[subsets])
    return best


def _layers(n: int) -> Iterator[NDArray[np.int32]]:
    """Return the subsets of each size from 1 to n."""
    sizes = np.bitwise_count(np.arange(1 << n, dtype=np.int32))
    return (np.flatnonzero(sizes == size).astype(np.int32) for size in range(1, n + 1))


def removable(subset: int, values: Values, best: Values) -> list[int]:
    """Return the members that a best chain to this subset may add last."""
    return [v for v in members(subset) if best[subset ^ 1 << v] + values[subset] == best[subset]]


def order_down_from(subset: int, values: Values, best: Values) -> list[int]:
    """Return the members in the order in which a best chain drops them: the best-ranked first."""
    order = []
    while subset and (choices := removable(subset, values, best)):
        order.append(choices[0])
        subset ^= 1 << choices[0]
    return order

"""The best value of a Max 2-SL instance for each way of lying around the padding.

The labels before all the padding are A, those after it B, and those amid it C. Sets are bit masks.
"""

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

from .chains import best_chains, inside, members
from .max2sl import Max2SL, Ranks


class Partition(NamedTuple):
    after: int  # B
    amid: int  # C


class PartitionValues:
    """The best value for each partition, in O(n·3^n) steps. It needs two labels of padding."""

    def __init__(self, instance: Max2SL) -> None:
        self._spare, everything = instance.padding - 2, (1 << instance.n) - 1
        within = inside(instance.weights, object)
        self._within, self._below = within.tolist(), best_chains(within).tolist()
        self._above = (best_chains(within[::-1])[::-1] - within - within[everything]).tolist()
        # The best chain from B up to B with C, before and after the spare padding is placed.
        self._chains: dict[Partition, tuple[int, int]] = {}
        for after, amid in product(range(everything + 1), repeat=2):
            if not after & amid:
                ways = [self._through(Partition(after, amid), v) for v in members(amid)]
                start = 0, self._spare * self._within[after]
                plain, padded = map(max, zip(*ways)) if ways else start
                self._chains[Partition(after, amid)] = plain, padded

    def __iter__(self) -> Iterator[Partition]:
        return iter(self._chains)

    def best(self, partition: Partition, first: int | None = None) -> int:
        """Return a partition's best value; with `first`, where that label is the lowest of C."""
        after, top = partition.after, partition.after | partition.amid
        _, chain = self._chains[partition] if first is None else self._through(partition, first)
        fences = self._within[after] + self._within[top]  # one padding label on each side of C
        return int(self._below[after] + chain + fences + self._above[top])

    def _through(self, partition: Partition, first: int) -> tuple[int, int]:
        weight = self._within[partition.after | partition.amid]
        plain, padded = self._chains[Partition(partition.after, partition.amid ^ 1 << first)]
        return plain + weight, max(padded, plain + self._spare * weight) + weight


def extreme_rankings(instance: Max2SL, partition: Partition) -> Iterator[Ranks]:
    """Return the rankings with this partition whose spare padding is all in one gap."""
    before = (1 << instance.n) - 1 - partition.after - partition.amid
    orders = (permutations(members(part)) for part in (before, partition.amid, partition.after))
    for a, c, b in product(*orders):
        for gap in range(len(c) + 1):
            shifts = [0] * len(a) + [1] * gap + [instance.padding - 1] * (len(c) - gap)
            shifts += [instance.padding] * len(b)
            rank = {v: place + shifts[place] for place, v in enumerate([*a, *c, *b])}
            yield tuple(rank[v] for v in range(instance.n))

"""The statistics of one distribution, as fractions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import islice
from math import lcm

from .distribution import Distribution
from .losses import Loss, SetLoss
from .optimum import best_labellings
from .outputs import Labelling, Output
from .statistics import Decidable, Event


class ExactStatistics(Decidable):
    """A set of labellings with mass is held as an integer, one bit for each."""

    def __init__(self, P: Distribution) -> None:
        self.P, self.n = P, P.n
        self._scale = lcm(*(mass.denominator for mass in P.masses.values()))
        self._weights = [int(mass * self._scale) for mass in P.masses.values()]
        self._where_relevant = [_bit_set(column) for column in zip(*P.masses)]
        self._where_weight: Counter[int] = Counter()
        for place, weight in enumerate(self._weights):
            self._where_weight[weight] |= 1 << place

    def chance(self, event: Event) -> Fraction:
        if len(event) == self.n:
            return self.P.masses.get(tuple(event[i] for i in range(self.n)), Fraction(0))
        where = -1
        for label, bit in event.items():
            where &= self._where_relevant[label] if bit else ~self._where_relevant[label]
        weight = sum(w * (where & having).bit_count() for w, having in self._where_weight.items())
        return Fraction(weight, self._scale)

    def chance_of_size(self, size: int) -> Fraction:
        return sum((mass for y, mass in self.P.masses.items() if sum(y) == size), Fraction(0))

    def vote(self, i: int, j: int) -> Fraction:
        for_i, for_j = self.chance({i: 1, j: 0}), self.chance({i: 0, j: 1})
        return for_i / (for_i + for_j) if for_i + for_j else Fraction(1, 2)

    def risk(self, loss: Loss, output: Output) -> Fraction:
        losses = (weight * loss(y, output) for y, weight in zip(self.P.masses, self._weights))
        return Fraction(sum(losses), self._scale)

    def patterns(self, block: range) -> Iterable[Labelling]:
        return sorted({y[block.start : block.stop] for y in self.P.masses})

    def contenders(self, loss: SetLoss) -> Iterable[Labelling]:
        return islice(self.optima(loss), 2)

    def optima(self, loss: SetLoss) -> Iterator[Labelling]:
        return best_labellings(self.P, loss)


def _bit_set(bits: Iterable[int]) -> int:
    return int("".join(map(str, bits))[::-1], 2)

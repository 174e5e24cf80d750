"""The statistics of one distribution, as fractions."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import lcm

import numpy as np

from .distribution import Distribution
from .loss import Loss
from .outputs import Labelling, Output
from .statistics import Decidable, Event

_FEW_LABELS = 24  # up to here, a table of all pairs costs more than it saves
_BLOCK = 2048  # labellings in one matrix product


class ExactStatistics(Decidable):
    """The statistics of P. A set of its labellings is held as an integer, with one bit for each."""

    def __init__(self, P: Distribution) -> None:
        self.P, self.n = P, P.n
        self._labelsets, self._weights, self._scale, self._label_weights = P.support()

    @cached_property
    def _where_bit(self) -> list[tuple[int, int]]:
        """For each label, the labellings in which it is 0 and those in which it is 1."""
        where = [0] * self.n
        for place, labelset in enumerate(self._labelsets):
            for label in labelset:
                where[label] |= 1 << place
        everywhere = (1 << len(self._labelsets)) - 1
        return [(everywhere ^ relevant, relevant) for relevant in where]

    @cached_property
    def _where_weight(self) -> Counter[int]:
        where: Counter[int] = Counter()
        for place, weight in enumerate(self._weights):
            where[weight] |= 1 << place
        return where

    @cached_property
    def pair_weights(self) -> list[list[int]]:
        """[i][j] is the chance that both labels are relevant, times the scale of the support."""
        labels = range(self.n)
        if self.n <= _FEW_LABELS or self._scale >= 2**53:
            return [[self._weight({i: 1, j: 1}) for j in labels] for i in labels]
        together = np.zeros((self.n, self.n))  # whole numbers below 2^53 are exact as floats
        for start in range(0, len(self._weights), _BLOCK):
            weights = np.array(self._weights[start : start + _BLOCK], dtype=float)
            bits = np.zeros((len(weights), self.n))
            for row, labelset in zip(bits, self._labelsets[start : start + _BLOCK]):
                row[list(labelset)] = 1
            together += (bits.T * weights) @ bits
        return list(together.astype(np.int64).tolist())

    def _weight(self, event: Event) -> int:
        where, where_bit = -1, self._where_bit
        for label, bit in event.items():
            if not (where := where & where_bit[label][bit]):
                return 0
        return sum(w * (where & having).bit_count() for w, having in self._where_weight.items())

    def chance(self, event: Event) -> Fraction:
        if len(event) == self.n:
            return self.P.masses.get(tuple(map(event.__getitem__, range(self.n))), Fraction(0))
        return Fraction(self._weight(event), self._scale) if event else Fraction(1)

    def marginal(self, i: int) -> Fraction:
        return Fraction(self._label_weights[i], self._scale)

    def total(self, term: Callable[[int], Fraction], without: int | None = None) -> Fraction:
        """Sum over one denominator, since reducing each partial sum is slow for many labels."""
        terms = [term(j) for j in range(self.n) if j != without]
        unit = lcm(*{value.denominator for value in terms})
        return Fraction(sum(value.numerator * (unit // value.denominator) for value in terms), unit)

    def chance_of_size(self, size: int) -> Fraction:
        weights = (
            w for labelset, w in zip(self._labelsets, self._weights) if len(labelset) == size
        )
        return Fraction(sum(weights), self._scale)

    def vote(self, i: int, j: int) -> Fraction:
        both = self.pair_weights[i][j]
        for_i, for_j = self._label_weights[i] - both, self._label_weights[j] - both
        return Fraction(for_i, for_i + for_j) if for_i + for_j else Fraction(1, 2)

    def risk(self, loss: Loss, output: Output) -> Fraction:
        return loss.risk(self.P, output)

    def patterns(self, block: range) -> Iterable[Labelling]:
        return sorted({y[block.start : block.stop] for y in self.P.masses})

    def contenders(self, loss: Loss) -> Iterable[Output]:
        return islice(self.optima(loss), 2)

    def optima(self, loss: Loss) -> Iterator[Output]:
        return loss.optima(self.P)

"""Distributions that treat the labels within each group alike.

A cell holds the labellings with the same number of relevant labels in each group. Such a
distribution is a mixture of the uniform distributions on cells, so a linear statistic is known
once its mean on each cell is. With one label to a group, a cell is one labelling and every
distribution is covered.
"""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import product
from math import comb, lcm, perm, prod
from typing import NamedTuple

from ..limits import MAX_STORED_BITS, common_denominator, require_at_most
from .forms import Event, Form, Risk, Size, Statistics
from .outputs import Output

Groups = tuple[tuple[int, ...], ...]

_BITS_OF_A_SLOT = 64


class Means(NamedTuple):
    """A mean for each cell, over one denominator."""

    numerators: list[int]
    denominator: int


class Cells(Statistics):
    """The cells of a partition of the labels, numbered in the order of `counts`."""

    def __init__(self, groups: Groups) -> None:
        super().__init__(sum(map(len, groups)))
        self.groups = groups
        self.leaders = [group[0] for group in groups]  # each speaks for its group
        self.size = prod(len(group) + 1 for group in groups)
        self._known: dict[Hashable, Means] = {}
        self._stored_bits = 0

    def counts(self) -> Iterator[tuple[int, ...]]:
        """Yield, for each cell, the number of relevant labels in each group."""
        return product(*(range(len(group) + 1) for group in self.groups))

    def representatives(self) -> list[Output]:
        """Return each cell's labelling in which the relevant labels come first in their groups."""
        labellings = []
        for counts in self.counts():
            relevant = {i for group, count in zip(self.groups, counts) for i in group[:count]}
            labellings.append(tuple(int(i in relevant) for i in range(self.n)))
        return labellings

    def means(self, form: Form) -> Means:
        """Return the mean on each cell of a form that holds no votes."""
        terms = [(c, self._means_of(statistic)) for statistic, c in form.terms.items()]
        denominator = common_denominator(c.denominator * means.denominator for c, means in terms)
        totals = [0] * self.size
        for c, means in terms:
            scale = c.numerator * (denominator // (c.denominator * means.denominator))
            totals = [total + scale * x for total, x in zip(totals, means.numerators)]
        return Means(totals, denominator)

    def _means_of(self, statistic: Hashable) -> Means:
        if statistic not in self._known:
            means = self._known[statistic] = self._compute(statistic)
            self._stored_bits += sum(x.bit_length() + _BITS_OF_A_SLOT for x in means.numerators)
            require_at_most(MAX_STORED_BITS, self._stored_bits, "the memory for one case in bits")
        return self._known[statistic]

    def _compute(self, statistic: Hashable) -> Means:
        if isinstance(statistic, Event):
            return self._event(statistic.pattern)
        if isinstance(statistic, Size):
            return Means([int(sum(counts) == statistic.relevant) for counts in self.counts()], 1)
        assert isinstance(statistic, Risk)
        if statistic.loss.by_counts:
            return self._set_risk(statistic)
        # Any other loss may tell all labels apart, so here a cell is one labelling.
        losses = [Fraction(statistic.loss.of(y, statistic.output)) for y in self.representatives()]
        denominator = lcm(*(loss.denominator for loss in losses))
        return Means([int(loss * denominator) for loss in losses], denominator)

    def _event(self, pattern: str) -> Means:
        """Return an event's chances, by drawing each group's named labels without replacement."""
        numerators, denominator = [1], 1
        for group in self.groups:
            m, named = len(group), [pattern[i] for i in group]
            ones, zeros = named.count("1"), named.count("0")
            draws = [perm(k, ones) * perm(m - k, zeros) for k in range(m + 1)]
            numerators = [x * ways for x in numerators for ways in draws]
            denominator *= perm(m, ones + zeros)
        return Means(numerators, denominator)

    def _set_risk(self, risk: Risk) -> Means:
        """Return a set's risks. Within each group, the number of hits is hypergeometric."""
        outcomes, denominator = [(0, 0, 0, 1)], 1  # (cell, relevant, hits, ways)
        for group in self.groups:
            m, r = len(group), sum(risk.output[i] for i in group)
            draws = [
                (k, t, comb(k, t) * comb(m - k, r - t))
                for k in range(m + 1)
                for t in range(max(0, k + r - m), min(k, r) + 1)
            ]
            outcomes = [
                (cell * (m + 1) + k, relevant + k, hits + t, w * ways)
                for cell, relevant, hits, w in outcomes
                for k, t, ways in draws
            ]
            denominator *= comb(m, r)
        loss, numerators = risk.loss.table[sum(risk.output)], [0] * self.size
        for cell, relevant, hits, ways in outcomes:
            numerators[cell] += ways * loss[relevant][hits]
        return Means(numerators, denominator * risk.loss.denominator)

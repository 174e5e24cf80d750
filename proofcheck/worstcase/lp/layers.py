"""A true distribution and an estimate of it, as one point of a space.

Each cell comes three times: for the mass that the two share, for half of what only the truth has,
and for half of what only the estimate has. The last two layers are equally heavy, so all sums to 1.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np

from proofcheck.kernel.one_n.forms import MOVED, Estimated, Event, Form, of_estimate
from proofcheck.model.outputs import Groups, Labelling
from proofcheck.model.question import Question

from .cells import Cells, Means
from .space import Point, Space

_IMBALANCE = "imbalance"
BALANCE = {"balance +": Form({_IMBALANCE: 1}), "balance -": Form({_IMBALANCE: -1})}
_TRUTH, _ESTIMATE = (1, 2, 0), (1, 0, 2)


class _LayeredCells(Cells):
    def __init__(self, groups: Groups) -> None:
        super().__init__(groups)
        self.plain = Cells(groups)
        self.count *= 3
        self.counts = self.plain.counts * 3

    @cached_property
    def corners(self) -> np.ndarray:
        return np.concatenate([self.plain.corners + k * self.plain.count for k in range(3)])

    def means(self, statistic: Hashable, kind: type) -> Means:
        everything = Event("." * self.n)
        whole: dict[Hashable, tuple[int, ...]] = {MOVED: (0, 1, 1), _IMBALANCE: (0, 1, -1)}
        whole |= dict.fromkeys([everything, Estimated(everything)], (1, 1, 1))
        if statistic in whole:
            statistic, layers = everything, whole[statistic]
        elif isinstance(statistic, Estimated):
            statistic, layers = statistic.statistic, _ESTIMATE
        else:
            layers = _TRUTH
        means = self.plain.means(statistic, kind)
        row: np.ndarray = np.zeros(self.plain.count, dtype=kind)
        row[means.columns] = means.numerators
        numerators = np.concatenate([factor * row for factor in layers])
        return Means(slice(self.count), numerators, means.denominator, 2 * means.peak)


class LayeredSpace(Space):
    cells_of = _LayeredCells

    def patterns(self, block: range) -> Iterable[Labelling]:
        return dict.fromkeys(super().patterns(block))

    def truth(self, point: Point) -> Point:
        return self._collapsed(point, _TRUTH)

    def estimate(self, point: Point) -> Point:
        return self._collapsed(point, _ESTIMATE)

    def _collapsed(self, point: Point, layers: tuple[int, ...]) -> Point:
        masses = defaultdict[int, Fraction](Fraction)
        for column, mass in point.items():
            layer, cell = divmod(column, self.cells.count // 3)
            masses[cell] += layers[layer] * mass
        return {cell: mass for cell, mass in masses.items() if mass}


def nearness(question: Question, space: Space) -> Iterator[tuple[str, Form]]:
    """Yield forms that are all >= 0 when the estimate is within the error of the truth."""
    room = question.tolerance * space.one()
    yield from BALANCE.items()
    if question.error and question.error.kind == "tv":
        yield "error", room - Form({MOVED: 1})
        return
    for i in space.labels():
        offset = of_estimate(space.marginal(i)) - space.marginal(i)
        yield from ((f"error {i + 1} low", room + offset), (f"error {i + 1} high", room - offset))

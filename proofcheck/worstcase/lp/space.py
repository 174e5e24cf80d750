"""The model's statistics as linear forms, and those forms as rows of a matrix.

There is a column for the mass of each cell, then one for each vote between groups, then one for a
slack variable.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofcheck.kernel.one_n.forms import Event, Form, Risk, Size, Vote, combination
from proofcheck.model.loss import Loss
from proofcheck.model.outputs import Groups, Labelling, Output, all_labellings
from proofcheck.model.statistics import Statistics
from proofcheck.worstcase.lp.cells import Cells, CornerCells, Means, on_one_column

Integers = NDArray[Any]  # Python integers, which cannot overflow
Floats = NDArray[np.float64]
Point = Mapping[int, Fraction]  # the columns that are not 0

SLACK = Form({"slack": 1})
MAX_ROWS = 512  # that a space remembers


class Space(Statistics):
    cells_of = Cells

    def __init__(self, groups: Groups) -> None:
        self.groups, self.cells = groups, self.cells_of(groups)
        self.n = self.cells.n
        self.pairs = [Vote(*pair) for pair in combinations(self.labels(), 2)]
        others: list[Hashable] = [*self.pairs, *SLACK.terms]
        self.column_of = {other: column for column, other in enumerate(others, self.cells.count)}
        self.width = self.cells.count + len(others)
        self._leader = {label: group[0] for group in groups for label in group}
        self._known: dict[type, dict[Hashable, Means]] = {float: {}, object: {}}
        self._one = self.chance({})
        self._rows: dict[Form, Floats] = {}

    # The statistics

    def chance(self, event: Mapping[int, int]) -> Form:
        pattern = ["."] * self.n
        for label, bit in event.items():
            pattern[label] = "01"[bit]
        return Form({Event("".join(pattern)): 1})

    def one(self) -> Form:
        return self._one

    def chance_of_size(self, size: int) -> Form:
        return Form({Size(size): 1})

    def vote(self, i: int, j: int) -> Form:
        i, j = self._leader[i], self._leader[j]
        if i == j:
            return Fraction(1, 2) * self._one
        return Form({Vote(i, j): 1}) if i < j else self._one - Form({Vote(j, i): 1})

    def risk(self, loss: Loss, output: Output) -> Form:
        return Form({Risk(loss, output): 1})

    def labels(self) -> Sequence[int]:
        return [group[0] for group in self.groups]

    def total(self, term: Callable[[int], Form], without: int | None = None) -> Form:
        kept = ([label for label in group if label != without] for group in self.groups)
        return combination((len(labels), term(labels[0])) for labels in kept if labels)

    def patterns(self, block: range) -> Iterable[Labelling]:
        return self.cells.representatives if len(block) == self.n else all_labellings(len(block))

    def masses(self, point: Point) -> Point:
        """Return the point without its votes and its slack."""
        return {column: mass for column, mass in point.items() if column < self.cells.count}

    def truth(self, point: Point) -> Point:
        """Return the masses of the true distribution."""
        return point

    def estimate(self, point: Point) -> Point:
        """Return the masses of the distribution that the rule sees."""
        return point

    # Forms as rows

    def approximate(self, form: Form) -> Floats:
        """Return a form's row in floats. It is cached, as a region's programs share many forms."""
        if form not in self._rows:
            if len(self._rows) == MAX_ROWS:
                self._rows.clear()
            self._rows[form] = self._approximate(form)
        return self._rows[form]

    def _approximate(self, form: Form) -> Floats:
        row = np.zeros(self.width)
        for statistic, coefficient in form.terms.items():
            columns, numerators, denominator, _ = self._means(statistic, float)
            factor = coefficient.numerator / (coefficient.denominator * denominator)
            row[columns] += factor * numerators
        row.flags.writeable = False
        return row

    def exact(self, form: Form) -> tuple[Integers, int]:
        """Return a form's row as whole numerators, and their common denominator."""
        terms = [(c, self._means(statistic, object)) for statistic, c in form.terms.items() if c]
        denominator = lcm(*(c.denominator * means.denominator for c, means in terms))
        row = np.zeros(self.width, dtype=object)
        for c, means in terms:
            scale = c.numerator * (denominator // (c.denominator * means.denominator))
            row[means.columns] += scale * means.numerators
        return row, denominator

    def value(self, form: Form, point: Point) -> Fraction:
        row, denominator = self.exact(form)
        return Fraction(sum(row[column] * x for column, x in point.items()), denominator)

    def compare_maximum(self, form: Form, value: Fraction) -> int:
        """Return the sign of a form's maximum less a value. Floats decide only the clear cases."""
        gap = float(self._maximum(self.approximate(form))) - float(value)
        magnitude = sum(abs(float(c)) * self._means(s, float).peak for s, c in form.terms.items())
        if abs(gap) > 1e-9 * magnitude + 1e-200:
            return 1 if gap > 0 else -1
        row, denominator = self.exact(form)
        maximum = Fraction(self._maximum(row), denominator)
        return (maximum > value) - (maximum < value)

    def _maximum(self, row: NDArray[Any]) -> Any:
        """Return the maximum over all mixtures of cells, with the other columns in [0, 1]."""
        return row[: self.cells.count].max() + np.maximum(row[self.cells.count :], 0).sum()

    def _means(self, statistic: Hashable, kind: type) -> Means:
        known = self._known[kind]
        if statistic not in known:
            if statistic in self.column_of:
                known[statistic] = on_one_column(self.column_of[statistic], 1, kind)
            else:
                known[statistic] = self.cells.means(statistic, kind)
        return known[statistic]


class CornerSpace(Space):
    cells_of = CornerCells

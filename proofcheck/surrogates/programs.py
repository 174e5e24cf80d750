"""The linear programs over distributions on a few outcomes, solved exactly."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from proofcheck.kernel.surrogates.certificate import Multipliers, Vector
from proofcheck.worstcase.lp.highs import propose
from proofcheck.worstcase.lp.simplex import maximise


class Maximum(NamedTuple):
    """If `value` is None, nothing is feasible. `point` has the masses, and then any other entry."""

    value: Fraction | None
    point: Vector
    multipliers: Multipliers


def _whole(row: Sequence[Fraction]) -> tuple[list[int], int]:
    scale = lcm(*(x.denominator for x in row))
    return [x.numerator * (scale // x.denominator) for x in row], scale


class Constraints:
    """No row is negative on a point, whose first `outcomes` entries are a distribution."""

    def __init__(self, rows: Sequence[Vector], outcomes: int) -> None:
        wholes, self.scales = zip(*map(_whole, rows))
        self.exact: Any = np.array(wholes, dtype=object)
        self.floats, self.outcomes = np.array(rows, dtype=float), outcomes

    def estimate(self, objective: Vector) -> Any:
        return propose(
            np.array(objective, dtype=float), self.floats, self.outcomes, np.arange(self.outcomes)
        )

    def maximum(self, objective: Vector) -> Maximum:
        start, (c, scale), width = self.estimate(objective), _whole(objective), len(objective)
        total = np.array([int(k < self.outcomes) for k in range(width)], dtype=object)
        value, point, weights = maximise(
            np.array(c, dtype=object), self.exact, total, start.basic_columns, start.tight_rows
        )
        return Maximum(
            None if value is None else value / scale,
            tuple(point.get(k, Fraction(0)) for k in range(width)),
            {row: weight * self.scales[row] / scale for row, weight in weights.items()},
        )

"""The simplex method in exact arithmetic, started from a basis that is usually optimal already.

It maximises c·x subject to A·x >= 0, x >= 0 and e·x = 1. Variables are numbered with the columns
first and the rows' slacks after them. Bland's rule, the lowest number first, prevents cycling.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat

from proofcheck.worstcase.lp.space import Integers


class Optimum(NamedTuple):
    """An optimum with its multipliers; or, if `value` is None, a ray that shows there is none."""

    value: Fraction | None
    point: dict[int, Fraction]
    weights: dict[int, Fraction]  # by row


class _Vector(NamedTuple):
    """An entry for each variable, over one positive denominator."""

    entries: Integers
    denominator: int

    def at(self, variable: int) -> Fraction:
        return Fraction(self.entries[variable], self.denominator)


class _Basis:
    """The basic columns, and the rows that are tight. The row e·x = 1 is always tight."""

    def __init__(self, A: Integers, e: Integers, columns: Iterable[int], tight: Iterable[int]):
        self.A, self.rows = A, np.vstack([A, e])
        self.height, self.width = A.shape
        # Keep an invertible part of the proposal: in exact arithmetic it may be singular.
        self.columns, self.tight = list(columns), [self.height, *tight]
        if not e[self.columns].any():
            self.columns.insert(0, 0)
        self.columns = [self.columns[k] for k in _pivots(self._matrix())]
        self.tight = [self.tight[k] for k in _pivots(self._matrix().transpose())]

    def _matrix(self) -> fmpz_mat:
        return fmpz_mat(self.rows[np.ix_(self.tight, self.columns)].tolist())

    def response(self, variable: int) -> _Vector:
        """Return how the variables move as a non-basic one rises; for e·x, the basic solution."""
        if variable < self.width:
            right = -self.rows[self.tight, variable]
        else:
            right = np.array([int(row == variable - self.width) for row in self.tight], object)
        x = np.zeros(self.width, dtype=object)
        x[self.columns], denominator = _solve(self._matrix(), right)
        moved = self.columns
        if variable < self.width:
            x[variable], moved = denominator, [*moved, variable]
        return _Vector(np.concatenate([x, self.A[:, moved] @ x[moved]]), denominator)

    def solution(self) -> _Vector:
        return self.response(self.width + self.height)

    def reduced(self, cost: Integers) -> _Vector:
        """Rewrite a cost on all variables in terms of the non-basic ones."""
        priced = np.flatnonzero(cost[self.width :])
        on_columns = cost[: self.width] + cost[self.width + priced] @ self.A[priced]
        y, denominator = _solve(self._matrix().transpose(), on_columns[self.columns])
        on_slacks = np.zeros(self.height + 1, dtype=object)
        on_slacks[self.tight] = y
        used = np.flatnonzero(on_slacks)
        on_columns = denominator * on_columns - on_slacks[used] @ self.rows[used]
        return _Vector(np.concatenate([on_columns, on_slacks[:-1]]), denominator)

    def pivot(self, entering: int, leaving: int) -> None:
        if entering < self.width:
            self.columns.append(entering)
        else:
            self.tight.remove(entering - self.width)
        if leaving < self.width:
            self.columns.remove(leaving)
        else:
            self.tight.append(leaving - self.width)


def maximise(
    c: Integers, A: Integers, e: Integers, columns: Iterable[int], tight: Iterable[int]
) -> Optimum:
    """Solve a bounded program from any proposed basis. `e[0]` must not be 0."""
    basis = _Basis(A, e, columns, tight)
    cost = np.concatenate([c, np.zeros(basis.height, dtype=object)])
    if (ray := _make_feasible(basis, cost)) is not None:
        return Optimum(None, {}, ray)
    while True:
        x, reduced = basis.solution(), basis.reduced(cost)
        gaining = np.flatnonzero(reduced.entries > 0).tolist()
        if not gaining:
            point = {j: x.at(j) for j in sorted(basis.columns) if x.entries[j]}
            value = Fraction(sum(c[j] * mass for j, mass in point.items()))
            return Optimum(value, point, _row_weights(basis, reduced))
        step = basis.response(gaining[0])
        falling = np.flatnonzero(step.entries < 0).tolist()
        basis.pivot(gaining[0], min(falling, key=lambda v: x.at(v) / -step.at(v)))


def _make_feasible(basis: _Basis, cost: Integers) -> dict[int, Fraction] | None:
    """Run the dual simplex method, on a cost shifted to suit it. Return a ray if it fails."""
    shifted = None
    while negative := np.flatnonzero(basis.solution().entries < 0).tolist():
        if shifted is None:
            shifted = np.minimum(basis.reduced(cost).entries, 0)
        leaving = negative[0]
        unit = np.zeros(len(cost), dtype=object)
        unit[leaving] = 1
        row, reduced = basis.reduced(unit), basis.reduced(shifted)
        raising = np.flatnonzero(row.entries > 0).tolist()
        if not raising:
            own = {leaving - basis.width: Fraction(1)} if leaving >= basis.width else {}
            return _row_weights(basis, row) | own
        basis.pivot(min(raising, key=lambda v: -reduced.at(v) / row.at(v)), leaving)
    return None


def _row_weights(basis: _Basis, reduced: _Vector) -> dict[int, Fraction]:
    rows = np.flatnonzero(reduced.entries[basis.width :]).tolist()
    return {row: -reduced.at(basis.width + row) for row in rows}


def _solve(matrix: fmpz_mat, right: Integers) -> tuple[list[int], int]:
    numerators, denominator = matrix.solve(fmpz_mat([[b] for b in right])).numer_denom()
    return [int(x) for x in numerators.entries()], int(denominator)


def _pivots(matrix: fmpz_mat) -> list[int]:
    """Return the first columns that are linearly independent and span the rest."""
    if matrix.rank() == matrix.ncols():
        return list(range(matrix.ncols()))
    echelon, _, rank = matrix.rref()
    return [next(k for k, x in enumerate(row) if x) for row in echelon.tolist()[:rank]]

"""Advice from HiGHS on maximising c·x subject to A·x >= 0, x >= 0, and the cells summing to 1."""

import math
import threading
from dataclasses import dataclass
from typing import Any

import highspy
import numpy as np
from numpy.typing import NDArray

from proofcheck.worstcase.lp.space import Floats

WIDE = 8  # columns to a row, past which it pays to bring columns in only as they are needed


@dataclass(frozen=True)
class FloatOptimum:
    """An optimum in floats. If nothing is feasible, the value is -inf and the weights are a ray."""

    value: float
    point: Floats
    weights: Floats


@dataclass(frozen=True)
class Proposal:
    """A basis from HiGHS, which may be wrong. If HiGHS gave up, there is no estimate."""

    estimate: FloatOptimum | None
    basic_columns: list[int]
    tight_rows: list[int]


class _ThreadsSolver(threading.local):
    """One HiGHS instance for each thread, as making one costs more than a small program does."""

    def __init__(self) -> None:
        self.highs = highspy.Highs()
        self.highs.setOptionValue("output_flag", False)
        self.highs.setOptionValue("presolve", "off")  # it would lose the ray


_SOLVER = _ThreadsSolver()


def propose(c: Floats, A: Floats, cells: int, likely_cells: NDArray[np.intp]) -> Proposal:
    height, width = A.shape
    c_scale, row_scale = np.abs(c).max() or 1.0, np.abs(A).max(axis=1)
    row_scale[row_scale == 0] = 1.0
    c, A = c / c_scale, A / row_scale[:, None]
    active = np.full(width, cells <= WIDE * height)
    active[likely_cells] = active[cells:] = True
    while True:
        columns = np.flatnonzero(active)
        found = _run(c[columns], A[:, columns], columns < cells)
        if found.estimate is None:
            return found
        value, weights = found.estimate.value, found.estimate.weights
        gains = weights @ A + (1e-6 if value == -math.inf else c - value - 1e-9)
        gains[active] = 0
        if gains.max() <= 0:
            break
        promising = np.argsort(-gains)[: WIDE * (height + 1)]
        active[promising[gains[promising] > 0]] = True
    point = np.zeros(width)
    point[columns] = found.estimate.point
    estimate = FloatOptimum(float(value * c_scale), point, weights * c_scale / row_scale)
    return Proposal(estimate, columns[found.basic_columns].tolist(), found.tight_rows)


def _run(c: Floats, A: Floats, is_cell: NDArray[np.bool_]) -> Proposal:
    height, width = A.shape
    least, most = np.append(np.zeros(height), 1.0), np.append(np.full(height, np.inf), 1.0)
    highs = _minimised(-c, np.vstack([A, is_cell]), least, most, np.inf)
    status = highs.getModelStatus()
    if status == highspy.HighsModelStatus.kOptimal:
        solution = highs.getSolution()
        point = np.array(solution.col_value)
        estimate = FloatOptimum(float(c @ point), point, np.array(solution.row_dual[:-1]))
    elif status == highspy.HighsModelStatus.kInfeasible:
        ray = np.array(highs.getDualRay()[2][:-1])
        estimate = FloatOptimum(-math.inf, np.zeros(width), ray / (ray.max(initial=0) or 1.0))
    else:
        return Proposal(None, [], [])
    basic = highs.getBasicVariables()[1].tolist()  # row r appears as -1 - r
    slack = {-1 - variable for variable in basic if variable < 0}
    tight = [row for row in range(height) if row not in slack]
    return Proposal(estimate, [variable for variable in basic if variable >= 0], tight)


def cheapest_solution(
    costs: Floats, A: Floats, b: Floats, largest: float = np.inf
) -> Floats | None:
    """Return an x between 0 and `largest` with A·x <= b at the least cost, if HiGHS finds one."""
    highs = _minimised(costs, np.where(abs(A) > 1e-9, A, 0), np.full(len(b), -np.inf), b, largest)
    is_solved = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return np.array(highs.getSolution().col_value) if is_solved else None


def _minimised(costs: Floats, A: Floats, least: Floats, most: Floats, largest: float) -> Any:
    """Return HiGHS once it has minimised costs·x, for least <= A·x <= most and x <= largest."""
    height, width = A.shape
    rows, columns = np.nonzero(A)
    highs = _SOLVER.highs
    highs.passModel(
        *(width, height, len(rows), int(highspy.MatrixFormat.kRowwise)),
        *(int(highspy.ObjSense.kMinimize), 0.0, costs),
        *(np.zeros(width), np.full(width, largest), least, most),
        *(np.searchsorted(rows, np.arange(height + 1)), columns, A[rows, columns]),
        np.zeros(width, dtype=np.int32),  # no variable is an integer
    )
    highs.run()
    return highs

"""One linear program. HiGHS proposes in floating point; exact arithmetic decides."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from proofcheck.kernel.one_n.forms import Form, combination
from proofcheck.worstcase.lp.highs import FloatOptimum, Proposal, propose
from proofcheck.worstcase.lp.simplex import maximise
from proofcheck.worstcase.lp.space import Floats, Point, Space

TOLERANCE = 1e-7  # below this, floats cannot say which of two values is larger


def clearly_above(estimate: float, value: Fraction) -> bool:
    return estimate > float(value) + TOLERANCE * abs(float(value)) + 1e-12


@dataclass(frozen=True)
class Leaf:
    """Multipliers that bound the objective; or, if `bound` is None, a ray: nothing is feasible."""

    bound: Fraction | None
    weights: Mapping[str, Fraction]

    def exceeds(self, value: Fraction) -> bool:
        return self.bound is not None and self.bound > value


class Program:
    """Maximise the objective over the points of a space where every constraint is >= 0."""

    def __init__(self, space: Space, objective: Form, constraints: Mapping[str, Form]) -> None:
        self.space, self.objective, self.constraints = space, objective, constraints
        self._solved = False

    @cached_property
    def _proposal(self) -> Proposal:
        rows = [self.space.approximate(form) for form in self.constraints.values()]
        A = np.array(rows).reshape(len(rows), self.space.width)
        return propose(
            self.space.approximate(self.objective),
            A,
            self.space.cells.count,
            self.space.cells.corners,
        )

    @property
    def estimate(self) -> FloatOptimum:
        if self._proposal.estimate and not self._solved:
            return self._proposal.estimate
        leaf, point = self.solution
        return FloatOptimum(
            -math.inf if leaf.bound is None else float(leaf.bound),
            np.array([point.get(column, 0) for column in range(self.space.width)], dtype=float),
            np.array([leaf.weights.get(name, 0) for name in self.constraints], dtype=float),
        )

    @cached_property
    def solution(self) -> tuple[Leaf, Point]:
        """The exact optimum as a leaf, and a point that attains it."""
        space, names, start = self.space, list(self.constraints), self._proposal
        c, scale = space.exact(self.objective)
        rows = [space.exact(form) for form in self.constraints.values()]
        A = np.array([row for row, _ in rows], dtype=object).reshape(len(rows), space.width)
        e, _ = space.exact(space.one())
        value, point, weights = maximise(c, A, e, start.basic_columns, start.tight_rows)
        named = {names[row]: weight * rows[row][1] / scale for row, weight in weights.items()}
        self._solved = True
        return Leaf(None if value is None else value / scale, named), point

    def bound(self, target: Fraction) -> Leaf:
        """Return a leaf within the target if there is one, and otherwise the exact optimum."""
        estimate = self.estimate
        if not clearly_above(estimate.value, target):
            for weights in self._roundings(estimate.weights):
                if leaf := self.leaf(weights, None if estimate.value == -math.inf else target):
                    return leaf
        return self.solution[0]

    def leaf(self, weights: Mapping[str, Fraction], bound: Fraction | None) -> Leaf | None:
        """Return the leaf with these weights and this bound, if it is valid."""
        weighted = combination((w, self.constraints[name]) for name, w in weights.items())
        if bound is None:
            valid = self.space.compare_maximum(weighted, Fraction(0)) < 0
        else:
            valid = self.space.compare_maximum(self.objective + weighted, bound) <= 0
        return Leaf(bound, weights) if valid else None

    def _roundings(self, weights: Floats) -> Iterator[dict[str, Fraction]]:
        """Yield simple weights near these. Any weights >= 0 are valid; short ones save space."""
        used = [(name, w) for name, w in zip(self.constraints, weights) if w > 1e-12]
        for limit in 100, 10**6:
            rounded = ((name, Fraction(w).limit_denominator(limit)) for name, w in used)
            yield {name: w for name, w in rounded if w}

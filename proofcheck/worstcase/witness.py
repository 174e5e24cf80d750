"""Concrete distributions that a reader can check by the plain definitions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from proofcheck.errors import InternalError, LimitError
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import admits, bayes_optimum, predict, risk, satisfies
from proofcheck.model.outputs import Labelling, Output, output_json

from .approach import Approach
from .space import Point, Space

CLOSENESS = Fraction(1, 1000)  # of a witness's own regret to the value that it approaches


@dataclass(frozen=True)
class Witness:
    """On `distribution` the rule may output `prediction`, which risks `regret` more than `best`.

    If `tied`, the rule may output something else too. The distribution is
    (1 - epsilon)·limit + epsilon·nudge; a value that is attained has no nudge.
    """

    distribution: Distribution
    prediction: Output
    best: Output
    regret: Fraction
    tied: bool
    limit: Distribution
    nudge: Distribution | None
    epsilon: Fraction

    def to_json(self) -> dict[str, Any]:
        return {
            "distribution": self.distribution.to_json(),
            "prediction": output_json(self.prediction),
            "best": output_json(self.best),
            "regret": str(self.regret),
            "tied": self.tied,
            "limit": self.limit.to_json(),
            "nudge": self.nudge.to_json() if self.nudge else None,
            "epsilon": str(self.epsilon),
        }


def best_rival(found: Approach) -> tuple[Output, Fraction]:
    """The best output at the limit, and the regret against it.

    Short of the supremum, the rival of the approach's own case need not be the best.
    """
    problem, case = found.region.problem, found.region.case
    limit = _spread(found.region.space, found.limit)
    best = bayes_optimum(problem.loss, limit)
    value = risk(problem.loss, limit, case.decision.output) - risk(problem.loss, limit, best)
    return (best, value) if value > found.value else (case.rival, found.value)


def witness_of(found: Approach, value: Fraction, beyond: Fraction | None = None) -> Witness:
    """A witness whose regret is close to `value`, and above `beyond` if that is less."""
    space = found.region.space
    floor = value - CLOSENESS
    if beyond is not None and beyond < value:
        floor = max(floor, beyond)
    spread = _spread(space, found.limit), _spread(space, found.nudge) if found.nudge else None
    thinned = _thinned(space, found.limit), _thinned(space, found.nudge) if found.nudge else None
    if 3 * _support(*thinned) < _support(*spread):
        try:
            if witness := _first_valid(found, *thinned, floor, value + CLOSENESS, tries=3):
                return witness
        except LimitError:  # thinning can cost the symmetry that made the optimum cheap
            pass
    if witness := _first_valid(found, *spread, floor, value + CLOSENESS, tries=1000):
        return witness
    raise InternalError(f"the plain definitions reject the witness for {found.region.problem}")


def _first_valid(
    found: Approach,
    limit: Distribution,
    nudge: Distribution | None,
    floor: Fraction,
    ceiling: Fraction,
    tries: int,
) -> Witness | None:
    """Shrink ε until the plain definitions agree with the approach."""
    problem, decision = found.region.problem, found.region.case.decision
    epsilons = (Fraction(1, 10**k) for k in range(4, 4 + tries)) if nudge else [Fraction(0)]
    for epsilon in epsilons:
        P = _mixture(limit, nudge, epsilon) if nudge else limit
        if not (satisfies(P, problem.given) and admits(problem.rule, P, decision)):
            continue
        tied = predict(problem.rule, P).tied
        if tied and found.tie_free:
            continue
        best = bayes_optimum(problem.loss, P)
        regret = risk(problem.loss, P, decision.output) - risk(problem.loss, P, best)
        if floor < regret < ceiling:
            return Witness(P, decision.output, best, regret, tied, limit, nudge, epsilon)
    return None


def _mixture(limit: Distribution, nudge: Distribution, epsilon: Fraction) -> Distribution:
    support = {*limit.masses, *nudge.masses}
    return Distribution(
        {y: (1 - epsilon) * limit.prob(y) + epsilon * nudge.prob(y) for y in support}
    )


def _support(*distributions: Distribution | None) -> int:
    return sum(len(P.masses) for P in distributions if P)


def _spread(space: Space, point: Point) -> Distribution:
    """Each cell's mass, shared evenly by all its labellings."""
    shares = {cell: mass / space.cells.size(cell) for cell, mass in point.items()}
    return Distribution(
        {y: share for cell, share in shares.items() for y in space.cells.members(cell)}
    )


def _thinned(space: Space, point: Point) -> Distribution:
    """Each cell's mass on n labellings at most, with the same marginals at each size."""
    masses: dict[Labelling, Fraction] = defaultdict(Fraction)
    for cell, mass in point.items():
        for labelling, share in _rotations(space, space.cells.counts[cell]):
            masses[labelling] += mass * share
    return Distribution(masses)


def _rotations(space: Space, counts: tuple[int, ...]) -> Iterator[tuple[Labelling, Fraction]]:
    """Turn a window of relevant labels once around each group, all groups in step."""
    turns = {Fraction(k, len(group)) for group in space.groups for k in range(len(group) + 1)}
    for start, end in pairwise(sorted(turns)):
        relevant = {
            group[(int(start * len(group)) + k) % len(group)]
            for group, count in zip(space.groups, counts)
            for k in range(count)
        }
        yield tuple(int(i in relevant) for i in range(space.n)), end - start

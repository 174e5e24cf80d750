"""The structured hinge loss. It is piecewise linear in the scores, so Z3 minimises it exactly."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

import z3

from proofcheck.model.distribution import Distribution
from proofcheck.model.outputs import Labelling, all_labellings, spelt
from proofcheck.smt import Truth, all_of, any_of, rational, run_solver

from .by_size import SECONDS, SizeUndecided
from .run import Run

Margin = Callable[[Labelling, Labelling], Fraction]  # of the truth and a rival; 0 if they are equal
Scores = Mapping[Labelling, Fraction]


def hinge_risk(margin: Margin, P: Distribution, scores: Scores) -> Fraction:
    """Return the expected largest excess of a rival's score plus margin over the truth's score."""
    losses = {y: max(margin(y, g) + scores[g] - scores[y] for g in scores) for y in P.masses}
    return Fraction(sum(mass * losses[y] for y, mass in P.masses.items()))


def least_hinge_risk(
    run: Run, margin: Margin, P: Distribution, predicting: Iterable[Labelling]
) -> Fraction:
    """Return the least risk over scores that put one of `predicting` first, perhaps in a tie."""
    scores = {y: z3.Real(f"f_{spelt(y)}") for y in all_labellings(P.n)}
    losses = {y: z3.Real(f"loss_{spelt(y)}") for y in P.masses}

    def is_first(h: Labelling) -> Truth:
        return all_of(scores[h] >= score for score in scores.values())

    solver = z3.Optimize()
    solver.add(any_of(map(is_first, predicting)))
    for y, loss in losses.items():
        solver.add(*(loss >= margin(y, rival) + scores[rival] - scores[y] for rival in scores))
    least = solver.minimize(sum(mass * losses[y] for y, mass in P.masses.items()))
    if run_solver(solver, run.clock.allowance(SECONDS)) != "sat":
        raise SizeUndecided
    model = solver.model()
    found = {y: rational(model.eval(score, model_completion=True)) for y, score in scores.items()}
    if (risk := hinge_risk(margin, P, found)) != Fraction(str(least.value())):
        raise SizeUndecided
    return risk

"""Why a witness approaches the lower bound at one n.

Its masses are polynomials in ε. For all small ε it is a distribution that meets the assumptions,
and on which the rule may make the prediction. Its risks tend to their values at ε = 0.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import chain
from math import prod
from operator import getitem

from ..algebra import EPSILON, Ratio, in_epsilon
from ..errors import Rejected, quoted
from ..limits import common_denominator
from .cells import Cells
from .certificate import Coefficients, Witness
from .definitions import HALF
from .forms import MOVED, Form
from .outputs import Output, digits
from .problem import Problem
from .shapes import alike, cells_of, check_shape

Masses = Mapping[int, Ratio]  # by cell


def check_witness(problem: Problem, witness: Witness) -> tuple[Fraction, Fraction, bool]:
    """Return the limits of the prediction's risk and the rival's, and whether there is no tie."""
    P, case = _witness_cells(problem, witness), witness.case
    if (witness.estimate is not None) != problem.has_estimate:
        raise Rejected("an estimate must be given exactly when the rule is run on one")
    estimate = witness.masses if witness.estimate is None else witness.estimate
    common_denominator(c.denominator for c in chain(*witness.masses.values(), *estimate.values()))
    truth, seen = _by_cell(P, witness.masses), _by_cell(P, estimate)

    if problem.independent and not _is_a_product(P, truth):
        raise Rejected("the witness's labels are not independent")
    for name, constraint in problem.assumptions(P, case).items():
        if _with_true_votes(P, truth, constraint).is_negative():
            raise Rejected(f"the witness breaks the assumption {name!r}")
    for constraint in problem.nearness(P).values() if problem.has_estimate else ():
        if _between(P, truth, seen, constraint).is_negative():
            raise Rejected("the witness's estimate is not within the error")
    tie_free = not problem.error or problem.error.kind != "regret"  # that admits many outputs
    for name, margin in problem.margins(P, case).items():
        side = _with_true_votes(P, seen, margin).sign()
        if side < 0:
            raise Rejected(f"the rule does not make the witness's prediction: {name!r} is negative")
        if side == 0 and name in problem.strict_margins(P, case):
            raise Rejected(f"the witness does not follow its path: {name!r} is 0, and not positive")
        tie_free &= side > 0
    limits = (_value(P, truth, form).at(EPSILON, Ratio(0)) for form in problem.risks(case))
    risk, rivals_risk = (Fraction(limit.scale) for limit in limits)
    return risk, rivals_risk, tie_free


def _by_cell(P: Cells, listed: Mapping[Output, Coefficients]) -> Masses:
    cell_of = {labelling: cell for cell, labelling in enumerate(P.representatives())}
    masses = {labelling: in_epsilon(mass) for labelling, mass in listed.items()}
    for labelling, mass in masses.items():
        if labelling not in cell_of:
            raise Rejected(f"the witness's {quoted(digits(labelling))} does not name a cell")
        if mass.is_negative():
            raise Rejected(f"the witness's mass on {digits(labelling)} is negative near the limit")
    if not (Ratio(1) - sum(masses.values())).is_zero():
        raise Rejected("the witness's masses do not sum to 1")
    return {cell_of[labelling]: mass for labelling, mass in masses.items()}


def _is_a_product(P: Cells, masses: Masses) -> bool:
    """Return whether each labelling's chance is the product of the chances of its bits."""
    chances = [[_value(P, masses, P.chance({i: bit})) for bit in (0, 1)] for i in range(P.n)]
    return all(
        (_value(P, masses, P.chance(dict(enumerate(y)))) - prod(map(getitem, chances, y))).is_zero()
        for y in P.representatives()
    )


def _witness_cells(problem: Problem, witness: Witness) -> Cells:
    """Return cells on which the margins of the groups' leaders stand for those of all labels."""
    case, groups = witness.case, witness.groups
    check_shape(problem, case)
    if not all(groups) or sorted(chain(*groups)) != list(range(problem.n)):
        raise Rejected("the witness's groups must hold each label once, and none be empty")
    if len(groups) < problem.n and not problem.can_group:
        raise Rejected("for this rule and loss, the witness needs a group for each label")
    decided = [set(group) for group in alike(case.prediction, case.first)]
    if not all(any(set(group) <= labels for labels in decided) for group in groups):
        raise Rejected("the witness's decision must treat the labels of each group alike")
    return cells_of(problem, groups)


def _value(P: Cells, masses: Masses, linear: Form) -> Ratio:
    numerators, denominator = P.means(linear)
    return Ratio.of(sum(mass * numerators[cell] for cell, mass in masses.items())) / denominator


def _with_true_votes(P: Cells, masses: Masses, form: Form) -> Ratio:
    """Return the value of a form. Each vote in it is the true one, and is not relaxed."""
    linear, _, votes = form.parts()
    total = _value(P, masses, linear)
    for (i, j), coefficient in votes.items():
        wins = _value(P, masses, P.chance({i: 1, j: 0}))
        differ = wins + _value(P, masses, P.chance({i: 0, j: 1}))
        total += coefficient * (HALF if differ.is_zero() else wins / differ)
    return total


def _between(P: Cells, truth: Masses, estimate: Masses, form: Form) -> Ratio:
    """Return the value of a form in both. Only the truth's excess over the estimate must move."""
    of_truth, of_estimate, _ = form.parts()
    excesses = (mass - estimate.get(cell, 0) for cell, mass in truth.items())
    moved = sum(excess for excess in excesses if not excess.is_negative())
    cost = of_truth.terms.pop(MOVED, 0) * moved
    return _value(P, truth, of_truth) + _value(P, estimate, of_estimate) + cost

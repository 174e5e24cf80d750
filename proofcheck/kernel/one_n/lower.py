"""Why a witness approaches the lower bound at one n.

Its masses are polynomials in ε. For all small ε it is a distribution that meets the assumptions,
and on which the rule may make the prediction. Its risks tend to their values at ε = 0.
"""

from collections.abc import Mapping
from fractions import Fraction
from itertools import chain

from ..errors import Rejected, quoted
from ..limits import common_denominator
from .cells import Cells
from .certificate import Witness, spelt
from .definitions import HALF
from .forms import MOVED, Form, Output
from .polynomials import Polynomial, add, multiply, sign, sign_of_sum
from .problem import Problem
from .shapes import alike, cells_of, check_shape

Masses = Mapping[int, Polynomial]  # by cell


def check_witness(problem: Problem, witness: Witness) -> tuple[Fraction, Fraction, bool]:
    """The limits of the prediction's risk and the rival's, and whether the witness has no tie."""
    P, case = _witness_cells(problem, witness), witness.case
    if (witness.estimate is not None) != problem.has_estimate:
        raise Rejected("an estimate must be given exactly when the rule is run on one")
    estimate = witness.masses if witness.estimate is None else witness.estimate
    coefficients = chain(*witness.masses.values(), *estimate.values())
    # The masses are scaled to whole numbers, which spares the time of reducing fractions.
    scale = common_denominator(c.denominator for c in coefficients)
    truth, seen = (_by_cell(P, masses, scale) for masses in (witness.masses, estimate))

    for name, constraint in problem.assumptions(P, case).items():
        if _sign(P, truth, constraint) < 0:
            raise Rejected(f"the witness breaks the assumption {name!r}")
    for constraint in problem.nearness(P).values() if problem.has_estimate else ():
        if sign(_between(P, truth, seen, constraint)) < 0:
            raise Rejected("the witness's estimate is not within the error")
    tie_free = not problem.error or problem.error.kind != "regret"  # that admits many outputs
    for name, margin in problem.margins(P, case).items():
        side = _sign(P, seen, margin)
        if side < 0:
            raise Rejected(f"the rule does not make the witness's prediction: {name!r} is negative")
        if side == 0 and name in problem.strict_margins(case):
            raise Rejected(f"the witness does not follow its path: {name!r} is 0, and not positive")
        tie_free &= side > 0
    risk, rivals_risk = (_value(P, truth, form)[0] / scale for form in problem.risks(case))
    return risk, rivals_risk, tie_free


def _by_cell(P: Cells, masses: Mapping[Output, Polynomial], scale: int) -> Masses:
    cell_of = {labelling: cell for cell, labelling in enumerate(P.representatives())}
    for labelling, mass in masses.items():
        if labelling not in cell_of:
            raise Rejected(f"the witness's {quoted(spelt(labelling))} does not name a cell")
        if sign(mass) < 0:
            raise Rejected(f"the witness's mass on {spelt(labelling)} is negative near the limit")
    if sign(add([Fraction(-1)], *masses.values())) != 0:
        raise Rejected("the witness's masses do not sum to 1")
    return {cell_of[y]: [scale * c for c in mass] for y, mass in masses.items()}


def _witness_cells(problem: Problem, witness: Witness) -> Cells:
    """Cells on which the margins of the groups' leaders speak for all labels."""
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


def _value(P: Cells, masses: Masses, linear: Form) -> Polynomial:
    numerators, denominator = P.means(linear)
    parts = (multiply([Fraction(numerators[cell], denominator)], m) for cell, m in masses.items())
    return add([Fraction(0)], *parts)


def _sign(P: Cells, masses: Masses, form: Form) -> int:
    """The sign of a form for all small ε, with the true votes and no relaxation."""
    (linear, _, votes), total = form.parts(), add(*masses.values())
    ratios: list[tuple[Polynomial, Polynomial]] = [(_value(P, masses, linear), total)]
    for (i, j), coefficient in votes.items():
        a = _value(P, masses, P.chance({i: 1, j: 0}))
        s = add(a, _value(P, masses, P.chance({i: 0, j: 1})))
        never_differ = sign(s) == 0
        top, bottom = ([HALF], [Fraction(1)]) if never_differ else (a, s)
        ratios.append((multiply([Fraction(coefficient)], top), bottom))
    return sign_of_sum(ratios)


def _between(P: Cells, truth: Masses, estimate: Masses, form: Form) -> Polynomial:
    """A form in both. No more mass has to be moved than the truth has in excess."""
    of_truth, of_estimate, _ = form.parts()
    excesses = (
        add(m, multiply([Fraction(-1)], estimate.get(cell, []))) for cell, m in truth.items()
    )
    moved = add(*(excess for excess in excesses if sign(excess) > 0))
    cost = multiply([Fraction(of_truth.terms.pop(MOVED, 0))], moved)
    return add(cost, _value(P, truth, of_truth), _value(P, estimate, of_estimate))

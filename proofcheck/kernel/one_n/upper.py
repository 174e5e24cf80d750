"""Why no distribution does worse than the upper bound at one n.

The regret is at most the largest excess risk in any case. Within a case every constraint is at
least 0, so adding multiples of them to the excess risk only enlarges it. The sum is linear, and is
largest on a single labelling. A ratio is at most r where risk - r·(the rival's risk) is at most 0.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from ..errors import Rejected, quoted, shown
from .cells import Cells
from .certificate import Discharge, Leaf, Split
from .definitions import Constraints
from .forms import MOVED, Form, combination
from .problem import Problem
from .shapes import alike, cells_of, check_shape
from .votes import ANYWHERE, Intervals, falling, relaxation

Box = dict[
    str, Intervals
]  # for each pair: where its `vote` lies, and the chance that they `differ`
Progress = Callable[[int, int], None]


def check_upper_bound(
    problem: Problem,
    upper: Fraction,
    discharges: Sequence[Discharge],
    progress: Progress | None = None,
    in_the_limit: bool = False,
) -> None:
    """Check every case. With `in_the_limit` a ray may reach 0, as its case may begin there."""
    listed, outputs = {discharge.case for discharge in discharges}, problem.loss.outputs
    for case in problem.required_cases():
        if case not in listed:
            raise Rejected(f"the case {case.in_words(outputs)} is missing")
    rate, most = (upper, Fraction(0)) if problem.claim.ratio else (Fraction(1), upper)
    for done, discharge in enumerate(discharges, start=1):
        try:
            bound = max(bounds(problem, discharge, rate, in_the_limit), default=most)
        except Rejected as error:
            where = quoted(discharge.case.in_words(outputs))
            raise Rejected(f"in the case {where}: {error}") from None
        if bound > most:
            raise Rejected(
                f"upper is {shown(upper)}, but the case {discharge.case.in_words(outputs)} "
                f"is only bounded by {shown(bound)}, and not by {shown(most)}"
            )
        if progress:
            progress(done, len(discharges))


def bounds(
    problem: Problem, discharge: Discharge, rate: Fraction, in_the_limit: bool = False
) -> Iterator[Fraction]:
    """Yield a bound on risk - rate·(the rival's risk) for each part that no ray shows empty."""
    case, symmetry = discharge.case, discharge.symmetry
    check_shape(problem, case)
    is_valid = {"none": True, "sort": problem.symmetric, "average": problem.can_group}
    is_valid["rival"] = problem.claim.loss == "rank"  # some best rival sorts by marginal
    if not is_valid.get(symmetry):
        raise Rejected(f"symmetry {quoted(symmetry)} is not valid for this rule and loss")
    groups = alike(case.prediction, case.rival, case.first, *case.choices)
    singletons = tuple((i,) for i in range(problem.n))
    P = cells_of(problem, groups if symmetry == "average" else singletons)
    risk, rivals_risk = problem.risks(case)
    excess = risk - rate * rivals_risk
    if discharge.proof == Leaf({}, is_ray=False):  # spares building constraints that go unused
        yield _maximum(P, excess)
        return

    pairs: Iterable[tuple[int, ...]] = combinations(P.leaders, 2) if problem.rule.votes else ()
    votes = differ = dict.fromkeys(pairs, ANYWHERE)
    # Labels may be renamed so that the marginals fall within each group.
    orders = {"sort": groups, "rival": [tuple(sorted(range(P.n), key=case.rival.__getitem__))]}
    for order in orders.get(symmetry, ()) if problem.rule.votes else ():
        votes = falling(votes, order)
    constraints, box = problem.constraints(P, case), {"vote": votes, "differ": differ}

    for leaf, part in _leaves(discharge.proof, box, may_split=symmetry != "average"):
        relaxed = relaxation(P.n, part["vote"], part["differ"])
        weighted = _weighted_sum(leaf.weights, constraints | relaxed)
        if not leaf.is_ray:
            yield _maximum(P, excess + weighted)
            continue
        # With weight on a strict margin the sum is positive in the case, so 0 will do.
        may_be_zero = in_the_limit or any(map(leaf.weights.get, problem.strict_margins(P, case)))
        if (most := _maximum(P, weighted)) > 0 or (most == 0 and not may_be_zero):
            raise Rejected(f"a ray must be negative everywhere, but reaches {shown(most)}")


def _leaves(proof: Leaf | Split, box: Box, may_split: bool) -> Iterator[tuple[Leaf, Box]]:
    if isinstance(proof, Leaf):
        yield proof, box
        return
    if not may_split:
        raise Rejected("an averaged case cannot be split")
    if proof.pair not in box.get(proof.of, {}):
        raise Rejected(
            f"there is no vote {quoted([label + 1 for label in proof.pair])} "
            f"to split by {quoted(proof.of)}"
        )
    low, high = box[proof.of][proof.pair]
    if not low < proof.at < high:
        raise Rejected(f"a split at {shown(proof.at)} is not inside [{shown(low)}, {shown(high)}]")
    for branch, half in (proof.below, (low, proof.at)), (proof.above, (proof.at, high)):
        yield from _leaves(branch, box | {proof.of: box[proof.of] | {proof.pair: half}}, may_split)


def _weighted_sum(weights: dict[str, Fraction], constraints: Constraints) -> Form:
    """Return a form that is >= 0 wherever all the constraints are."""
    for name, weight in weights.items():
        if name not in constraints:
            raise Rejected(f"there is no constraint named {quoted(name)}")
        if weight < 0:
            raise Rejected(f"the weight on {quoted(name)} is negative: {shown(weight)}")
    return combination((weight, constraints[name]) for name, weight in weights.items())


def _maximum(P: Cells, form: Form) -> Fraction:
    """Return the largest value of a form over all mixtures of cells and all votes in [0, 1].

    With an estimate, each bit of mass stays in its cell, or else is moved to any other.
    """
    truth, estimate, votes = form.parts()
    moved = truth.terms.pop(MOVED, 0)
    most = _largest(P, truth + estimate)
    if estimate.terms or moved:
        most = max(most, _largest(P, truth) + _largest(P, estimate) + moved)
    return most + sum(c for c in votes.values() if c > 0)


def _largest(P: Cells, linear: Form) -> Fraction:
    numerators, denominator = P.means(linear)
    return Fraction(max(numerators), denominator)

"""Why an accepted certificate proves its claim for every n."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from math import lcm
from typing import Any

from ..algebra import SYMBOLIC, Ratio
from ..errors import Rejected
from ..expression import Expression, Operations, evaluate, parse
from ..names import (
    OUTCOMES,
    SET_LOSSES,
    as_parsed,
    set_loss_formula,
    subject_in_words,
)
from .certificate import (
    SIZES,
    Family,
    InequalityCertificate,
    LossClaim,
    RegretCertificate,
    RegretClaim,
    Sandwich,
    Splits,
    UpperBound,
)
from .definitions import Subject
from .lower import require_one_reached, size_of
from .mode import ModeArgument
from .parameters import GoalsAbout, Scope, Values
from .sandwich import sandwich_goals
from .splits import Goal, Goals, require_everywhere
from .upper import COUNTS, Argument, in_progression

SORTS = {"real": "real", "whole": "positive whole"}


@dataclass(frozen=True)
class VerifiedForAllN:
    """A claim that holds for every n from its start on."""

    claim: RegretClaim | LossClaim

    def __str__(self) -> str:
        claim, scope = self.claim, f"for every n >= {self.claim.start}"
        if isinstance(claim, LossClaim):
            return f"{scope} and every pair of labellings, {claim.smaller} <= {claim.larger}"
        scope += "".join(f", every {SORTS[sort]} {name}" for name, sort in claim.parameters)
        scope += f" with {' and '.join(claim.where)}," if claim.where else ""
        sides = {"at least": claim.lower, "at most": claim.upper}
        bounds = " and ".join(f"{side} {formula}" for side, formula in sides.items() if formula)
        bounds = f"exactly {claim.lower}" if claim.lower == claim.upper else bounds
        bounds = "unbounded" if claim.lower == "unbounded" else bounds
        given = f", given {' and '.join(map(as_parsed, claim.given))}," if claim.given else ""
        subject = subject_in_words(as_parsed(claim.rule), claim.loss, claim.error, claim.ratio)
        clauses = [f"{scope}{given} {subject} is {bounds}"]
        if claim.tie_free:
            clauses.append("the lower bound is approached without ties")
        if claim.strict:
            clauses.append("without a tie the upper bound is not reached")
        return "; ".join(clauses)


def verify_inequality(certificate: InequalityCertificate) -> VerifiedForAllN:
    require_everywhere(partial(loss_goals, certificate.claim), OUTCOMES, certificate.splits)
    return VerifiedForAllN(certificate.claim)


def verify_regret(certificate: RegretCertificate) -> VerifiedForAllN:
    claim, proof = certificate.claim, certificate.upper
    scope = Scope(claim, certificate.cuts)
    if certificate.cuts is None:
        (subject,) = scope.subjects(Ratio(claim.start), {})
        if subject.rule.count and claim.start < subject.rule.count:
            raise Rejected(f"the claim has no meaning below n = {subject.rule.count}")
    if claim.tie_free and str(claim.error).startswith("regret:"):
        raise Rejected("ties have no meaning where every output within some regret counts")
    if claim.lower is not None:
        _check_lower(scope, certificate.families, certificate.witness_splits)
    if claim.finite_upper is not None:
        assert proof
        upper = scope.formula(claim.finite_upper)
        if isinstance(proof, UpperBound):
            _check_upper(scope, upper, proof)
        else:
            _check_sandwich(scope, upper, proof)
    return VerifiedForAllN(claim)


def loss_goals(claim: LossClaim, outcomes: Mapping[str, Ratio]) -> Iterator[Goal]:
    n = Ratio.of(sum(outcomes.values()))
    if (n - claim.start).is_negative():
        return
    smaller, larger = sides_at((claim.smaller, claim.larger), outcomes, SYMBOLIC)
    yield Goal("the larger side less the smaller", Ratio.of(larger) - smaller)


def sides_at(
    sides: Iterable[str], outcomes: Mapping[str, Any], operations: Operations
) -> list[Any]:
    """Evaluate formulas in the counts and the named losses, at these tp, fp, fn and tn."""
    values = {**outcomes, "n": sum(outcomes.values())}
    values |= {name: evaluate(set_loss_formula(name), values, operations) for name in SET_LOSSES}
    return [evaluate(parse(side, values), values, operations) for side in sides]


def _check_lower(scope: Scope, families: list[Family], splits: Splits) -> None:
    claim = scope.claim
    # Past the last start, whether n is covered depends only on its remainder by all the steps.
    last = max([claim.start, *(family.start for family in families)])
    period = lcm(*(family.step for family in families if family.step))
    for n in range(claim.start, last + period + 1):
        if not any(covers(family, n) for family in families):
            raise Rejected(f"no witness is given for n = {n}")
    progressions: dict[tuple[int, int], list[Family]] = {}
    for family in families:
        progressions.setdefault((family.start, family.step), []).append(family)
    for choices in progressions.values():
        require_everywhere(witness_goals(scope, choices), ["k", *scope.variables], splits)


def witness_goals(scope: Scope, choices: Sequence[Family]) -> Goals:
    """Return the goal that one of these families reaches `lower` wherever the claim applies."""

    def reached(subject: Subject, numbers: Values) -> list[Goal]:
        require_one_reached(subject, choices, scope.claim.tie_free, str(scope.claim.lower))
        return []

    return scope.goals(reached, size=lambda numbers: size_of(choices[0], numbers["k"]))


def covers(family: Family, n: int) -> bool:
    beyond = n - family.start
    return beyond >= 0 and beyond % family.step == 0 if family.step else beyond == 0


def _check_upper(scope: Scope, upper: Expression, proof: UpperBound) -> None:
    claim = scope.claim
    if proof.start > claim.start:
        raise Rejected(f"the upper bound is proved from n = {proof.start} only")
    if scope.cuts is None:
        compare_bounds(proof.bound, upper, claim.start, proof.steady, proof.period)
    elif proof.bound != upper:
        raise Rejected("where levels may be formulas, the weights must prove the claimed bound")

    @lru_cache(maxsize=1)
    def argument(subject: Subject) -> Any:
        if claim.strict and not subject.may_be_strict:
            raise Rejected(
                "a strict bound can be checked for the regret of thresholds, clr and the mode only"
            )
        if (proof.distance is not None) != subject.rule.is_mode:
            raise Rejected("a distance must be given exactly when the rule is the mode")
        return (ModeArgument if subject.rule.is_mode else Argument)(subject, proof, claim.strict)

    _require(scope, lambda x, counts: argument(x).on_labellings(counts), COUNTS, proof.splits)
    if proof.distance is not None:
        _require(scope, lambda x, sizes: argument(x).near_rival(sizes), SIZES, proof.near_splits)


def _check_sandwich(scope: Scope, upper: Expression, proof: Sandwich) -> None:
    if scope.claim.strict:
        raise Rejected("a sandwich does not show a strict bound")
    _require(scope, partial(sandwich_goals, proof, upper), OUTCOMES, proof.splits)


def _require(scope: Scope, about: GoalsAbout, variables: Sequence[str], splits: Splits) -> None:
    require_everywhere(scope.goals(about), [*variables, *scope.variables], splits)


def compare_bounds(
    proved: Expression, claimed: Expression, start: int, steady: int, period: int
) -> None:
    """Require proved <= claimed from `start` on: singly below `steady`, then by coefficients."""
    singles = [(n, 0) for n in range(start, steady)]
    progressions = [(max(start, steady) + remainder, period) for remainder in range(period)]
    for first, step in singles + progressions:
        room = in_progression(claimed, first, step) - in_progression(proved, first, step)
        Goal(f"upper, less the proved bound at n = {first} or later,", room).require()

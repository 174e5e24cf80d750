"""Why an accepted certificate proves its claim for every n."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from math import lcm
from typing import Any

from ..algebra import SYMBOLIC, Ratio
from ..errors import Rejected
from ..expression import Expression, Operations, evaluate, parse
from ..names import COUNTS, SET_LOSSES, as_parsed, set_loss_formula, subject_in_words
from .certificate import (
    Family,
    InequalityCertificate,
    LossClaim,
    RegretCertificate,
    RegretClaim,
    UpperBound,
)
from .definitions import Subject
from .lower import require_reached
from .mode import ModeArgument
from .splits import Goal, require_everywhere
from .upper import Argument, in_progression

OUTCOMES = COUNTS[:4]  # tp, fp, fn and tn, which sum to n


@dataclass(frozen=True)
class VerifiedForAllN:
    """A claim that holds for every n from its start on."""

    claim: RegretClaim | LossClaim

    def __str__(self) -> str:
        claim, scope = self.claim, f"for every n >= {self.claim.start}"
        if isinstance(claim, LossClaim):
            return f"{scope} and every pair of labellings, {claim.smaller} <= {claim.larger}"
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
    claim = certificate.claim
    subject = Subject(claim.rule, claim.loss, claim.given, claim.error, claim.ratio)
    if subject.rule.count and claim.start < subject.rule.count:
        raise Rejected(f"the claim has no meaning below n = {subject.rule.count}")
    if claim.lower is not None:
        _check_lower(subject, claim, claim.lower, certificate.families)
    if claim.finite_upper is not None:
        assert certificate.upper
        _check_upper(subject, claim, claim.finite_upper, certificate.upper)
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


def _check_lower(subject: Subject, claim: RegretClaim, lower: str, families: list[Family]) -> None:
    # Past the last start, whether n is covered depends only on its remainder by all the steps.
    last = max([claim.start, *(family.start for family in families)])
    period = lcm(*(family.step for family in families if family.step))
    for n in range(claim.start, last + period + 1):
        if not any(covers(family, n) for family in families):
            raise Rejected(f"no witness is given for n = {n}")
    for family in families:
        require_reached(subject, family, claim.tie_free, lower)


def covers(family: Family, n: int) -> bool:
    beyond = n - family.start
    return beyond >= 0 and beyond % family.step == 0 if family.step else beyond == 0


def _check_upper(subject: Subject, claim: RegretClaim, upper: str, proof: UpperBound) -> None:
    if proof.start > claim.start:
        raise Rejected(f"the upper bound is proved from n = {proof.start} only")
    compare_bounds(proof.bound, parse(upper, ["n"]), claim.start, proof.steady, proof.period)
    rule = subject.rule
    if claim.strict and not subject.may_be_strict:
        raise Rejected(
            "a strict bound can be checked for the regret of thresholds, clr and the mode only"
        )
    if (proof.distance is not None) != rule.is_mode:
        raise Rejected("a distance must be given exactly when the rule is the mode")
    (ModeArgument if rule.is_mode else Argument)(subject, proof, claim.strict).check()


def compare_bounds(
    proved: Expression, claimed: Expression, start: int, steady: int, period: int
) -> None:
    """proved <= claimed from `start` on: one n at a time below `steady`, then by coefficients."""
    singles = [(n, 0) for n in range(start, steady)]
    progressions = [(max(start, steady) + remainder, period) for remainder in range(period)]
    for first, step in singles + progressions:
        room = in_progression(claimed, first, step) - in_progression(proved, first, step)
        Goal(f"upper, less the proved bound at n = {first} or later,", room).require()

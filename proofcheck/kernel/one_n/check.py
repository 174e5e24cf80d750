"""How the parts of a certificate for one n add up to its claim.

The regret of a prediction is the largest amount by which its risk exceeds a rival's. So the worst
case is at least that amount for any one witness, and at most the largest amount possible in any
case (prediction, rival). The same goes for the ratio of the two risks.
"""

from dataclasses import dataclass
from fractions import Fraction

from ..errors import Rejected, shown
from ..names import BY_TABLE, UNBOUNDED, as_parsed, subject_in_words
from .certificate import CertificateAtOneN, ClaimAtOneN, IndependentWitness
from .independent import Independent
from .lower import check_witness
from .problem import Problem
from .trees import is_total
from .upper import Progress, check_upper_bound


@dataclass(frozen=True)
class Verified:
    """A claim that holds. If `witness_is_tie_free`, `lower` holds under every tie-break.

    If `witness_is_exact`, one distribution reaches `lower`, and does not just approach it.
    """

    claim: ClaimAtOneN
    witness_is_tie_free: bool
    witness_is_exact: bool = False

    def __str__(self) -> str:
        claim = self.claim
        if claim.lower == UNBOUNDED:
            bounds = "unbounded"
        elif claim.upper in (None, UNBOUNDED):
            bounds = f"at least {claim.lower}"
        elif claim.lower == claim.upper:
            bounds = f"exactly {claim.lower}"
        else:
            bounds = f"between {claim.lower} and {claim.upper}"
        given = f", given {' and '.join(map(as_parsed, claim.given))}," if claim.given else ""
        is_tree = claim.tree is not None
        rule = f"the decision tree given for {claim.rule}" if is_tree else as_parsed(claim.rule)
        subject = subject_in_words(rule, claim.loss, claim.error, claim.ratio)
        tables = BY_TABLE if claim.tables else ""
        is_partial = claim.tree is not None and not is_total(claim.tree)
        where = ", wherever the tree gives an output" if is_partial else ""
        where += ", over the distributions without a tie" if claim.without_ties else ""
        return f"for n = {claim.n}{given} {subject} is {bounds}{tables}{where}"


def verify_at_one_n(certificate: CertificateAtOneN, progress: Progress | None) -> Verified:
    claim, witness, problem = certificate.claim, certificate.witness, Problem(certificate.claim)
    if isinstance(witness, IndependentWitness):
        if not problem.independent:
            raise Rejected("a witness has marginals only when the labels are independent")
        risk, rivals_risk, tie_free = Independent(problem).check_witness(witness)
        polynomials = witness.marginals
    else:
        risk, rivals_risk, tie_free = check_witness(problem, witness)
        polynomials = list(witness.masses.values())
    reached = _ratio(risk, rivals_risk) if claim.ratio else risk - rivals_risk
    if claim.lower > reached:
        lower = "unbounded" if claim.lower == UNBOUNDED else shown(claim.lower)
        raise Rejected(f"lower is {lower}, but the witness reaches {shown(reached)}")

    is_bounded = claim.upper not in (None, UNBOUNDED)
    if certificate.cases and (problem.independent or not is_bounded):
        raise Rejected("cases are given, but no upper bound is claimed that needs them")
    if claim.upper is not None and is_bounded:
        if not problem.independent:
            check_upper_bound(problem, claim.upper, certificate.cases, progress)
        elif not _holds_at_corners(problem, claim.upper):
            raise Rejected(f"upper is {shown(claim.upper)}, but independent labels exceed it")
    return Verified(claim, tie_free, not any(any(p[1:]) for p in polynomials))


def _ratio(risk: Fraction, rivals_risk: Fraction) -> Fraction:
    if not risk:
        raise Rejected("the witness of a ratio needs a prediction whose risk stays positive")
    return risk / rivals_risk if rivals_risk else UNBOUNDED


def _holds_at_corners(problem: Problem, upper: Fraction) -> bool:
    rate, most = (upper, Fraction(0)) if problem.claim.ratio else (Fraction(1), upper)
    return Independent(problem).largest_excess(rate) <= most

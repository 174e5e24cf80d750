"""Why a transfer function is the claimed one, on each of its straight segments.

At a level D it is the worst regret of the outputs whose regret under another loss is at most D.
Each segment has a witness for each end, both in one case. Their mixtures are witnesses in between.
It has one proof for each case, which serves at both ends. What that proof bounds is a maximum of
terms linear in D, so it stays below the segment in between, and a ray stays negative.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

from ..errors import Rejected
from ..names import BY_TABLE, as_parsed
from .certificate import ClaimAtOneN, Segment, SegmentProof, TransferCertificate, Witness
from .lower import check_witness
from .problem import Problem
from .upper import Progress, check_upper_bound


@dataclass(frozen=True)
class VerifiedTransfer:
    """`claim` names the rule `optimal:LOSS`, the other loss, n and the assumptions."""

    claim: ClaimAtOneN
    segments: tuple[Segment, ...]

    def __str__(self) -> str:
        claim, source = self.claim, as_parsed(self.claim.rule.removeprefix("optimal:"))
        given = f", given {' and '.join(map(as_parsed, claim.given))}," if claim.given else ""
        lines = ", ".join("from ({}, {}) to ({}, {})".format(*segment) for segment in self.segments)
        return (
            f"for n = {claim.n}{given} the largest regret under {as_parsed(claim.loss)} loss, as a "
            f"function of the regret allowed under {source} loss, runs {lines}; "
            f"where it jumps, it has the later value{BY_TABLE if claim.tables else ''}"
        )


def verify_transfer(
    certificate: TransferCertificate, progress: Progress | None
) -> VerifiedTransfer:
    claim, segments, proofs = certificate.claim, certificate.segments, certificate.proofs
    if not segments or len(proofs) != len(segments) or "independent" in claim.given:
        raise Rejected("a transfer needs linear assumptions, and segments that each have a proof")
    if any(one.end != following.start for one, following in pairwise(segments)):
        raise Rejected("each segment must start where the one before it ends")
    for place, (segment, proof) in enumerate(zip(segments, proofs), start=1):
        _check_segment(claim, segment, proof, place == len(segments), progress)
    return VerifiedTransfer(claim, segments)


def _check_segment(
    claim: ClaimAtOneN,
    segment: Segment,
    proof: SegmentProof,
    is_last: bool,
    progress: Progress | None,
) -> None:
    first, last, discharges = proof
    if not (isinstance(first, Witness) and isinstance(last, Witness) and first.case == last.case):
        raise Rejected("a segment needs two witnesses in one case, whose mixtures are in it too")
    for level, value, found in (*segment[:2], first), (*segment[2:], last):
        problem = Problem(replace(claim, error=f"regret:{level}"))
        risk, rivals_risk, _ = check_witness(problem, found)
        if risk - rivals_risk < value:
            raise Rejected(f"the witness at the level {level} does not reach {value}")
        check_upper_bound(
            problem, value, discharges, progress, in_the_limit=found is last and not is_last
        )

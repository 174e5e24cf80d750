"""Why an accepted certificate proves its claim about a surrogate.

At a level D, F(D) is the largest regret of any output that the link gives for scores whose
surrogate regret is at most D. A case fixes a vertex, an output and a rival. Adding multiples of its
constraints to the regret bounds it by a line in D, and adding them to 0 shows from which level on
the case occurs. A mixture of two witnesses in one case is a witness in between, since the
surrogate regret is convex in the distribution.

A smooth surrogate is convex, so scores at which its gradient is 0 have the surrogate regret 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..errors import Rejected
from ..names import UNBOUNDED
from ..one_n.certificate import Segment
from ..one_n.upper import Progress
from .certificate import (
    CaseProof,
    Multipliers,
    SurrogateCertificate,
    SurrogateClaim,
    Vector,
    Witness,
)
from .problem import SAME, Case, Problem
from .vertices import dot


@dataclass(frozen=True)
class VerifiedSurrogate:
    """F runs along the `segments`, and `constant` is the least c with F(D) <= c·D.

    Where one segment ends and the next starts, F has the later value. F(0) is at least `at_zero`.
    """

    claim: SurrogateClaim
    segments: tuple[Segment, ...]
    constant: Fraction | None
    at_zero: Fraction | None = None

    def __str__(self) -> str:
        claim = self.claim
        given = f", given {' and '.join(claim.given)}," if claim.given else ""
        given = f" classes ({', '.join(claim.classes)}){given}" if claim.classes else given
        link = "" if claim.link == SAME else f" with the link {claim.link}"
        facts = [
            f"is {low} at D = {start}"
            if start == end
            else f"runs from ({start}, {low}) to ({end}, {high})"
            for start, low, end, high in self.segments
        ]
        if self.constant is not None:
            facts.append(f"is at most {self.constant}·D, and no smaller factor will do")
        if self.at_zero is not None:
            facts.append(f"is at least {self.at_zero} at D = 0")
        own = (
            ", by the definitions that are given"
            if claim.tables or claim.terms or claim.regions
            else ""
        )
        return (
            f"for n = {claim.n}{given} the largest regret under {claim.loss} loss, where the "
            f"regret under {claim.surrogate}{link} is at most D, {', and '.join(facts)}{own}"
        )


def verify_surrogate(
    certificate: SurrogateCertificate, progress: Progress | None
) -> VerifiedSurrogate:
    claim, segments, constant = certificate.claim, certificate.segments, certificate.constant
    problem, witnesses = Problem(claim), certificate.witnesses
    is_stationary = not segments and constant is None
    if len(witnesses) != 2 * len(segments) + (is_stationary or bool(constant)):
        raise Rejected("a segment needs two witnesses, and a constant or a stationary point one")
    if is_stationary:
        return VerifiedSurrogate(claim, (), None, _regret_if_stationary(problem, witnesses[0]))
    for segment, first, last in zip(segments, witnesses[::2], witnesses[1::2]):
        _require_reached(problem, segment, first, last)
    if constant:
        masses, regret, _ = problem.regret_on(witnesses[-1])
        if not 0 < constant * problem.level_of(witnesses[-1], masses) <= regret:
            raise Rejected("the last witness does not reach the constant")
    cases = problem.cases()
    if len(cases) != len(certificate.proofs):
        raise Rejected(f"each of the {len(cases)} cases needs a proof")
    for done, (case, proof) in enumerate(zip(cases, certificate.proofs)):
        _require_bounded(problem, case, proof, segments, constant)
        if progress:
            progress(done + 1, len(cases))
    return VerifiedSurrogate(claim, segments, constant)


def _regret_if_stationary(problem: Problem, witness: Witness) -> Fraction:
    masses, regret, _ = problem.regret_on(witness)
    if problem.claim.link == SAME or any(dot(x, masses) for x in problem.gradients(witness.scores)):
        raise Rejected("the gradient at the witness's scores is not exactly 0")
    return regret


def _require_reached(problem: Problem, segment: Segment, first: Witness, last: Witness) -> None:
    ways = []
    for level, value, witness in (*segment[:2], first), (*segment[2:], last):
        masses, regret, met = problem.regret_on(witness)
        if regret < value or problem.level_of(witness, masses) > level:
            raise Rejected(f"the witness at the level {level} does not reach {value}")
        ways.append(met)
    if first[1:] != last[1:] or not ways[0] & ways[1] or segment.start > segment.end:
        raise Rejected("a segment runs forwards, between two witnesses in one case")


def _require_bounded(
    problem: Problem,
    case: Case,
    proof: CaseProof,
    segments: Sequence[Segment],
    constant: Fraction | None,
) -> None:
    constraints, objective = problem.constraints(case), problem.objective(case)

    def line(multipliers: Multipliers, values: Vector) -> tuple[Fraction, Fraction]:
        """Return a and b for which the mean of the values is at most a + b·D."""
        if any(x < 0 or not 0 <= place < len(constraints) for place, x in multipliers.items()):
            raise Rejected("a multiplier must be at least 0, and belong to a constraint")
        columns = zip(values, *(constraints[place] for place in multipliers))
        height = max(dot(column, (Fraction(1), *multipliers.values())) for column in columns)
        slopes = (x for place, x in multipliers.items() if place < len(problem.reports))
        return height, sum(slopes, Fraction(0))

    height, slope = line(proof.ray, (Fraction(0),) * len(objective))
    first = max(-height / slope, Fraction(0)) if slope else UNBOUNDED if height < 0 else Fraction(0)
    lines = [line(multipliers, objective) for multipliers in [{}, *proof.lines]]
    for place, (start, low, end, high) in enumerate(segments, start=1):
        is_open = start < end and any(x.start == end for x in segments[place : place + 1])
        if first > end or (first == end and is_open):
            continue
        since = max(start, first)
        rise = (high - low) * (since - start) / (end - start) if start < end else 0
        if not any(a + b * since <= low + rise and a + b * end <= high for a, b in lines):
            raise Rejected(f"no line keeps a case below the segment from the level {start}")
    if constant is None or first == UNBOUNDED:
        return
    if not any(b <= constant and a + b * first <= constant * first for a, b in lines):
        raise Rejected("no line keeps a case below the constant times the level")

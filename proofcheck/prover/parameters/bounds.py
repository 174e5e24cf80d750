"""Proving given bounds on the whole of one range, as one certificate."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from proofcheck.kernel.errors import Rejected
from proofcheck.progress import Clock
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import verified

from ..certificates import certificate_text
from ..ranges import Cuts, Range, opposite
from ..sandwich import find_sandwich
from ..splitting import Stuck
from ..theorem import Theorem
from ..upper import NoWeights, Target, prove_upper_bound
from .branches import branches_of
from .lower import LowerProof, prove_reached
from .reading import conventions_of
from .witnesses import RangedWitness


def outline(span: Range) -> Theorem:
    """Return a theorem about a range that does not say anything yet."""
    return Theorem(
        **span.names,
        verdict=Verdict.UNDECIDED,
        start=span.start,
        conventions=conventions_of(span),
        parameters=span.topic.parameters,
        scope=span.topic.where,
    )


def is_hopeless(span: Range, bound: str) -> bool:
    """Return whether samples show that no weights prove an upper bound."""
    if span.subject.rule.is_mode or bound == "unbounded":
        return False
    with suppress(NoWeights):
        NoWeights.unless_served(Target(span.names, bound, span.start, span=span).samples())
        return False
    return True


@dataclass(frozen=True)
class RangeBounds:
    """These are to be proved. Weights for `sharp`, if it is given, will serve `upper` too."""

    span: Range
    lower: str | None = None
    upper: str | None = None
    witnesses: Sequence[RangedWitness] = ()
    sharp: str | None = None
    strict: bool = False

    def proved(self, clock: Clock) -> Theorem:
        """Return a theorem whose certificate the kernel has accepted, or raise `Stuck`."""
        span = self.span
        try:
            cuts = span.cuts(self._kinks())
            lower = self.lower and prove_reached(span, cuts, self.witnesses, self.lower, clock)
            upper = self._upper_proof(cuts, clock)
        except Rejected as error:
            raise Stuck(str(error)) from None
        lower = lower or LowerProof(False, [], None)
        claim = {name: x for name, x in span.names.items() if x or name == "given"}
        claim |= {"parameters": dict(span.topic.parameters), "where": span.topic.where}
        claim |= {"from": span.start, "lower": self.lower, "upper": self.upper}
        claim |= {"tie_free": lower.tie_free} | ({"strict": True} if self.strict else {})
        verified(text := certificate_text(claim, lower.witnesses, upper, cuts, lower.splits))
        found = {"lower": self.lower, "upper": self.upper, "tie_free": lower.tie_free or None}
        return replace(outline(span), **found, certificate=text)  # type: ignore[arg-type]

    def _kinks(self) -> Iterable[str]:
        span, formulas = self.span, {self.lower, self.upper, self.sharp} - {None, "unbounded"}
        for formula in sorted(map(str, formulas)):
            yield from (x for case in branches_of(span, formula) for x in case.comparisons)
        limits = (x for witness in self.witnesses for x in witness.comparisons(span))
        yield from (x for x in limits if not span.implies(opposite(x)))

    def _upper_proof(self, cuts: Cuts, clock: Clock) -> dict[str, Any] | None:
        span, bound = self.span, self.upper
        if bound is None or bound == "unbounded":
            return None
        if not self.strict and (sandwich := find_sandwich(span, cuts, bound, clock)):
            return sandwich
        whole = Target(span.names, bound, span.start, self.strict, span=span, cuts=cuts)
        cases = [
            (x.condition, replace(whole, bound=x.formula, span=x.span, start=x.span.start))
            for x in branches_of(span, self.sharp or bound)
        ]
        is_plain = len(cases) == 1 and span.term(cases[0][1].bound) == span.term(bound)
        return prove_upper_bound(whole, clock, () if is_plain else cases)

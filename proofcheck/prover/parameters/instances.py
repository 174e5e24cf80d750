"""A question with a large count, such as `precision@100`, as a case of the theorem for every k."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.names import Topic, with_values
from proofcheck.kernel.verdict import RegretStatement
from proofcheck.model.question import Setting
from proofcheck.progress import Clock
from proofcheck.prover.evidence import judged_by_theorems
from proofcheck.verdicts import Verdict

from ..comparing import first_excess
from ..ranges import Range
from ..splitting import Stuck
from ..theorem import Theorem
from .bounds import RangeBounds
from .proving import RangeProver

LARGE_COUNT = 5  # from here on, a proof for every k is quicker than one for this k


def as_an_instance(setting: Setting, bound: str | None, start: int, clock: Clock) -> Theorem | None:
    """Return the supremum from n = 2k on, or the verdict on a bound, if the general case has it."""
    names, pattern = setting.names, r"(?:(?<=@)|(?<=^top:))\d+$"
    counts = {int(k) for x in ("rule", "loss") for k in re.findall(pattern, names[x])}
    if len(counts) != 1 or (count := counts.pop()) < LARGE_COUNT:
        return None
    general: dict[str, Any] = names | {x: re.sub(pattern, "k", names[x]) for x in ("rule", "loss")}
    everywhere = Range(Topic(**general, parameters=(("k", "whole"),)), 2).where("n >= k")
    instances = _Instances(setting, {"k": Fraction(count)}, everywhere, clock)
    if not RangeProver(everywhere, clock).is_in_reach:
        return None
    for theorem in instances.theorems(bound, start, max(start, 2 * count)):
        claim = RegretStatement(theorem.topic, "==", str(theorem.lower), theorem.start)
        claim = claim if bound is None else replace(claim, relation="<=", bound=bound, start=start)
        with suppress(Rejected):
            if (verdict := judged_by_theorems(claim, [theorem]).verdict) != Verdict.UNDECIDED:
                return replace(theorem, verdict=verdict, bound=bound)
    return None


class _Instances:
    def __init__(
        self, setting: Setting, values: dict[str, Fraction], everywhere: Range, clock: Clock
    ) -> None:
        self.setting, self.values, self.everywhere, self.clock = setting, values, everywhere, clock

    def theorems(self, bound: str | None, start: int, twice: int) -> Iterator[Theorem]:
        """Yield theorems at this k. The first are for n >= 2k, where one formula may serve."""
        everywhere = self.everywhere
        general = RangeProver(everywhere.where("n >= 2*k").pruned(), self.clock).supremum()
        if general.verdict == Verdict.PROVED and general.lower not in (None, "unbounded"):
            numbered = with_values(str(general.lower), self.values)
            formula = everywhere.text(everywhere.term(numbered))
            exact = self._of(general, twice, lower=formula, upper=formula)
            if bound is None:
                yield exact
                return
            yield replace(exact, fails_at=first_excess(formula, bound, twice))
            yield replace(exact, upper=bound)
        for upper in self._simpler(general.upper, bound) if bound else ():
            with suppress(Stuck):
                yield self._of(
                    RangeBounds(everywhere, upper=upper).proved(self.clock), start, None, bound
                )

    def _simpler(self, supremum: str | None, bound: str) -> Iterator[str]:
        """Yield upper bounds that may hold from n = k on: the supremum, its limit, or the claim."""
        import sympy

        span = self.everywhere
        if supremum and supremum != "unbounded":
            limit = sympy.limit(span.term(supremum), span.term("n"), sympy.oo)
            yield from dict.fromkeys(
                [*([] if limit.has(sympy.oo) else [span.text(limit)]), supremum]
            )
        yield bound

    def _of(self, general: Theorem, start: int, lower: str | None, upper: str | None) -> Theorem:
        return Theorem(
            **self.setting.names,
            verdict=Verdict.UNDECIDED,
            start=start,
            lower=lower,
            upper=upper,
            tie_free=general.tie_free,
            certificate=general.certificate,
            conventions=self.setting.conventions,
            values=tuple(self.values.items()),
        )

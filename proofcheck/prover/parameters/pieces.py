"""The supremum on a range: one formula if one serves, and otherwise a formula for each piece."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, takewhile

from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.verdict import RegretStatement
from proofcheck.progress import Clock
from proofcheck.prover.evidence import judged_by_theorems

from ..ranges import Point, Range, opposite
from ..splitting import Stuck
from ..theorem import Theorem
from .bounds import RangeBounds, is_hopeless, outline
from .lifting import generic_points, witness_near
from .witnesses import RangedWitness

MAX_PIECES = 8
PATIENCE = 60  # seconds for one piece, unless the user has set a timeout
ENDS = sorted({Fraction(p, q) for q in range(1, 6) for p in range(1, 6 if q == 1 else q)})


class Pieces:
    """A search for the supremum. It keeps each witness, since that may serve other pieces too."""

    def __init__(self, clock: Clock) -> None:
        self.clock, self.count = clock, 0
        self.known: list[RangedWitness] = []
        self.obstacle = "no family of witnesses was found"
        self.witnesses = cache(self._witnesses)

    def _witnesses(self, span: Range) -> list[RangedWitness]:
        """Return those that are best somewhere in a range, after a look at a few of its points."""
        for point in self.clock.each(generic_points(span), "finding witnesses"):
            found = witness_near(span, point, self.clock)
            others = (x.value_at(span, point) for x in self.known)
            if found and found.value_at(span, point) > max(others, default=-math.inf):
                self.known.append(found)
        chosen = {self._best_at(span, point) for point in [*span.points, *generic_points(span)]}
        return [witness for witness in self.known if witness in chosen]

    def _best_at(self, span: Range, point: Point) -> RangedWitness | None:
        best = max(self.known, key=lambda witness: witness.value_at(span, point), default=None)
        return best if best and best.value_at(span, point) > -math.inf else None

    def one_formula(self, span: Range) -> str | None:
        """Return a short formula for the best of the witnesses everywhere, if there is one."""
        witnesses = self.witnesses(span)
        best = [max([x.value_at(span, p) for x in witnesses], default=None) for p in span.points]
        formulas = list(dict.fromkeys(witness.value for witness in witnesses))
        if "unbounded" in formulas:
            return "unbounded" if set(best) == {math.inf} else None
        for f, g in combinations(sorted(formulas, key=len), 2):
            formulas += [f"abs({min(f, g)})"] if span.term(f"{f} + ({g})").expand() == 0 else []
            formulas += [f"max({f}, {g})", f"min({f}, {g})"]
        for formula in formulas:
            with suppress(Rejected):
                if all(span.value(formula, p) == value for p, value in zip(span.points, best)):
                    return formula
        return None

    def of(self, span: Range) -> Iterator[Theorem]:
        """Yield theorems whose ranges cover this one. Each comparison leaves its opposite over."""
        self.count += 1
        formula = self.one_formula(span)
        if formula and (theorem := self._exact(span, formula, self.witnesses(span))):
            yield theorem
            return
        for witness in self.witnesses(span) if self.count < MAX_PIECES else ():
            for limits in self._parts_for(span, witness):
                if theorem := self._exact(span.where(*limits).pruned(), witness.value, [witness]):
                    yield theorem
                    for k, limit in enumerate(limits):
                        yield from self.of(span.where(*limits[:k], opposite(limit)).pruned())
                    return
        yield self._undecided(span, formula)

    def _exact(
        self, span: Range, formula: str, witnesses: Sequence[RangedWitness]
    ) -> Theorem | None:
        if self.clock.is_up:
            return None
        try:
            if is_hopeless(span, formula):
                raise Stuck("no weights on the summed margins give it")
            bounds = RangeBounds(span, formula, formula, witnesses)
            theorem = bounds.proved(self.clock.or_within(PATIENCE))
        except Stuck as error:
            self.obstacle = f"the supremum is not proved to be {formula}: {error}"
            return None
        claim = RegretStatement(theorem.topic, "==", formula, theorem.start)
        return replace(theorem, verdict=judged_by_theorems(claim, [theorem]).verdict)

    def _parts_for(self, span: Range, witness: RangedWitness) -> Iterator[list[str]]:
        """Yield comparisons under which a witness may be the worst case, the weakest first."""
        limits = witness.comparisons(span)
        for other in self.witnesses(span):
            part = span.where(*limits)
            beats = (other.value_at(part, x) > witness.value_at(part, x) for x in part.points)
            if any(beats) and "unbounded" not in (other.value, witness.value):
                lead = part.comparison(part.term(f"{witness.value} - ({other.value})"))
                limits += [lead] if lead and part.is_free_of_n(lead) else []
        if not (part := span.where(*limits)).points:
            return
        yield from [limits] if limits else ()
        for name in part.reals:
            inner = [x for x in ENDS if all(part.where(f"{name} {s} {x}").points for s in "<>")]

            def may_serve(end: Fraction, name: str = name) -> bool:
                there = part.where(f"{name} == {end}")
                return not self.clock.is_up and not is_hopeless(there, witness.value)

            values = [point[name] for point in part.points]
            for relation, ends in (
                ("<=", [min(values), *inner]),
                (">=", [max(values), *inner[::-1]]),
            ):
                for end in list(takewhile(may_serve, ends))[1:][:-3:-1]:
                    yield [*limits, f"{name} {relation} {end}"]

    def _undecided(self, span: Range, formula: str | None) -> Theorem:
        """Return the best lower bound that is proved on all of a range."""
        obstacle = "time ran out" if self.clock.is_up else self.obstacle
        reason = f"{obstacle[0].upper()}{obstacle[1:]}."
        valid = [x for x in self.known if span.points and not x.comparisons(span)]
        valid.sort(key=lambda witness: -sum(witness.value_at(span, x) for x in span.points))
        attempts = [RangeBounds(span, formula, None, self.witnesses(span))] if formula else []
        for bounds in [*attempts, *(RangeBounds(span, x.value, None, [x]) for x in valid)]:
            with suppress(Stuck):
                return replace(bounds.proved(self.clock), reason=reason)
        return replace(outline(span), reason=reason)

"""`prove` for a claim with parameters. The gate judges each bound, and each piece."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

from proofcheck.errors import InputError
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.names import with_values
from proofcheck.kernel.verdict import RegretStatement
from proofcheck.model.arithmetic import bound_at
from proofcheck.progress import Clock
from proofcheck.prover.evidence import judged_by_theorems
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.result import WorstCase
from proofcheck.worstcase.supremum import certify

from ..obstacles import OUT_OF_RANGE
from ..prover import SPLITS, Prover
from ..ranges import Point, Range
from ..splitting import Stuck
from ..theorem import Theorem
from ..upper import NoWeights
from .bounds import RangeBounds, outline
from .pieces import Pieces
from .reading import setting_at, values_in

SOLVED_SIZES = 3  # the least n at which a claim is tried before any proof
SOLVED_POINTS = 12  # at each of those


class RangeProver:
    """It gathers evidence about every n and all the parameters of one range."""

    def __init__(self, span: Range, clock: Clock, sizes: Sequence[int] = ()) -> None:
        """Choose the sizes at which a claim is tried first: the least few, and these `sizes`."""
        known = sorted({int(point["n"]) for point in span.points})
        self.sizes = sorted({*known[:SOLVED_SIZES], *(n for n in sizes if n >= span.start)})
        self.larger_sizes = [n for n in known[: 2 * SOLVED_SIZES] if n not in self.sizes]
        self.span, self.clock, self.pieces = span, clock, Pieces(clock)
        self.obstacles: list[str] = []
        self._solved = cache(partial(certify, clock=clock, splits=SPLITS))

    @property
    def is_in_reach(self) -> bool:
        with suppress(Rejected):
            return bool(self.span.subject)
        return False

    def supremum(self) -> Theorem:
        """Return one theorem for the whole range, or one that lists its pieces."""
        if not self.is_in_reach:
            return replace(outline(self.span), reason=OUT_OF_RANGE)
        pieces = list(self.pieces.of(self.span))
        if len(pieces) == 1:
            return pieces[0]
        pieces.sort(key=self._place)
        if all(piece.verdict == Verdict.PROVED for piece in pieces):
            return replace(outline(self.span), pieces=tuple(pieces), verdict=Verdict.PROVED)
        reason = "No one formula serves, and not every piece is proved."
        return replace(outline(self.span), pieces=tuple(pieces), reason=reason)

    def _place(self, piece: Theorem) -> list[Fraction]:
        points = Range(piece.topic, piece.start).points
        return [min((x[name] for x in points), default=Fraction(0)) for name in self.span.reals]

    def small_refutation(self, claim: RegretStatement) -> Theorem | None:
        return self._first_decisive(claim, self._failing_at(self.sizes, claim))

    def settle(self, claim: RegretStatement) -> Theorem:
        """Return the first theorem by which the gate proves or refutes one side of a claim."""
        if found := self._first_decisive(claim, self._attempts(claim)):
            return found
        reason = "" if self.clock.is_up else " ".join(dict.fromkeys(self.obstacles))
        return replace(outline(self.span), bound=claim.bound, reason=reason or "Time ran out.")

    def _first_decisive(
        self, claim: RegretStatement, theorems: Iterator[Theorem]
    ) -> Theorem | None:
        bound = claim.bound if claim.relation == "<=" else None
        for theorem in theorems:
            if (verdict := judged_by_theorems(claim, [theorem]).verdict) != Verdict.UNDECIDED:
                return replace(theorem, verdict=verdict, bound=bound)
        return None

    def _attempts(self, claim: RegretStatement) -> Iterator[Theorem]:
        span, bound = self.span, claim.bound
        yield from self._failing_at(self.sizes, claim)
        if not self.is_in_reach:
            self.obstacles.append(OUT_OF_RANGE)
        elif claim.relation == ">=":
            yield from self._proved(
                claim, RangeBounds(span, bound, None, self.pieces.witnesses(span))
            )
        else:
            direct = RangeBounds(
                span, upper=bound, strict=claim.strict and span.subject.may_be_strict
            )
            yield from self._exceeded_by_a_witness(claim)
            yield from self._proved(claim, direct)
            if (sharp := self.pieces.one_formula(span)) not in (None, bound, "unbounded"):
                yield from self._proved(claim, replace(direct, sharp=sharp))
        yield from self._failing_at(self.larger_sizes, claim)

    def _failing_at(self, sizes: Sequence[int], claim: RegretStatement) -> Iterator[Theorem]:
        """Yield each worst case that seems to break a claim, at some values of the parameters."""
        everywhere = (self.span.points_at(n) for n in sizes)
        points = [x for xs in everywhere for x in xs[:: -(-len(xs) // SOLVED_POINTS) or 1]]
        for point in self.clock.each(points, "looking for a small counterexample"):
            with suppress(InputError):  # no distribution meets the assumptions, or n is too large
                question = setting_at(self.span, point).at(int(point["n"]))
                question.require_solvable()
                bound = bound_at(with_values(claim.bound, values_in(point)), question.n)
                worst = self._solved(question, bound=bound)
                is_short = worst.upper is not None and worst.upper < bound
                is_above = worst.lower > bound or (claim.strict and worst.lower == bound)
                if is_above if claim.relation == "<=" else is_short:
                    yield self._refuted_at(point, worst)

    def _refuted_at(self, point: Point, worst: WorstCase) -> Theorem:
        values = tuple(values_in(point).items())
        return replace(outline(self.span), counterexample=worst, values=values)

    def _proved(self, claim: RegretStatement, bounds: RangeBounds) -> Iterator[Theorem]:
        try:
            yield bounds.proved(self.clock)
        except Stuck as error:
            side = "upper" if bounds.upper else "lower"
            self.obstacles.append(f"The {side} bound {claim.bound} is not proved: {error}.")
            if isinstance(error, NoWeights) and error.values.keys() == set(self.span.letters):
                yield from self._searched_at(claim, {"n": Fraction(error.n), **error.values})

    def _exceeded_by_a_witness(self, claim: RegretStatement) -> Iterator[Theorem]:
        span, witnesses = self.span, self.pieces.witnesses(self.span)
        for point in span.points:
            if any(x.value_at(span, point) > span.value(claim.bound, point) for x in witnesses):
                yield from self._searched_at(claim, point)
                return

    def _searched_at(self, claim: RegretStatement, point: Point) -> Iterator[Theorem]:
        """Yield what the prover for numbers finds against a claim, at the values of a point."""
        values, span = values_in(point), self.span
        sizes = [*range(span.start, min(int(point["n"]), 64)), int(point["n"])]
        first = next((n for n in sizes if span.has(values | {"n": Fraction(n)})), span.start)
        with suppress(InputError):
            prover = Prover(setting_at(span, point), self.clock)
            for found in prover.refutations(with_values(claim.bound, values), first):
                if found.counterexample:
                    yield self._refuted_at(point, found.counterexample)

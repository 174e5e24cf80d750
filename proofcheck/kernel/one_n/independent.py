"""Both bounds for a threshold rule on independent labels.

A risk is then linear in each marginal by itself. Given a label's predicted bit, its marginal may
lie anywhere in a few closed intervals, whatever the other labels do. So the worst case has each
marginal at an end of one of those, and the kernel tries them all.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product
from math import comb

from ..algebra import Ratio, in_epsilon
from ..errors import Rejected
from ..limits import MAX_CORNERS, common_denominator, require_at_most
from ..names import rule_parts
from .certificate import IndependentWitness
from .definitions import HALF
from .losses import SetLoss
from .problem import Problem

MAX_N = 8


class Independent:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.n = problem, problem.n
        family, self.threshold = rule_parts(problem.claim.rule, self.n)
        is_box = all(bound.quantity in ("marginal", "gap") for bound in problem.bounds)
        is_covered = family == "threshold" and is_box and not problem.has_estimate
        if not is_covered or not isinstance(problem.loss, SetLoss) or self.n > MAX_N:
            raise Rejected(
                f"independent labels can be checked up to n = {MAX_N}, for a threshold, a loss of "
                "the counts, and bounds on the marginals or their gap"
            )
        self.loss = problem.loss
        self.error = problem.error.level if problem.error else Fraction(0)
        self._counts = cache(self._chances_of_counts)

    def _sides(self, p: Ratio, bit: int) -> Iterator[int]:
        """Yield the sign of a label's margin, and then of each other condition on its marginal."""

        def side(level: Fraction) -> int:
            return (p - level).sign()

        yield side(self.threshold - self.error) if bit else -side(self.threshold + self.error)
        yield from (side(Fraction(0)), -side(Fraction(1)))
        for quantity, _, direction, level in self.problem.bounds:
            gap = max(side(HALF + level), -side(HALF - level))
            yield gap if quantity == "gap" else direction * side(level)

    def check_witness(self, witness: IndependentWitness) -> tuple[Fraction, Fraction, bool]:
        """Return the limits of the two risks, and whether the witness has no tie."""
        (h, g, *_), marginals = witness.case, witness.marginals
        if not len(h) == len(g) == len(marginals) == self.n or not {*h, *g} <= {0, 1}:
            raise Rejected("the witness needs a marginal and two bits for each label")
        sides = [list(self._sides(in_epsilon(p), bit)) for p, bit in zip(marginals, h)]
        if min(map(min, sides)) < 0:
            raise Rejected("a marginal of the witness breaks its prediction or an assumption")
        limits = [p[0] if p else Fraction(0) for p in marginals]
        return self._risk(limits, h), self._risk(limits, g), all(s[0] > 0 for s in sides)

    def largest_excess(self, rate: Fraction) -> Fraction:
        """Return the largest risk - rate·(a rival's risk). The witness shows there is a corner."""
        levels = [bound.level for bound in self.problem.bounds]
        ends = {Fraction(0), Fraction(1), self.threshold - self.error, self.threshold + self.error}
        ends |= {end for level in levels for end in (level, HALF + level, HALF - level)}
        labels = product(sorted(ends), (0, 1), (0, 1))
        kinds = [(p, h, g) for p, h, g in labels if min(self._sides(Ratio(p), h)) >= 0]
        words = 1 + common_denominator(end.denominator for end in ends).bit_length() // 64
        work = comb(len(kinds) + self.n - 1, self.n) * words**2
        require_at_most(MAX_CORNERS, work, "the number of corners")
        corners = (zip(*corner) for corner in combinations_with_replacement(kinds, self.n))
        return max(self._risk(ps, h) - rate * self._risk(ps, g) for ps, h, g in corners)

    def _risk(self, marginals: Sequence[Fraction], output: Sequence[int]) -> Fraction:
        hits, misses = (
            self._counts(tuple(p for p, bit in zip(marginals, output) if bit == side))
            for side in (1, 0)
        )
        losses = self.loss.table[sum(output)]
        outcomes = product(enumerate(hits), enumerate(misses))
        total = sum(a * b * losses[tp + fn][tp] for (tp, a), (fn, b) in outcomes if a and b)
        return Fraction(total, self.loss.denominator)

    def _chances_of_counts(self, marginals: tuple[Fraction, ...]) -> list[Fraction]:
        """Return, for each k, the chance that k of these labels are relevant."""
        if not marginals:
            return [Fraction(1)]
        p, fewer = marginals[0], self._counts(marginals[1:])
        pairs = zip([*fewer, Fraction(0)], [Fraction(0), *fewer])
        return [(1 - p) * same + p * one_less for same, one_less in pairs]

"""The worst ratio of risk to least risk, by Dinkelbach's method.

No ratio exceeds r exactly when the worst case of risk - r·(the rival's risk) is 0. If it is more,
its witness has a larger ratio, and that is the next r.
"""

from dataclasses import replace
from fractions import Fraction

from proofcheck.errors import InputError, LimitError
from proofcheck.model.arithmetic import UNBOUNDED
from proofcheck.model.question import Question
from proofcheck.progress import Clock

from .concrete import best_rival
from .lp.approach import simplified
from .solver import Solution, solve

ALLOWANCES = [Fraction(1), Fraction(101, 100), Fraction(11, 10), Fraction(2)]  # for a gap


def solve_ratio(question: Question, clock: Clock, splits: int, *, reduced: bool) -> Solution:
    """Return a solution whose `upper` is a ratio, and whose proofs are for that rate."""
    solution = solve(question, clock, 0, reduced=reduced)
    if solution.best.value <= 0:  # perhaps no regret, so any witness with a risk will do
        solution = solve(replace(question, rate=Fraction(0)), clock, 0, reduced=reduced)
    if solution.best.value <= 0:
        if solution.upper is None:
            raise LimitError("time ran out before any distribution with a risk was found")
        raise InputError(f"every ratio of {question} is 0/0")
    while True:
        found = simplified(solution.best)
        lower = best_rival(found)[1]
        settled = Solution(found, None, None, {}, tie_free=None)
        if lower == UNBOUNDED:
            return replace(settled, upper=UNBOUNDED, tie_free=found.tie_free or None)
        for rate in (lower * allowance for allowance in ALLOWANCES):
            at_rate, known = replace(question, rate=rate), replace(found, value=Fraction(0))
            solution = solve(
                at_rate, clock, splits // len(ALLOWANCES), reduced=reduced, known=known
            )
            if solution.best.value > 0:
                break
            if solution.upper == 0:
                tie_free = (found.tie_free and rate == lower) or None
                return replace(settled, upper=rate, proofs=solution.proofs, tie_free=tie_free)
        else:
            return settled

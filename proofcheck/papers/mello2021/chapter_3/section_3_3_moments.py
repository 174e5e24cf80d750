"""Section 3.3: higher central moments."""

from dataclasses import replace
from fractions import Fraction
from math import prod

import sympy

from counterexamples.shrinking import simple_tables
from proofcheck.checking import (
    Counterexample,
    Distribution,
    ExactStatistics,
    Finding,
    Labelling,
    Run,
    Verdict,
    all_labellings,
    claim,
    exhaustively,
    marginals_line,
    size_by_size,
    spelt,
)
from reductions import central_moments


@claim(
    "central-moment-iff",
    "When a higher central moment is 0",
    formula=r"\delta_{1 \ldots n} = E\left[\prod_i (Y_i - p_i)\right]",
    sizes=[3, 4],
    min_n=3,
    max_n=5,
)
def central_moment_iff(run: Run, only_if: bool = True) -> Finding:
    """For three or more labels, the central moment is 0 if and only if one of them is independent
    of all the others (section 3.3).
    """

    def if_independent() -> Finding:
        def flaw(size: int) -> Counterexample | None:
            *rest, last = all_labellings(size - 1)
            _, p, *others = sympy.ring(["p", *map("r{}".format, map(spelt, rest))], sympy.QQ)
            joint = dict(zip(rest, others)) | {last: 1 - sum(others)}
            masses = {(b, *y): (p if b else 1 - p) * r for y, r in joint.items() for b in (0, 1)}
            moment = central_moments(masses)[tuple(range(size))]
            return None if moment == 0 else Counterexample(f"The moment is {moment}.")

        return replace(
            size_by_size(run, "every such distribution", "symbolic", flaw), flaw=not_zero
        )

    def not_zero(table: dict[Labelling, Fraction]) -> Counterexample | None:
        P = Distribution(table)
        moment = central_moments(table)[tuple(range(P.n))]
        is_one_independent = not all(_dependence(P, i) for i in range(P.n))
        return (
            Counterexample(f"The moment is {moment}.", P) if is_one_independent and moment else None
        )

    def flaw(table: dict[Labelling, Fraction]) -> Counterexample | None:
        P = Distribution(table)
        lines = [_dependence(P, i) for i in range(P.n)]
        if central_moments(table)[tuple(range(P.n))] or not all(lines):
            return None
        terms = (
            f"({m})·({prod(b - P.marginal(i) for i, b in enumerate(y))})" for y, m in table.items()
        )
        working = marginals_line(P), f"Moment: {' + '.join(terms)} = 0", *map(str, lines)
        summary = "The moment is 0, and yet no label is independent of the others."
        return Counterexample(summary, P, working=working)

    searched = exhaustively(
        run, "simple distributions", lambda n: simple_tables(list(all_labellings(n)), 2000), flaw
    )
    if not only_if:
        return if_independent()
    if searched.verdict != Verdict.REFUTED:  # a search that finds nothing verifies nothing
        return Finding(verdict=Verdict.UNDECIDED, scope="as a search found no counterexample")
    return searched.if_refuted("substantive", "Keep the 'if' alone.", if_independent)


def _dependence(P: Distribution, i: int) -> str | None:
    """Return a line that shows label i to depend on the others, if it does."""
    exact = ExactStatistics(P)
    for y in all_labellings(P.n):
        others = {j: bit for j, bit in enumerate(y) if j != i}
        apart = exact.chance({i: y[i]}) * exact.chance(others)
        if P.prob(y) != apart:
            return (
                f"P({spelt(y)}) = {P.prob(y)}; with label {i + 1} independent it would be {apart}"
            )
    return None

"""The best classes under absolute and squared error, and the regressions that find them."""

from collections.abc import Iterator
from fractions import Fraction

from proofcheck.checking import (
    Finding,
    Implication,
    Run,
    Unknowns,
    absolute,
    all_of,
    claim,
    descending,
    dot,
    either,
    for_all_numbers,
)

from .ordered import SCORES, UP_TO, least_risk, risk, rounding, up_to

HALF = Fraction(1, 2)


@claim(
    "lemma-3",
    "The best scores under absolute error",
    conventions=[SCORES, UP_TO],
    sizes=range(2, 6),
    max_n=8,
)
def lemma_3(run: Run, level: Fraction = HALF) -> Finding:
    """The scores 2u(i) - 1 minimise the absolute error."""

    def parts(x: Unknowns) -> Iterator[Implication]:
        p = x.masses()
        is_best = risk(p, [u - level for u in up_to(p)]) == least_risk(p)
        yield Implication(True, is_best, "Another class is better.")

    return for_all_numbers(run, "every distribution", parts)


@claim(
    "equation-16",
    "The regret under absolute error, threshold by threshold",
    formula=r"L(\alpha) - L^* = \sum_{i: \alpha_i (2u_i - 1) < 0} |2u_i - 1|",
    conventions=[SCORES, UP_TO, "Lemma 3 and Theorem 6 need only the repair."],
    sizes=range(2, 6),
    max_n=7,
)
def equation_16(run: Run, as_printed: bool = True) -> Finding:
    """The regret under absolute error is the sum of |2u(i) - 1| over the i at which the score and
    2u(i) - 1 have a negative product.
    """

    def parts(x: Unknowns) -> Iterator[Implication]:
        p, scores, stated = x.masses(), x.reals("α", x.n - 1), 0
        for score, u in zip(scores, up_to(p)):
            too_low = all_of([score < 0, 2 * u > 1])
            too_high = all_of([score > 0 if as_printed else score >= 0, 2 * u < 1])
            stated += either(too_low, 1, either(too_high, 1, 0)) * absolute(2 * u - 1)
        is_right = risk(p, scores) - least_risk(p) == stated
        yield Implication(descending(scores[::-1]), is_right, "The sum is not the regret.")

    checked = for_all_numbers(run, "every distribution and all scores", parts)
    repair = "A score of 0 counts as positive, as it does in the prediction."
    return checked.if_refuted("edge-case", repair, lambda: equation_16.method(run, False))


@claim(
    "theorem-9",
    "Least absolute deviation is consistent for absolute error",
    conventions=[
        "The surrogate fits one number to the class, and the prediction rounds it.",
        "A number minimises the mean deviation if no class does better, as that is linear between.",
    ],
    sizes=range(2, 5),
    max_n=6,
)
def theorem_9(run: Run, power: int = 1) -> Finding:
    """A number of least mean absolute deviation from the class rounds to a class of least absolute
    error.
    """

    def parts(x: Unknowns) -> Iterator[Implication]:
        p, (fitted,) = x.masses(), x.reals("fitted", 1)
        is_least = dot(p, [absolute(y - fitted) for y in range(x.n)]) <= least_risk(p)
        is_best = risk(p, rounding(fitted, x.n), power) == least_risk(p, power)
        yield Implication(is_least, is_best, "It rounds to a worse class.")

    return for_all_numbers(run, "every distribution", parts)


@claim(
    "lemma-10",
    "The best scores under squared error",
    conventions=[SCORES],
    sizes=range(2, 6),
    max_n=8,
)
def lemma_10(run: Run, half: Fraction = HALF) -> Finding:
    """The scores i + 1/2 minus the mean class minimise the squared error."""

    def parts(x: Unknowns) -> Iterator[Implication]:
        p = x.masses()
        scores = rounding(dot(p, range(x.n)), x.n, half)
        yield Implication(True, risk(p, scores, 2) == least_risk(p, 2), "Another class is better.")

    return for_all_numbers(run, "every distribution", parts)


@claim(
    "theorem-11",
    "Least squares is consistent for squared error",
    conventions=["The mean square is convex, so it is least where its derivative is 0."],
    sizes=range(2, 5),
    max_n=6,
)
def theorem_11(run: Run, power: int = 2) -> Finding:
    """A number of least mean squared deviation from the class rounds to a class of least squared
    error.
    """

    def parts(x: Unknowns) -> Iterator[Implication]:
        p, (fitted,) = x.masses(), x.reals("fitted", 1)
        is_best = risk(p, rounding(fitted, x.n), power) == least_risk(p, power)
        yield Implication(fitted == dot(p, range(x.n)), is_best, "It rounds to a worse class.")

    return for_all_numbers(run, "every distribution", parts)

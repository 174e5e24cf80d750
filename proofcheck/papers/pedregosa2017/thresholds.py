"""The all-threshold surrogate, which adds a binary loss for each score."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from proofcheck import convex
from proofcheck.checking import (
    Calibrated,
    Finding,
    Implication,
    Quantity,
    Run,
    Step,
    Unknowns,
    Verdict,
    claim,
    descending,
    either,
    for_all_numbers,
    on_classes,
    on_surrogates,
)

from .ordered import (
    SCORES,
    UP_TO,
    Margin,
    all_thresholds,
    hinge,
    least_hinge,
    least_risk,
    risk,
    squared,
    up_to,
)

EVERYTHING = "every distribution and all scores"


def _least_risk(
    run: Run, phi: Margin, best: Callable[[Quantity], Quantity], stated: Callable[..., Quantity]
) -> Finding:
    """Check that the score `best(u)` at each threshold gives the stated risk, and none less."""

    def parts(x: Unknowns) -> Iterator[Implication]:
        p, scores = x.masses(), x.reals("α", x.n - 1)
        reached = all_thresholds(phi, p, list(map(best, up_to(p))))
        about = f"The best scores risk {reached}, and not {stated(p)}."
        yield Implication(True, reached == stated(p), about)
        for u, score in zip(up_to(p), scores):
            own, least = (u * phi(a) + (1 - u) * phi(-a) for a in (score, best(u)))
            yield Implication(True, own >= least, "These scores risk less at one threshold.")

    return for_all_numbers(run, EVERYTHING, parts)


@claim(
    "least-hinge-risk",
    "The least risk of the all-threshold hinge",
    formula=r"A^* = \sum_i (1 - |2u_i - 1|)",
    conventions=["This is the first example after Lemma 4, on page 16.", UP_TO],
    sizes=[2, 3],
    max_n=4,
)
def least_hinge_risk(run: Run, factor: int = 1) -> Finding:
    """With the hinge, the least all-threshold risk is the sum of 1 - |2u(i) - 1|."""
    return _least_risk(
        run, hinge, lambda u: either(2 * u < 1, -1, 1), lambda p: factor * least_hinge(p)
    )


@claim(
    "least-squared-risk",
    "The least risk of the all-threshold squared loss",
    formula=r"A^* = \sum_i (2 - 2u_i)^2",
    conventions=[
        "This is the last example after Lemma 4, on page 16. No result rests on it.",
        UP_TO,
    ],
    sizes=[2, 3],
    max_n=4,
)
def least_squared_risk(run: Run, as_printed: bool = True) -> Finding:
    """With the loss (1 - t)², the least all-threshold risk is the sum of (2 - 2u(i))²."""

    def stated(p: list[Quantity]) -> Quantity:
        return sum(4 * (1 - u if as_printed else u) * (1 - u) for u in up_to(p))

    checked = _least_risk(run, squared, lambda u: 2 * u - 1, stated)
    repair = "It is the sum of 4u(i)(1 - u(i)), as for the squared hinge."
    return checked.if_refuted("misprint", repair, lambda: least_squared_risk.method(run, False))


@claim(
    "theorem-5",
    "When the all-threshold surrogate is consistent",
    conventions=[SCORES, "The certificates let the scores fall too, which Lemma 4 permits."],
    sizes=[2, 3],
    max_n=4,
)
def theorem_5(run: Run, slope_matters: bool = True) -> Finding:
    """For a convex binary loss, the all-threshold surrogate is consistent for absolute error
    exactly if that loss is differentiable at 0, with a negative slope.
    """

    def cases(n: int) -> Iterator[Calibrated]:
        rows = {str(r + 1): [abs(y - r) for y in range(n)] for r in range(n)}
        for kink in 1, 0:

            def surrogate(y: Any, u: Any, kink: int = kink) -> Any:
                signs = [1 if any(y[: i + 1]) else -1 for i in range(len(y) - 1)]
                return sum(convex.pos(kink - sign * score) for sign, score in zip(signs, u))

            setting = on_classes(surrogate, _count_negative, "absolute", rows)
            yield Calibrated(setting, holds=kink > 0 or not slope_matters)

    checked = on_surrogates(run, "every distribution", cases)
    return checked.only("the losses max(0, 1 - t) and max(0, -t)")


def _count_negative(u: Any) -> str:
    return str(1 + sum(bool(score < 0) for score in u[:-1]))


@claim(
    "theorem-6",
    "The regret bound of the all-threshold surrogate",
    formula=r"\gamma(\frac{L - L^*}{n - 1}) \leq \frac{A - A^*}{n - 1}",
    conventions=[
        SCORES,
        "For the loss (1 - t)² the transform γ is the square. See also hinge-bound.",
    ],
    sizes=[2],
    max_n=3,
)
def theorem_6(run: Run, factor: Fraction = Fraction(1)) -> Finding:
    """For a suitable convex binary loss, its transform γ of the regret for each threshold is at
    most the surrogate regret for each threshold.
    """

    def parts(x: Unknowns) -> Iterator[Implication]:
        p, scores = x.masses(), x.reals("α", x.n - 1)
        lost, best = risk(p, scores) - least_risk(p), [2 * u - 1 for u in up_to(p)]
        excess = all_thresholds(squared, p, scores) - all_thresholds(squared, p, best)
        is_within = factor * lost * lost <= (x.n - 1) * excess
        yield Implication(descending(scores[::-1]), is_within, "The regret is larger.")

    checked = for_all_numbers(run, EVERYTHING, parts).only("the loss (1 - t)²")
    return checked.with_remarks(steps=[_exponential_bound()])


def _exponential_bound(u: Fraction = Fraction(1, 5), root: Fraction = Fraction(2, 5)) -> Step:
    """Check the bound of page 18. The score 0 risks 1, and the best twice the root of u(1 - u)."""
    p, scores = [u, 0 * u, 1 - u], [0 * u] * 2
    lost, excess = risk(p, scores) - least_risk(p), 2 * (1 - 2 * root)
    fails = root**2 == u * (1 - u) and 1 - lost**2 / 2 < (1 - excess / 2) ** 2
    return Step(
        "Page 18",
        "With the exponential loss, (n - 1)(1 - √(1 - regret²/(n - 1))) <= the surrogate regret.",
        Verdict.REFUTED if fails else Verdict.UNDECIDED,
        f"On the masses {', '.join(map(str, p))} the scores 0 have the regret {lost} and the "
        f"surrogate regret {excess}. The theorem gives (n - 1)² under the root.",
    )


@claim(
    "hinge-bound",
    "The all-threshold hinge bounds the regret under absolute error",
    formula=r"L - L^* \leq A - A^*",
    conventions=["This is the first example after Theorem 6, on page 18.", SCORES],
    sizes=[2, 3],
    max_n=4,
)
def hinge_bound(run: Run, factor: Fraction = Fraction(1)) -> Finding:
    """With the hinge, the regret under absolute error is at most the surrogate regret."""

    def parts(x: Unknowns) -> Iterator[Implication]:
        p, scores = x.masses(), x.reals("α", x.n - 1)
        excess = all_thresholds(hinge, p, scores) - least_hinge(p)
        is_within = risk(p, scores) - least_risk(p) <= factor * excess
        yield Implication(descending(scores[::-1]), is_within, "The regret is larger.")

    return for_all_numbers(run, EVERYTHING, parts)

"""What the trees of Algorithm 3 have in expectation, whatever distribution `Random` draws from."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product
from math import prod

import sympy
from sympy import QQ, Rational, cancel, ring

from proofcheck.checking import (
    Counterexample,
    Finding,
    Related,
    Run,
    Term,
    Values,
    Verdict,
    claim,
    number,
    real,
    size_by_size,
    tidied,
    written,
    written_values,
)

# The thesis's μ̂, θ̂, μ̄ and θ̄
MU_HAT, THETA_HAT, MU_BAR, THETA_BAR = PARAMETERS = real("mu_hat theta_hat mu_bar theta_bar")
gamma, phi = real("gamma phi")

RANDOM = "Random(m, t) has the mean m and the variance m(1 - m)t, and all draws are independent."
UNORDERED = "Equation 5.3 sums over unordered pairs of nodes."
ROOM = MU_HAT * (1 - MU_HAT)
SETTINGS = [
    dict(zip(PARAMETERS, choice)) for choice in product([Fraction(1, 2), Fraction(1, 5)], repeat=4)
]

Levels = list[list[Term]]  # the nodes of a tree, each level in the order of their prefixes


def expected(statistic: Callable[[Levels], Term], size: int) -> Term:
    """Return a statistic's mean from two moments of each draw: nodes, then mean and spread."""
    names = [f"B{node}" for node in range(1, 1 << size)]
    _, mu_hat, theta_hat, mu_bar, theta_bar, mu, theta, *nodes = ring(
        [*PARAMETERS, *real("mu theta"), *map(real, names)], QQ
    )
    levels = [nodes[(1 << i) - 1 : (2 << i) - 1] for i in range(size)]
    term = statistic(levels)
    for level in levels:
        draws = [(node, mu, theta) for node in level]
        for drawn, m, t in [*draws, (mu, mu_hat, theta_hat), (theta, mu_bar, theta_bar)]:
            moments = [1, m, m**2 + m * (1 - m) * t]
            powers = range(max(term.degree(drawn), 0) + 1)
            term = sum(term.coeff_wrt(drawn, power) * moments[power] for power in powers)
    scale, factors = term.factor_list()
    return QQ.to_sympy(scale) * prod(base.as_expr() ** power for base, power in factors)


def last_marginal(levels: Levels) -> Term:
    reach = [1]
    for level in levels[:-1]:
        reach = [r * chance for r, node in zip(reach, level) for chance in (1 - node, node)]
    return sum(r * node for r, node in zip(reach, levels[-1]))


def dependence(levels: Levels) -> Term:
    """Return the mean squared difference of two nodes of a level."""
    return mean([mean([(a - b) ** 2 for a, b in combinations(level, 2)]) for level in levels[1:]])


def difficulty(levels: Levels) -> Term:
    return prod(mean([node * (1 - node) for node in level]) for level in levels)


def mean(terms: Sequence[Term]) -> Term:
    return sum(terms) / len(terms)


def has_mean(
    run: Run,
    what: str,
    statistic: Callable[[Levels], Term],
    stated: Callable[[int], Term],
    solution: Values | None = None,
    settings: Sequence[Values] = SETTINGS,
) -> Finding:
    """Check a statistic's mean as an identity in the parameters; `solution` eliminates some."""

    @cache
    def delivered(size: int) -> Term:
        return sympy.factor(expected(statistic, size).subs(solution or {}))

    def at_setting(instance: tuple[int, Values]) -> Counterexample | None:
        size, values = instance
        found, claimed = number(delivered(size), values), number(stated(size), values)
        summary = f"At {written_values(values)}, {what} is {found}, and not {claimed}."
        working = (f"For any Random it is {written(tidied(delivered(size)))}.",)
        return None if found == claimed else Counterexample(summary, None, {}, working, instance)

    def flaw(size: int) -> Counterexample | None:
        if cancel(delivered(size) - stated(size)) == 0:
            return None
        found = next(filter(None, (at_setting((size, values)) for values in settings)), None)
        return found or Counterexample(f"At n = {size}, {what} is not {written(stated(size))}.")

    return replace(size_by_size(run, "all parameters", "symbolic", flaw), flaw=at_setting)


@claim(
    "theorem-c.1",
    "Every label has the expected marginal μ̂",
    formula=r"E[P(Y_i = 1)] = \hat{\mu}",
    conventions=[RANDOM, "The marginal is taken in expectation over the trees."],
    sizes=[2, 3],
    max_n=3,
)
def theorem_c_1(run: Run, stated: Term = MU_HAT) -> Finding:
    """In the trees of Algorithm 3, each label is relevant with probability μ̂ (Equation 5.2)."""

    def on_the_first_label(levels: Levels) -> Term:
        return last_marginal(levels[:1])

    # The marginal of label i in any tree is the last one of its first i levels.
    first = has_mean(run, "the first marginal", on_the_first_label, lambda size: stated)
    if first.verdict != Verdict.VERIFIED:
        return first
    every_size = run.at(range(2, max(run.sizes) + 1))
    return has_mean(every_size, "the last marginal", last_marginal, lambda size: stated)


@claim(
    "equation-5.6",
    "The dependence that the trees have",
    formula=r"\gamma^2 = 2 \hat{\mu}(1 - \hat{\mu})(1 - \hat{\theta}) \bar{\mu}",
    conventions=[RANDOM, UNORDERED],
    sizes=[2, 3],
    max_n=3,
)
def equation_5_6(run: Run, factor: int = 2) -> Finding:
    """The expected squared difference of two nodes of one level, which Equation 5.3 calls gamma²,
    is 2·μ̂(1 - μ̂)(1 - θ̂)·μ̄.
    """
    stated = factor * ROOM * (1 - THETA_HAT) * MU_BAR
    ordered = has_mean(run, "gamma²", lambda levels: 2 * dependence(levels), lambda size: stated)
    return has_mean(run, "gamma²", dependence, lambda size: stated).with_remarks(
        readings=[Related("With Equation 5.3 summing over ordered pairs", ordered)]
    )


@claim(
    "equation-5.9",
    "The difficulty that the trees have",
    formula=r"\phi^2 = \hat{\mu}(1 - \hat{\mu})(1 - \hat{\theta})(1 - \bar{\mu})",
    conventions=[RANDOM],
    sizes=[2, 3],
    max_n=3,
)
def equation_5_9(run: Run, last_factor: Term = 1 - MU_BAR) -> Finding:
    """Let phi^(2n) be the expected product, over the levels, of the mean of B(1 - B). Then phi² is
    μ̂(1 - μ̂)(1 - θ̂)(1 - μ̄).
    """
    stated = ROOM * (1 - THETA_HAT) * last_factor
    return has_mean(run, "phi^(2n)", difficulty, lambda size: stated**size)


@claim(
    "equation-5.10",
    "Solving for the parameters of Algorithm 3",
    formula=r"\bar{\mu} = \frac{\gamma^2}{\gamma^2 + \phi^2}, \quad "
    r"\hat{\theta} = 1 - \frac{\gamma^2 + \phi^2}{\hat{\mu}(1 - \hat{\mu})}",
    conventions=[RANDOM, UNORDERED],
    sizes=[2, 3],
    max_n=3,
)
def equation_5_10(run: Run, gamma_share: Term = 1) -> Finding:
    """μ̄ = gamma²/(gamma² + phi²) and θ̂ = 1 - (gamma² + phi²)/(μ̂(1 - μ̂)) solve Equations 5.6 and
    5.9, so that Algorithm 3 delivers the gamma and phi that it is given.
    """

    def delivers(gamma_share: Term) -> Finding:
        spread = gamma_share * gamma**2
        solution = {MU_BAR: spread / (spread + phi**2), THETA_HAT: 1 - (spread + phi**2) / ROOM}
        asked = dict.fromkeys([gamma, phi], Fraction(1, 4))
        asked |= dict.fromkeys([MU_HAT, THETA_BAR], Fraction(1, 2))
        check = partial(has_mean, run, solution=solution, settings=[asked])
        of_phi = check("the delivered phi^(2n)", difficulty, lambda size: phi ** (2 * size))
        if of_phi.verdict != Verdict.VERIFIED:
            return of_phi
        return check("the delivered gamma²", dependence, lambda size: gamma**2)

    repair = (
        "Put gamma²/2 for gamma² in both formulas, which then solve Equations 5.6 and 5.9. As "
        "printed, the trees have √2 times gamma."
    )
    return delivers(gamma_share).if_refuted("misprint", repair, lambda: delivers(Rational(1, 2)))

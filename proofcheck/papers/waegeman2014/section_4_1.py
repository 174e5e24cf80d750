"""Maximising the F-measure as if the labels were independent."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, factorial, isqrt, prod

import z3

from proofcheck.checking import (
    F1,
    OUT_OF_TIME,
    Counterexample,
    Distribution,
    Finding,
    Implication,
    Labelling,
    Quantity,
    Run,
    SizeUndecided,
    Statistics,
    Truth,
    Verdict,
    all_of,
    breaking,
    claim,
    exhaustively,
    for_every_distribution,
    independent,
    is_best,
    marginals_line,
    risk,
    size_by_size,
    spelt,
    top,
)


@claim(
    "theorem-4",
    "Independent labels: the F maximiser takes the likeliest",
    formula=r"h_{F,j} = 1, h_{F,k} = 0 \Rightarrow p_j \geq p_k",
    conventions=["The paper credits it to Lewis (1995)."],
    sizes=[2, 3],
    max_n=5,
)
def theorem_4(run: Run, independent: bool = True) -> Finding:
    """If the labels are independent, no maximiser of the expected F-measure has a label with a
    smaller marginal than one that it leaves out.
    """

    def parts(P: Statistics) -> Iterator[Implication]:
        for h in (top(size, P.n) for size in range(1, P.n)):
            summary = f"{spelt(h)} is best, though the last label is likelier than the first."
            yield Implication(is_best(F1, P, h), P.marginal(0) >= P.marginal(P.n - 1), summary)

    return for_every_distribution(run, parts, independent=independent)


@claim(
    "chai-recurrence",
    "The expected F-measure by Chai's recurrence",
    formula=r"E[F(Y, h^{(k)})] = 2 \prod_i (1 - p_i) I_1(n)",
    conventions=[
        "This is the recurrence as pages 3523 and 3524 restate it. Chai's own paper was not read.",
        "Both sides are affine in each marginal, so two values of each settle the identity.",
    ],
    sizes=range(2, 6),
    max_n=8,
)
def chai_recurrence(run: Run, starts_at_n: bool = True) -> Finding:
    """For independent labels, the expected F-measure of the k likeliest is 2·I(1, n) times the
    chance of no label. Here I(t, a) = I(t+1, a) + r·I(t+1, a+1) + r·J(t+1, a+1) and
    J(t, a) = J(t+1, a) + r·J(t+1, a+1), where r is the odds of label t, I(k+1, a) = 0 and
    J(n+1, a) = 1/a.
    """

    def grid(n: int) -> Iterator[tuple[Fraction, ...]]:
        pairs = ([Fraction(2 * rest - j, 2 * n + 1) for j in (0, 1)] for rest in range(n, 0, -1))
        return product(*pairs)

    def flaw(marginals: Sequence[Fraction]) -> Counterexample | None:
        P, n = independent(marginals), len(marginals)
        for k in range(1, n + 1):
            true = 1 - risk(F1, P, top(k, n))
            if (stated := _by_recurrence(marginals, k, n if starts_at_n else k)) != true:
                summary = f"For k = {k} it is {true}, and the recurrence gives {stated}."
                return Counterexample(summary, P, working=(marginals_line(P),))
        return None

    checked = exhaustively(run, "all independent labels", grid, flaw)
    repair = "The recurrence starts at I(1, k), in place of I(1, n)."
    return checked.if_refuted("misprint", repair, lambda: chai_recurrence.method(run, False))


def _by_recurrence(marginals: Sequence[Fraction], k: int, start: int) -> Fraction:
    odds = [p / (1 - p) for p in marginals]

    @cache
    def j(t: int, a: int) -> Fraction:
        return Fraction(1, a) if t == len(odds) else j(t + 1, a) + odds[t] * j(t + 1, a + 1)

    @cache
    def i(t: int, a: int) -> Fraction:
        if t == k:
            return Fraction(0)
        return i(t + 1, a) + odds[t] * (i(t + 1, a + 1) + j(t + 1, a + 1))

    return 2 * prod(1 - p for p in marginals) * i(0, start)


@claim(
    "marginals-example",
    "The marginals do not determine the F maximiser",
    conventions=["This is the example on page 3524."],
    sizes=[4],
    min_n=4,
    max_n=4,
    is_an_example=True,
)
def marginals_example(run: Run, maximisers: Sequence[str] = ("1000", "0000")) -> Finding:
    """The distributions 1000: 0.5, 0100: 0.2, 0010: 0.2, 0001: 0.1 and 0000: 0.5, 1100: 0.2,
    1010: 0.2, 1001: 0.1 have the same marginals. Their F maximisers are 1000 and 0000.
    """
    first = Distribution({"1000": 0.5, "0100": 0.2, "0010": 0.2, "0001": 0.1})
    second = Distribution({"0000": 0.5, "1100": 0.2, "1010": 0.2, "1001": 0.1})

    def flaw(example: tuple[Distribution, str]) -> Counterexample | None:
        P, stated = example
        if any(P.marginal(i) != first.marginal(i) for i in range(4)):
            return Counterexample("The marginals differ.", P, working=(marginals_line(P),))
        best = ", ".join(map(spelt, F1.optima(P)))
        return None if best == stated else Counterexample(f"The maximiser is {best}.", P)

    return exhaustively(
        run, "the printed example", lambda n: zip([first, second], maximisers), flaw
    )


def _misleads(n: int, q: Quantity) -> Truth:
    """Return whether only the full set is best, if each label alone is irrelevant with chance q."""
    sizes = [comb(n, s) * prod([q] * (n - s) + [1 - q] * s) for s in range(n + 1)]

    def expected_f(k: int) -> Quantity:
        """Return the F-measure of k labels, which hit sk/n of s relevant ones on average."""
        terms = (Fraction(2 * s * k, n * (s + k)) * sizes[s] for s in range(1, n + 1))
        return sum(terms) if k else sizes[0]

    of_all = expected_f(n)
    return all_of(of_all > expected_f(k) for k in range(n))


def _all_or_none(n: int, q: Quantity) -> dict[Labelling, Quantity]:
    return {top(0, n): q, top(n, n): 1 - q}


@claim(
    "theorem-5",
    "What assuming independence can cost",
    formula=r"\sup_P E[F(Y, h_F) - F(Y, h_I)] \geq 2q - 1",
    sizes=range(2, 9),
    max_n=20,
)
def theorem_5(run: Run, factor: int = 2) -> Finding:
    """Let q be from 1/2 to 1, and let q^n be less than the sum over s >= 1 of
    2·n!·qⁿ⁻ˢ·(1-q)ˢ/((n-s)!(s-1)!(n+s)). Where no label is relevant with chance q, and
    otherwise all are, the F maximiser that assumes independence has a regret of at least 2q - 1.
    """

    def part(n: int, q: Quantity) -> Implication:
        terms = (
            Fraction(2 * factorial(n), factorial(n - s) * factorial(s - 1) * (n + s))
            * prod([q] * (n - s) + [1 - q] * s)
            for s in range(1, n + 1)
        )
        masses = _all_or_none(n, q).items()
        lost = sum((F1(y, top(n, n)) - F1(y, top(0, n))) * mass for y, mass in masses)
        premise = all_of([2 * q >= 1, q <= 1, sum(terms) > prod([q] * n)])
        return Implication(premise, all_of([_misleads(n, q), lost >= factor * q - 1]))

    def flaw(n: int) -> Counterexample | None:
        q = z3.Real("q")
        if not (masses := breaking(run, [part(n, q)], [], _all_or_none(n, q))):
            return None
        exact = part(n, masses[top(0, n)])
        if not exact.premise or exact.conclusion:  # a root was rounded
            raise SizeUndecided
        return Counterexample("The regret falls short of the bound.", Distribution(masses))

    return size_by_size(run, "every such q", "smt", flaw)


@claim(
    "corollary-1",
    "Assuming independence can cost everything",
    formula=r"\lim_{n \to \infty} \sup_P E[F(Y, h_F) - F(Y, h_I)] = 1",
    conventions=[
        "No list of sizes decides a limit. It counts as supported if at each size a regret comes "
        "within 2/floor(√n) of it. The worst case never falls as n grows, so a regret above it "
        "would refute it."
    ],
    sizes=[9, 25, 49, 100],
    min_n=4,
    max_n=400,
)
def corollary_1(run: Run, limit: Fraction = Fraction(1)) -> Finding:
    """As n grows, the worst-case regret of the F maximiser that assumes independence tends to 1."""
    reached = {}
    for n in run.clock.each(run.sizes, "assuming independence"):
        P = Distribution(_all_or_none(n, q := 1 - Fraction(1, isqrt(n))))
        reached[n] = risk(F1, P, top(n, n)) - risk(F1, P, top(0, n)) if _misleads(n, q) else 0
        if reached[n] > limit:
            found = Counterexample(f"The regret is already {reached[n]}.", P)
            return Finding(verdict=Verdict.REFUTED, scope=f"at n = {n}", counterexample=found)
    if len(reached) < len(run.sizes):
        return OUT_OF_TIME
    is_close = all(limit - value <= Fraction(2, isqrt(n)) for n, value in reached.items())
    bounds = ", ".join(f"{value} at n = {n}" for n, value in reached.items())
    return Finding(
        verdict=Verdict.SUPPORTED if is_close else Verdict.UNDECIDED,
        scope=f"by lower bounds: {bounds}",
        evidence=("exhaustive",),
        sizes=tuple(reached),
    )

"""Section 3.3: the two-correlated distribution."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from math import prod

import sympy

from proofcheck.checking import (
    Counterexample,
    Finding,
    Labelling,
    Related,
    Run,
    Term,
    all_labellings,
    claim,
    size_by_size,
)
from proofcheck.symbolic.terms import written
from reductions import TwoCorrelated, central_moments

SIGN = "The printed sign is read as (-1)^(y_i + y_j)."
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
Identities = Callable[[TwoCorrelated], Iterator[tuple[str, Term, Term]]]


def identically(run: Run, identities: Identities, alike: bool = False) -> Finding:
    """Check each identity by expanding it, with every marginal and covariance as a symbol."""

    def flaw(size: int) -> Counterexample | None:
        pairs = list(combinations(range(size), 2))
        names = [f"p_{i + 1}" for i in range(size)]
        names += [f"δ{i + 1}{j + 1}".translate(LOWERED) for i, j in pairs]
        field, *symbols = sympy.field(names, sympy.QQ)
        marginals = [symbols[0]] * size if alike else symbols[:size]
        for what, left, right in identities(
            TwoCorrelated(marginals, dict(zip(pairs, symbols[size:])))
        ):
            if left - right != 0:
                found, due = (written(field(x).as_expr()) for x in (left, right))
                return Counterexample(f"{what} is {found}, and not {due}.")
        return None

    return size_by_size(run, "all marginals and covariances", "symbolic", flaw)


def none_of(labels: tuple[int, ...], masses: Mapping[Labelling, Term]) -> Term:
    return sum(mass for y, mass in masses.items() if not any(y[i] for i in labels))


def subsets(size: int) -> Iterator[tuple[int, ...]]:
    return (c for k in range(1, size + 1) for c in combinations(range(size), k))


@claim(
    "equation-3.8",
    "The masses of a 2-MVB",
    formula=r"P(\mathbf{y}) = M(\mathbf{y}) \left(1 + \sum_{i<j} "
    r"\frac{(-1)^{y_i+y_j} \delta_{ij}}{P(y_i) P(y_j)}\right)",
    conventions=[SIGN],
    sizes=[2, 3, 4],
    max_n=5,
)
def equation_3_8(run: Run, factor: int = 1) -> Finding:
    """Take the masses of independent labels, and add for each pair its covariance, signed, times
    the other labels' factors. The result has these marginals and covariances, and every higher
    central moment is 0.
    """

    def with_masses(mass: Callable[[TwoCorrelated, Labelling], Term]) -> Finding:
        def identities(P: TwoCorrelated) -> Iterator[tuple[str, Term, Term]]:
            masses = {y: mass(P, y) for y in all_labellings(P.n)}
            yield "The sum of the masses", sum(masses.values()), 1
            for labels, moment in central_moments(masses).items():
                yield f"The moment of {labels}", moment, P.central_moments().get(labels, 0)

        return identically(run, identities)

    def signed(sign: Callable[[int], int]) -> Callable[[TwoCorrelated, Labelling], Term]:
        def mass(P: TwoCorrelated, y: Labelling) -> Term:
            ratios = {(i, j): sign(y[i] + y[j]) * (-1) ** (y[i] + y[j]) for i, j in P.covariances}
            changed = {pair: ratios[pair] * delta for pair, delta in P.covariances.items()}
            return TwoCorrelated(P.marginals, changed).mass(y)

        return mass

    literal = Related("With the sign as -(1^(y_i + y_j))", with_masses(signed(lambda ones: -1)))
    checked = with_masses(signed(lambda ones: factor * (-1) ** ones))
    return checked.with_remarks(readings=[literal])


@claim(
    "equation-3.9",
    "A 2-MVB's chance of no label in a set",
    formula=r"P(\mathbf{Y}_A = 0) = \prod_{i \in A} q_i \left(1 + \sum_{i<j} "
    r"\frac{\delta_{ij}}{q_i q_j}\right)",
    conventions=[SIGN],
    sizes=[2, 3, 4],
    max_n=5,
)
def equation_3_9(run: Run, factor: int = 1) -> Finding:
    """The chance that no label of a set is relevant is the product of their q = 1 - p, plus each
    pair's covariance times the product of the other q.
    """

    def identities(P: TwoCorrelated) -> Iterator[tuple[str, Term, Term]]:
        masses, q = P.masses(), [1 - p for p in P.marginals]
        for A in subsets(P.n):
            pairs = (P.covariances[i, j] / (q[i] * q[j]) for i, j in combinations(A, 2))
            stated = prod(q[i] for i in A) * (1 + factor * sum(pairs))
            yield f"The chance for {A}", none_of(A, masses), stated

    return identically(run, identities)


@claim(
    "equation-3.10",
    "The same, with equal marginals",
    formula=r"P(\mathbf{Y}_A = 0) = q^{|A|} + q^{|A|-2} \sum_{i<j} \delta_{ij}",
    conventions=[SIGN],
    sizes=[2, 3, 4],
    max_n=6,
)
def equation_3_10(run: Run, exponent: int = 2) -> Finding:
    """If every label is irrelevant with chance q, no label of a set of a is relevant with chance
    q^a + q^(a-2) times the sum of their covariances.
    """

    def identities(P: TwoCorrelated) -> Iterator[tuple[str, Term, Term]]:
        masses, q = P.masses(), 1 - P.marginals[0]
        for A in subsets(P.n):
            within = sum(P.covariances[i, j] for i, j in combinations(A, 2))
            yield (
                f"The chance for {A}",
                none_of(A, masses),
                q ** len(A) * (1 + within / q**exponent),
            )

    return identically(run, identities, alike=True)

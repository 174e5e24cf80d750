"""Section 3.3: the two-correlated distribution, and coverage by suffixes."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import combinations, permutations, product
from math import prod

import sympy
from sympy import Eq, summation

from counterexamples.shrinking import simple_tables
from proofcheck.catalogue.by_size import (
    Implication,
    exhaustively,
    for_every_distribution,
    may_output,
    size_by_size,
)
from proofcheck.catalogue.claim import Run, claim
from proofcheck.catalogue.proved import concluded
from proofcheck.catalogue.results import Counterexample, Finding, Related
from proofcheck.catalogue.thesis import SOURCE
from proofcheck.catalogue.working import marginals_line, risk_line
from proofcheck.model.conventions import FROM_ONE
from proofcheck.model.distribution import Distribution
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.losses import COVERAGE
from proofcheck.model.outputs import Labelling, Ranking, all_labellings, spelt
from proofcheck.model.rules import MARGINALS
from proofcheck.model.statistics import Statistics
from proofcheck.symbolic.proof import Proof
from proofcheck.symbolic.terms import Term, n, whole
from proofcheck.symbolic.upper_bounds import LINEARITY
from proofcheck.verdicts import Verdict
from reductions import TwoCorrelated, central_moments

SIGN = "The printed sign is read as (-1)^(yi + yj)."
Identities = Callable[[TwoCorrelated], Iterator[tuple[str, Term, Term]]]


def identically(run: Run, identities: Identities, alike: bool = False) -> Finding:
    """Each identity is expanded with every marginal and covariance as a symbol."""

    def flaw(size: int) -> Counterexample | None:
        pairs = list(combinations(range(size), 2))
        names = [f"p{i}" for i in range(size)] + [f"d{i}_{j}" for i, j in pairs]
        _, *symbols = sympy.field(names, sympy.QQ)
        marginals = [symbols[0]] * size if alike else symbols[:size]
        for what, left, right in identities(
            TwoCorrelated(marginals, dict(zip(pairs, symbols[size:])))
        ):
            if left - right != 0:
                return Counterexample(f"{what} is {left}, and not {right}.")
        return None

    return size_by_size(run, "all marginals and covariances", "symbolic", flaw)


def none_of(labels: tuple[int, ...], masses: Mapping[Labelling, Term]) -> Term:
    return sum(mass for y, mass in masses.items() if not any(y[i] for i in labels))


def subsets(size: int) -> Iterator[tuple[int, ...]]:
    return (c for k in range(1, size + 1) for c in combinations(range(size), k))


@claim(
    "equation-3.8",
    "The masses of a 2-MVB",
    SOURCE,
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

    literal = Related("With the sign as -(1^(yi + yj))", with_masses(signed(lambda ones: -1)))
    return with_masses(signed(lambda ones: factor * (-1) ** ones)).beside(readings=[literal])


@claim(
    "equation-3.9",
    "A 2-MVB's chance of no label in a set",
    SOURCE,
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
    SOURCE,
    formula=r"P(\mathbf{Y}_A = 0) = q^{|A|} + q^{|A|-2} \sum_{i<j} \delta_{ij}",
    conventions=[SIGN],
    sizes=[2, 3, 4],
    max_n=6,
)
def equation_3_10(run: Run, fewer: int = 2) -> Finding:
    """If every label is irrelevant with chance q, no label of a set of a is relevant with chance
    q^a + q^(a-2) times the sum of their covariances.
    """

    def identities(P: TwoCorrelated) -> Iterator[tuple[str, Term, Term]]:
        masses, q = P.masses(), 1 - P.marginals[0]
        for A in subsets(P.n):
            within = sum(P.covariances[i, j] for i, j in combinations(A, 2))
            yield f"The chance for {A}", none_of(A, masses), q ** len(A) * (1 + within / q**fewer)

    return identically(run, identities, alike=True)


@claim(
    "central-moment-iff",
    "When a higher central moment is 0",
    SOURCE,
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

        return size_by_size(run, "every such distribution", "symbolic", flaw)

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
    """A line that shows label i to depend on the others, if it does."""
    exact = ExactStatistics(P)
    for y in all_labellings(P.n):
        others = {j: bit for j, bit in enumerate(y) if j != i}
        apart = exact.chance({i: y[i]}) * exact.chance(others)
        if P.prob(y) != apart:
            return (
                f"P({spelt(y)}) = {P.prob(y)}; with label {i + 1} independent it would be {apart}"
            )
    return None


@claim(
    "proposition-3.4",
    "Expected coverage from the suffixes",
    SOURCE,
    formula=r"E[L_c] = n - \sum_{i=1}^{n} P(\mathbf{Y}_{\{i, \ldots, n\}} = 0)",
    conventions=[FROM_ONE],
    sizes=range(2, 6),
    max_n=7,
)
def proposition_3_4(run: Run, start: int = 1) -> Finding:
    """The expected coverage of a ranking is n less the sum, over its n suffixes, of the chance that
    the suffix holds no relevant label.
    """
    last, i = whole("coverage i")
    proof = Proof(run.clock).given(n >= 2, last >= 0, last <= n)
    proof.trust(
        "The suffix from rank i holds no relevant label exactly when i exceeds the coverage."
    )
    proof.trust(LINEARITY)
    proof.show(
        "On one labelling, n less the number of such suffixes is the coverage.",
        Eq(n - summation(1, (i, last + 1, n + start - 1)), last),
    )

    def flaw(instance: tuple[Labelling, Ranking]) -> Counterexample | None:
        y, z = instance
        starts = range(start, len(y) + start)
        stated = len(y) - sum(not any(b for b, rank in zip(y, z) if rank >= s) for s in starts)
        summary = f"{spelt(z)} has coverage {COVERAGE(y, z)}, and not {stated}."
        return None if COVERAGE(y, z) == stated else Counterexample(summary, Distribution({y: 1}))

    checked = exhaustively(
        run,
        "every labelling and ranking",
        lambda size: product(all_labellings(size), permutations(range(1, size + 1))),
        flaw,
    )
    return concluded(proof, "for every n >= 2", checked)


@claim(
    "independent-coverage",
    "Independent labels: sorting minimises coverage",
    SOURCE,
    conventions=[FROM_ONE],
    sizes=[2, 3, 4],
    max_n=5,
)
def independent_coverage(run: Run, independent: bool = True) -> Finding:
    """If the labels are independent, sorting them by marginal minimises the expected coverage
    (section 3.3).
    """

    def parts(P: Statistics) -> Iterator[Implication]:
        first, *rivals = permutations(range(1, P.n + 1))
        for rival in rivals:
            is_as_good = P.risk(COVERAGE, first) <= P.risk(COVERAGE, rival)
            yield Implication(may_output(MARGINALS, P, first), is_as_good, (first, rival))

    def explain(P: Distribution, rankings: tuple[Ranking, Ranking]) -> Counterexample:
        working = marginals_line(P), *(risk_line(COVERAGE, P, z) for z in rankings)
        return Counterexample(f"{spelt(rankings[1])} is better than sorting.", P, working=working)

    return for_every_distribution(run, parts, explain, independent=independent).beside(
        trusts=["Renaming the labels makes the prediction (1, ..., n)."]
    )

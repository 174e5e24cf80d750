"""Section 3.1: coverage and search length."""

from collections.abc import Callable, Iterator
from itertools import permutations, product

from proofcheck.checking import (
    COVERAGE,
    LINEARITY,
    SEARCH_LENGTH,
    Counterexample,
    Distribution,
    ExactStatistics,
    Finding,
    Implication,
    Labelling,
    Loss,
    Quantity,
    Ranking,
    Related,
    Run,
    Statistics,
    all_labellings,
    all_of,
    claim,
    exhaustively,
    for_every_distribution,
    largest,
)
from reductions.losses import coverage, search_length

from .on_graphs import FROM_ZERO

NOT_EMPTY = (
    "The empty labelling does not occur: the convention below Equation 2.11, which 3.1 adopts."
)
WITH_EMPTY = "If the empty labelling may occur, and both losses are 0 on it"
CONSTANT = "Where the empty labelling occurs, the constant is (n - 1)·(1 - P(no label))."
SAME_OPTIMA = (
    "Either way, a ranking minimises coverage exactly when its reverse maximises search length."
)


@claim(
    "proposition-3.1",
    "Coverage is search length, reversed",
    formula=r"E[L_c(\mathbf{Y}, \mathbf{z})] = n - 1 - E[L_\ell(\mathbf{Y}, \bar{\mathbf{z}})]",
    conventions=[FROM_ZERO, NOT_EMPTY],
    sizes=range(2, 5),
    max_n=6,
)
def proposition_3_1(run: Run, empty_occurs: bool = False) -> Finding:
    """For every distribution, the expected coverage of a ranking is n - 1 minus the expected search
    length of its reverse.
    """

    def on_each_labelling(empty_occurs: bool, scaled: bool = False) -> Finding:
        def flaw(instance: tuple[Labelling, Ranking]) -> Counterexample | None:
            y, z = instance
            last = len(y) - 1
            reverse = [last - rank for rank in z]
            stated = last * (any(y) or not scaled) - search_length(y, reverse)
            if coverage(y, z) == stated:
                return None
            summary = f"The ranks {list(z)} have coverage {coverage(y, z)}, and not {stated}."
            working = f"n - 1 = {last}, and the reverse has search length {last - stated}"
            return Counterexample(summary, Distribution({y: 1}), working=(working,))

        def instances(size: int) -> Iterator[tuple[Labelling, Ranking]]:
            labellings = (y for y in all_labellings(size) if empty_occurs or any(y))
            return product(labellings, permutations(range(size)))

        return exhaustively(run, "every labelling and ranking", instances, flaw)

    return on_each_labelling(empty_occurs).with_remarks(
        trusts=[LINEARITY],
        readings=[Related(WITH_EMPTY, on_each_labelling(empty_occurs=True))],
        extensions=[
            Related(CONSTANT, on_each_labelling(empty_occurs=True, scaled=True)),
            Related(SAME_OPTIMA, same_optima(run.up_to(3))),
        ],
    )


def from_zero(P: Statistics, loss: Loss) -> dict[Ranking, Quantity]:
    """Return the risk of each ranking when ranks count from 0."""
    some = P.one() - P.chance_of_size(0)
    return {z: P.risk(loss, z) - some for z in permutations(range(1, P.n + 1))}


def extreme(values: dict[Ranking, Quantity], sign: int) -> Quantity:
    return sign * largest(sign * value for value in values.values())


def same_optima(run: Run) -> Finding:
    def parts(P: Statistics) -> Iterator[Implication]:
        covers, lengths = from_zero(P, COVERAGE), from_zero(P, SEARCH_LENGTH)
        for z, risk in covers.items():
            reverse = tuple(P.n + 1 - rank for rank in z)
            least = all_of(risk <= other for other in covers.values())
            most = all_of(lengths[reverse] >= other for other in lengths.values())
            yield from (Implication(least, most, z), Implication(most, least, z))

    return for_every_distribution(
        run, parts, lambda P, z: Counterexample(f"{z} is optimal for one loss alone.", P)
    )


@claim(
    "corollary-3.1",
    "Least coverage from largest search length",
    formula=r"\min_{\mathbf{z}} E[L_c] = n - 1 - \max_{\mathbf{z}} E[L_\ell]",
    conventions=[FROM_ZERO, NOT_EMPTY],
    sizes=[2, 3],
    max_n=4,
)
def corollary_3_1(run: Run, empty_occurs: bool = False) -> Finding:
    """For every distribution, the least expected coverage is n - 1 minus the largest expected
    search length.
    """

    def holds(empty_occurs: bool, scaled: bool = False) -> Finding:
        def sides(P: Statistics) -> tuple[Quantity, Quantity]:
            constant = (P.n - 1) * (P.one() - P.chance_of_size(0) if scaled else P.one())
            least, most = from_zero(P, COVERAGE), from_zero(P, SEARCH_LENGTH)
            return extreme(least, -1), constant - extreme(most, 1)

        return two_sides_agree(run, sides, empty_occurs)

    return holds(empty_occurs).with_remarks(
        readings=[Related(WITH_EMPTY, holds(empty_occurs=True))],
        extensions=[
            Related(CONSTANT, holds(empty_occurs=True, scaled=True)),
            Related(SAME_OPTIMA, same_optima(run.up_to(3))),
        ],
    )


def two_sides_agree(
    run: Run, sides: Callable[[Statistics], tuple[Quantity, Quantity]], empty_occurs: bool = True
) -> Finding:
    def parts(P: Statistics) -> Iterator[Implication]:
        left, right = sides(P)
        yield Implication(empty_occurs or P.chance_of_size(0) == 0, left == right)

    def explain(P: Distribution, _: None) -> Counterexample:
        left, right = sides(ExactStatistics(P))
        return Counterexample(f"The left side is {left}, and the right side {right}.", P)

    return for_every_distribution(run, parts, explain)


@claim(
    "proposition-3.2",
    "Least risk as a largest one",
    formula=r"\min_{\mathbf{z}} R_L(\mathbf{z}) = c - \max_{\mathbf{z}} \sum_{\mathbf{y}} "
    r"L(\mathbf{y}, \mathbf{z})(1 - P(\mathbf{y}))",
    sizes=[2, 3],
    max_n=4,
)
def proposition_3_2(run: Run, total_mass: int = 1) -> Finding:
    """Let a loss sum to the same c over all labellings, whatever the prediction. Then the least
    risk is c minus the largest sum of the losses weighted by 1 - P(y).
    """

    def sides(P: Statistics) -> tuple[Quantity, Quantity]:
        risks = {z: P.risk(COVERAGE, z) for z in permutations(range(1, P.n + 1))}
        weights = {
            y: total_mass * P.one() - P.chance(dict(enumerate(y))) for y in all_labellings(P.n)
        }
        sums = {z: sum(COVERAGE(y, z) * w for y, w in weights.items()) for z in risks}
        total = sum(COVERAGE(y, min(risks)) for y in weights)
        return extreme(risks, -1), total - extreme(sums, 1)

    return two_sides_agree(run, sides).only("coverage as the loss")

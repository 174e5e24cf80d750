"""The best scores under ranking loss."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import permutations

from proofcheck.checking import (
    Finding,
    Implication,
    Quantity,
    Run,
    Statistics,
    Truth,
    all_of,
    claim,
    descending,
    for_every_distribution,
    implies,
    mean,
    scored_rank_risk,
    weak_orders,
)

PENALTIES = (
    "The paper weighs each labelling by any penalty that is not negative. Up to a factor, mass "
    "times penalty is again a distribution, so a penalty of 1 covers them all."
)
DELTA = "Δ(i, j) is the chance that label j is relevant and label i is not."


def _below(P: Statistics, *pairs: tuple[int, int]) -> Quantity:
    return mean(P, lambda y: int(all(y[i] < y[j] for i, j in pairs)))


@claim(
    "lemma-4",
    "Pairwise preferences between labels have no cycle",
    formula=r"\Delta_{ik} + \Delta_{kj} + \Delta_{ji} = \Delta_{ki} + \Delta_{ij} + \Delta_{jk}",
    conventions=[DELTA, PENALTIES, "Its first two properties restate the definitions."],
    sizes=range(3, 6),
    min_n=3,
    max_n=7,
)
def lemma_4(run: Run, factor: int = 1) -> Finding:
    """For any three labels, Δ(i, j) splits by whether the third is relevant, and the Δ around the
    triangle sum to the same in both directions. So the relation Δ(i, j) <= Δ(j, i) is transitive.
    """

    def parts(P: Statistics) -> Iterator[Implication]:
        i, j, k = range(3)  # they stand for any three
        delta = {pair: _below(P, pair) for pair in permutations(range(3), 2)}
        split = _below(P, (i, j), (i, k)) + _below(P, (i, j), (k, j))
        yield Implication(True, delta[i, j] == split, "Property 3 fails.")
        one_way = delta[i, k] + delta[k, j] + delta[j, i]
        other_way = delta[k, i] + delta[i, j] + delta[j, k]
        yield Implication(True, one_way == factor * other_way, "Property 4 fails.")
        ordered = all_of([delta[i, j] <= delta[j, i], delta[j, k] <= delta[k, j]])
        yield Implication(ordered, delta[i, k] <= delta[k, i], "Property 5 fails.")

    return for_every_distribution(run, parts)


def _best_scores(run: Run, tie: Fraction, may_tie: Callable[[Quantity], Truth]) -> Finding:
    """Check the stated best scores. A tie costs `tie`, and is allowed where `may_tie(Δ(i, j))`."""

    def parts(P: Statistics) -> Iterator[Implication]:
        pairs = list(permutations(range(P.n), 2))
        delta = {pair: _below(P, pair) for pair in pairs}
        risks = {f: scored_rank_risk(P, f, tie) for f in weak_orders(P.n)}
        for f in (f for f in risks if descending(f)):
            fits = [delta[i, j] >= delta[j, i] for i, j in pairs if f[i] <= f[j]]
            stated = all_of([*fits, *(may_tie(delta[i, j]) for i, j in pairs if f[i] == f[j])])
            is_least = all_of(risks[f] <= other for other in risks.values())
            agree = all_of([implies(stated, is_least), implies(is_least, stated)])
            yield Implication(True, agree, f"The description is wrong about the scores {f}.")

    return for_every_distribution(run, parts)


@claim(
    "lemma-5",
    "The best scores under ranking loss",
    conventions=[DELTA, PENALTIES, "Equal scores cost as much as the wrong order."],
    sizes=range(2, 5),
    max_n=5,
)
def lemma_5(run: Run, as_printed: bool = True) -> Finding:
    """Scores minimise ranking loss exactly when they are distinct, and put label i above label j
    whenever Δ(i, j) < Δ(j, i).
    """
    checked = _best_scores(run, Fraction(1), lambda delta: False if as_printed else delta == 0)
    repair = "Two labels that never differ, so that both Δ are 0, may also have equal scores."
    return checked.if_refuted("edge-case", repair, lambda: lemma_5.method(run, False))


@claim(
    "equation-6",
    "The best scores under partial ranking loss",
    conventions=[DELTA, PENALTIES, "Equal scores cost half as much as the wrong order."],
    sizes=range(2, 5),
    max_n=5,
)
def equation_6(run: Run, tie: Fraction = Fraction(1, 2)) -> Finding:
    """Scores minimise partial ranking loss exactly when they put label i above label j whenever
    Δ(i, j) < Δ(j, i).
    """
    return _best_scores(run, tie, lambda delta: True)

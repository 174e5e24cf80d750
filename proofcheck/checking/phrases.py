"""Building blocks for statements about a distribution. They work on Z3 terms and on fractions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, permutations, product

from proofcheck.model.loss import Loss
from proofcheck.model.outputs import RANKINGS, Labelling, Output, Ranking, all_labellings
from proofcheck.model.rule import Decision, Rule
from proofcheck.model.statistics import Quantity, Statistics
from proofcheck.smt import Truth, all_of


def may_output(rule: Rule, P: Statistics, output: Output) -> Truth:
    return all_of(margin.value >= 0 for margin in rule.margins(P, Decision(output)))


def is_best(loss: Loss, P: Statistics, output: Output) -> Truth:
    return all_of(P.risk(loss, output) <= P.risk(loss, g) for g in loss.outputs.every(P.n))


def mean(P: Statistics, value: Callable[[Labelling], Fraction | int]) -> Quantity:
    terms = ((value(y), y) for y in all_labellings(P.n))
    return sum((x * P.chance(dict(enumerate(y))) for x, y in terms if x), 0 * P.one())


def descending(values: Iterable[Quantity], *, strictly: bool = False) -> Truth:
    return all_of(a > b if strictly else a >= b for a, b in pairwise(values))


def top(size: int, n: int) -> Labelling:
    """Return the first `size` labels. In a symmetric statement they stand for any as many."""
    return (1,) * size + (0,) * (n - size)


def labellings_and_rankings(n: int) -> Iterator[tuple[Labelling, Ranking]]:
    return product(all_labellings(n), RANKINGS.every(n))


def weak_orders(n: int) -> list[tuple[int, ...]]:
    """Return one tuple of scores for each way to order the labels, with ties allowed."""
    return [f for f in product(range(n), repeat=n) if set(f) == set(range(max(f) + 1))]


def scored_rank_risk(P: Statistics, scores: Sequence[int], tie: Fraction) -> Quantity:
    """Return the risk of scores. A misordered pair costs 1, and a pair that is level `tie`."""
    pairs = [(i, j) for i, j in permutations(range(P.n), 2) if scores[i] <= scores[j]]
    return sum((tie if scores[i] == scores[j] else 1) * P.chance({i: 1, j: 0}) for i, j in pairs)

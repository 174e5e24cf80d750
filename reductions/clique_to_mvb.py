"""Clique to 2-MVB coverage: the ends of each edge have covariance n⁻⁸.

When each label is irrelevant with chance n⁻³, a suffix matters n³ times less than the one before.
So the best ranking ends in a largest clique.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from math import comb

from .chains import members, order_down_from, removable
from .graphs import Graph, edge_list, is_clique, require_numbered
from .interface import Reduction
from .mvb import MinCoverage, Ranks, TwoCorrelated, ranks_of, savings


def graph_distribution(graph: Graph, *, as_printed: bool = False) -> TwoCorrelated:
    """Equation 3.11 of the thesis prints p = n⁻³, where its proof uses 1 - p = n⁻³."""
    n = require_numbered(graph)
    small = Fraction(1, n**3)
    covariances = dict.fromkeys(edge_list(graph), Fraction(1, n**8))
    return TwoCorrelated((small if as_printed else 1 - small,) * n, covariances)


def instance(graph: Graph, k: int, *, as_printed: bool = False) -> MinCoverage:
    """The threshold, which the thesis leaves out, is what a clique of k at the end guarantees."""
    P, n = graph_distribution(graph, as_printed=as_printed), len(graph)
    q = 1 - P.marginals[0]
    saved = sum(q ** (i - 2) * comb(i, 2) for i in range(2, min(k, n + 1) + 1)) * Fraction(1, n**8)
    return MinCoverage(P, n - sum(q**i for i in range(1, n + 1)) - saved)


def forward(graph: Graph, k: int, clique: Collection[int]) -> Ranks:
    return ranks_of([*sorted(set(graph) - set(clique)), *sorted(clique)])


def back(graph: Graph, k: int, ranks: Sequence[int]) -> list[int]:
    """Return the longest suffix that is a clique."""
    order = sorted(graph, key=ranks.__getitem__)
    return sorted(next(order[i:] for i in range(len(order)) if is_clique(graph, order[i:])))


def most_favourable_optimum(graph: Graph, P: TwoCorrelated) -> Ranks:
    """Return a best ranking that ends in as large a clique as any best ranking does."""
    values, best = savings(P)
    ways: dict[int, list[int]] = {(1 << P.n) - 1: []}  # to each suffix, the labels before it
    while not (ends := [subset for subset in ways if is_clique(graph, members(subset))]):
        ways = {
            subset ^ 1 << v: [*before, v]
            for subset, before in ways.items()
            for v in removable(subset, values, best)
        }
    return ranks_of([*ways[ends[0]], *order_down_from(ends[0], values, best)])


CLIQUE_TO_MVB = Reduction(instance=instance, forward=forward, back=back)

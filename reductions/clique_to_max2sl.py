"""Clique to Max 2-SL: an edge weighs 1 and a non-edge -n, with 2n⁴ labels of padding.

The labels after the padding count 2n⁴ times, so the best ranking puts a largest clique there.
"""

from collections.abc import Collection, Sequence
from itertools import combinations

from .graphs import Graph, require_numbered
from .interface import Reduction
from .max2sl import Max2SL, Ranks


def instance(graph: Graph, k: int) -> Max2SL:
    n = require_numbered(graph)
    weights = tuple(
        tuple(0 if u == v else 1 if v in graph[u] else -n for v in range(n)) for u in range(n)
    )
    return Max2SL(weights, padding=2 * n**4, threshold=n**4 * k * (k - 1) - n**4)


def forward(graph: Graph, k: int, clique: Collection[int]) -> Ranks:
    return instance(graph, k).ranks_of(sorted(set(graph) - set(clique)), sorted(clique))


def back(graph: Graph, k: int, ranks: Sequence[int]) -> list[int]:
    """Return the heaviest suffix, less one end of each non-edge; an optimum's has none."""
    weights, order = instance(graph, k).weights, sorted(graph, key=ranks.__getitem__)
    suffixes = (order[start:] for start in range(len(order)))
    heaviest = max(suffixes, key=lambda s: sum(weights[u][v] for u, v in combinations(s, 2)))
    return sorted(u for i, u in enumerate(heaviest) if set(heaviest[i + 1 :]) <= set(graph[u]))


CLIQUE_TO_MAX2SL = Reduction(instance=instance, forward=forward, back=back)

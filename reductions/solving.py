"""Finding a largest clique of one graph through a reduction, with networkx as the judge."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import networkx as nx

from . import clique_to_max2sl, clique_to_mvb, max2sl, mvb
from .errors import ReductionError
from .graphs import Graph, is_clique
from .max2sl import Max2SL
from .mvb import MinCoverage

SOLVER_LIMITS = {"max2sl": max2sl.MAX_LABELS, "mvb": mvb.MAX_LABELS}
MAX_VERTICES = 300  # for building an instance; a 2-MVB threshold then has 2,000 digits
MAX_CLIQUES = 100_000  # that networkx lists before its best so far is taken


@dataclass(frozen=True)
class Reduced:
    """If not `solved`, the clique is networkx's, and only the forward direction was checked.

    `agrees` is false if the reduction gave a wrong answer. `answer` is to the question with k.
    """

    instance: Max2SL | MinCoverage
    solved: bool
    clique: tuple[Any, ...]
    networkx_size: int
    networkx_is_exact: bool
    agrees: bool
    answer: bool | None


def reduce_graph(
    graph: Graph, target: str, *, k: int | None = None, as_printed: bool = False
) -> Reduced:
    """Find a largest clique through "max2sl" or "mvb". The vertices may have any names."""
    if target not in SOLVER_LIMITS:
        raise ReductionError(f"a reduction is max2sl or mvb; got {target!r}")
    if as_printed and target != "mvb":
        raise ReductionError("only mvb has a printed form that differs from the repaired one")
    if k is not None and k < 1:
        raise ReductionError(f"k must be at least 1; got {k}")
    if not 2 <= len(graph) <= MAX_VERTICES:
        raise ReductionError(
            f"a reduction is limited to 2 to {MAX_VERTICES} vertices; the graph has {len(graph)}"
        )
    names, graph = list(graph), nx.convert_node_labels_to_integers(graph)
    cliques = nx.find_cliques(graph)
    reference = max(islice(cliques, MAX_CLIQUES), key=len)
    is_exact, size = next(cliques, None) is None, len(reference)

    maps = clique_to_max2sl if target == "max2sl" else clique_to_mvb
    options = {"as_printed": True} if as_printed else {}
    instance = maps.instance(graph, k or size, **options)
    if solved := len(graph) <= SOLVER_LIMITS[target]:
        if isinstance(instance, Max2SL):
            optimum = instance.optimum()
        else:
            optimum = clique_to_mvb.most_favourable_optimum(graph, instance.distribution)
        clique = maps.back(graph, size, optimum)
        # As printed there is no threshold: the thesis reads the clique off the best ranking.
        found = len(clique) >= (k or size) if as_printed else instance.accepts(optimum)
        agrees = is_clique(graph, clique) and len(clique) == size and found == (size >= (k or size))
        answer = None if k is None else found
    else:
        clique, asked = sorted(reference), min(k or size, size)
        agrees = maps.instance(graph, asked, **options).accepts(maps.forward(graph, asked, clique))
        answer = True if k and k <= size and agrees else None
    return Reduced(
        instance, solved, tuple(names[v] for v in clique), size, is_exact, agrees, answer
    )

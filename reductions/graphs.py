"""Every small graph, up to isomorphism. Graphs are networkx's, on the vertices 0 to n - 1."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import combinations, groupby
from typing import Any, TypeAlias

import networkx as nx

from .errors import ReductionError

Graph: TypeAlias = Any
MAX_VERTICES = 8


def small_graphs(n: int) -> Iterator[Graph]:
    """Return one graph of each kind on n vertices, those with the fewest edges first."""
    if not 0 <= n <= MAX_VERTICES:
        raise ReductionError(f"graphs are listed for 0 to {MAX_VERTICES} vertices; got {n}")
    if n < MAX_VERTICES:
        return (graph.copy() for graph in _atlas() if len(graph) == n)
    return _one_more_vertex(n - 1)


_atlas = cache(nx.graph_atlas_g)


def _one_more_vertex(n: int) -> Iterator[Graph]:
    """Extend each smaller graph by a vertex of least degree, which reaches every graph."""
    extensions = [
        (graph.number_of_edges() + degree, graph, neighbours)
        for graph in small_graphs(n)
        for degree in range(min(d for _, d in graph.degree) + 2)
        for neighbours in combinations(range(n), degree)
        if all(d + (v in neighbours) >= degree for v, d in graph.degree)
    ]
    extensions.sort(key=lambda extension: extension[0])
    for _, equally_dense in groupby(extensions, key=lambda extension: extension[0]):
        seen = defaultdict[Any, list[Graph]](list)
        for _, smaller, neighbours in equally_dense:
            graph = smaller.copy()
            graph.add_node(n)
            graph.add_edges_from((v, n) for v in neighbours)
            similar = seen[_fingerprint(graph)]
            if not any(nx.is_isomorphic(graph, other) for other in similar):
                similar.append(graph)
                yield graph.copy()


def _fingerprint(graph: Graph) -> Any:
    around = {v: set(graph[v]) for v in graph}
    views = (sorted((len(around[u]), len(around[u] & around[v])) for u in around[v]) for v in graph)
    return tuple(sorted(map(tuple, views)))


def require_numbered(graph: Graph) -> int:
    """Return the number of vertices, and refuse a graph that a reduction cannot take."""
    n = len(graph)
    if n < 2 or set(graph) != set(range(n)) or graph.is_directed() or nx.number_of_selfloops(graph):
        raise ReductionError("a reduction needs a simple graph on the vertices 0 to n - 1, n >= 2")
    return n


def is_clique(graph: Graph, vertices: Collection[int]) -> bool:
    return all(v in graph for v in vertices) and all(
        graph.has_edge(u, v) for u, v in combinations(vertices, 2)
    )


def edge_list(graph: Graph) -> list[tuple[int, int]]:
    return sorted((min(edge), max(edge)) for edge in graph.edges)

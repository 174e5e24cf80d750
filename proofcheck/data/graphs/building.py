"""A simple undirected graph from the vertices and edges that a file lists."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping

import networkx as nx

from proofcheck.data.cells import INTEGER, integer_of, normal, warn_of_case_twins
from proofcheck.data.reading import ReadingLog
from proofcheck.errors import LimitError
from reductions.graphs import Graph

MAX_VERTICES = 100_000

Edge = tuple[int | None, Hashable, Hashable]  # its line if that is known, and its ends


def require_few_vertices(log: ReadingLog, count: int) -> None:
    if count > MAX_VERTICES:
        raise LimitError(
            f"{log.source}: a graph is limited to {MAX_VERTICES:,} vertices; got {count}"
        )


def vertex_reader(names: Collection[str], log: ReadingLog) -> Callable[[str], Hashable]:
    """Return a reader of ids. They are numbers if all look like numbers, and otherwise names."""
    if all(map(INTEGER.fullmatch, names)):
        return integer_of
    warn_of_case_twins(map(normal, names), log)
    return normal


def simple_graph(log: ReadingLog, vertices: Iterable[Hashable], edges: Iterable[Edge]) -> Graph:
    graph = nx.empty_graph(sorted(set(vertices), key=lambda v: (isinstance(v, str), v)))
    require_few_vertices(log, len(graph))
    loops = []
    for line, u, v in edges:
        if u == v:
            loops.append((line, u))
        else:
            graph.add_edge(u, v)
    for line, _ in loops:
        if line is not None:
            log.leave_out_row(line, "a self-loop")
    if loops:
        more = f", and so are {len(loops) - 1:,} more" if len(loops) > 1 else ""
        log.warn_once(loops[0][0], f"the self-loop at {loops[0][1]} is ignored{more}")
    return graph


def simplified(graph: Graph, labels: Mapping[Hashable, object], log: ReadingLog) -> Graph:
    """Return a simple graph. Vertices go by their labels if those differ, and else by their ids."""
    if graph.is_directed() and any(not graph.has_edge(v, u) for u, v in graph.edges()):
        log.warn_once(None, "the graph is directed, and each arc is read as an edge")
    names = {v: str(labels.get(v, v)) for v in graph}
    if len(set(names.values())) < len(graph):
        names = {v: str(v) for v in graph}
    read = vertex_reader(names.values(), log)
    vertex = {v: read(name) for v, name in names.items()}
    if len(set(vertex.values())) < len(graph):  # such as 1 and 01, which the file keeps apart
        vertex = dict(names)
    edges = ((None, vertex[u], vertex[v]) for u, v in graph.edges())
    return simple_graph(log, vertex.values(), edges)

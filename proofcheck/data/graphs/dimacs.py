"""The DIMACS format of the clique and colouring benchmarks."""

import re

from proofcheck.data.reading import ReadingLog
from proofcheck.data.text import Line, excerpt
from reductions.graphs import Graph

from .building import require_few_vertices, simple_graph

PROBLEM = re.compile(r"p\s+(?:edges?|col|clq)\s+([0-9]{1,18})\s+([0-9]{1,18})", re.I)


def read_dimacs(text: list[Line], log: ReadingLog) -> Graph:
    header, edges = None, []
    for number, line in text:
        kind, *fields = line.lower().split()
        if problem := PROBLEM.fullmatch(line):
            if header:
                raise log.error(number, "there is a second 'p' line")
            header = number, int(problem[1]), int(problem[2])
        elif kind == "e":
            if len(fields) != 2 or not all(re.fullmatch("0*[1-9][0-9]{0,17}", v) for v in fields):
                raise log.error(number, f"an edge is 'e', then two ids from 1; got {excerpt(line)}")
            edges.append((number, int(fields[0]), int(fields[1])))
        elif kind != "n" and kind[0] not in "c#%":
            raise log.error(number, f"expected 'p edge N M', 'e', 'n' or 'c'; got {excerpt(line)}")
    if header is None:
        raise log.error(None, "it has no line 'p edge VERTICES EDGES'")
    number, vertices, count = header
    largest = max([vertices, *(max(u, v) for _, u, v in edges)])
    require_few_vertices(log, largest)
    log.header = number
    graph = simple_graph(log, range(1, largest + 1), edges)
    if largest > vertices:
        log.warn_once(number, f"the header says {vertices} vertices, but vertex {largest} is used")
    if count not in (len(edges), graph.number_of_edges()):
        log.warn_once(number, f"the header says {count} edges, but {len(edges)} are listed")
    return graph

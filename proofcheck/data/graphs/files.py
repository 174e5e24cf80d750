"""This module recognises the format of a graph's file, and calls its reader."""

import re
from pathlib import Path

from proofcheck.data.formats import MATRIX_MARKET, binary_format
from proofcheck.data.options import LabelSpec, Options
from proofcheck.data.reading import ReadingLog
from proofcheck.data.sources import grid_of
from proofcheck.data.text import TextFile, suffix
from proofcheck.errors import InputError, unknown_name
from reductions.graphs import Graph

from .dimacs import PROBLEM, read_dimacs
from .matrix_market import matrix_market_graph
from .pajek import read_pajek
from .tables import SHAPES, graph_of_grid, text_grid
from .through_networkx import read_gml, read_graph6, read_graphml

MAX_LINES = 500_000  # each takes about a kilobyte while the graph is read

_NOT_READ = {
    r"(?is)<.*<gexf|<gexf": ("GEXF", "read_gexf"),
    r"(?i)(strict\s+)?(di)?graph\b[^{\n]*\s*\{": ("Graphviz's DOT", "nx_pydot.read_dot"),
    r'\{\s*"|\[\s*[\[{]': ("JSON", "node_link_graph"),
    r"(>>sparse6<<)?:[?-~]+(\n|$)": ("sparse6", "read_sparse6"),
}


def read_graphs(
    path: Path,
    *,
    header: bool | None = None,
    columns: LabelSpec = None,
    shape: str | None = None,
    encoding: str | None = None,
) -> list[Graph]:
    """Return the graphs in a file. Each has a `Reading` at `graph.graph["reading"]`.

    For a table, `columns` chooses the two ends of an edge, and `shape` is "edges" or "matrix".
    """
    if shape is not None and (shape := shape.lower()) not in SHAPES:
        raise unknown_name("shape", shape, SHAPES)
    graphs, log = _read(TextFile(path, encoding), Options(columns, header=header), shape)
    if not graphs:
        raise InputError(f"{path} holds no graph")
    for graph in graphs:
        graph.graph["reading"] = log.summary()
    return graphs


def _read(file: TextFile, options: Options, shape: str | None) -> tuple[list[Graph], ReadingLog]:
    if kind := binary_format(file.path):
        grid = grid_of(file, kind, options)
        return [graph_of_grid(grid, options, shape)], grid.log
    if not (text := file.listed_lines(MAX_LINES)):
        raise InputError(f"{file} is empty")
    ending, first = suffix(file.path), text[0][1]
    start = "\n".join(line for _, line in text[:50] if line[0] not in "#%")
    # A converter may leave the banner above a plain list of edges, with the sizes commented out.
    is_edge_list = "coordinate" in first and len(start.partition("\n")[0].split()) == 2
    if MATRIX_MARKET.match(first) and (ending == ".mtx" or not is_edge_list):
        return [matrix_market_graph(file, text, log := file.log("Matrix Market"))], log
    if ending in (".clq", ".col") or any(PROBLEM.fullmatch(line) for _, line in text):
        return [read_dimacs(text, log := file.log("DIMACS"))], log
    if re.search(r"(?i)<graphml[\s>]", start):
        return read_graphml(file, log := file.log("GraphML")), log
    if re.search(r"(?im)^graph\s*\[", start):
        return [read_gml(file, log := file.log("GML"))], log
    if re.search(r"(?im)^\*vertices\s", start):
        return [read_pajek(text, log := file.log("Pajek"))], log
    is_packed = all(re.fullmatch("[?-~]+", line) for _, line in text)
    if ending in (".g6", ".graph6") or first.lower().startswith(">>graph6") or is_packed:
        return read_graph6(text, log := file.log("graph6")), log
    for pattern, (name, reader) in _NOT_READ.items():
        if re.match(pattern, start):
            advice = f"load it with networkx's {reader} and save it with write_graphml"
            raise InputError(f"{file} is {name}. That format is not read: {advice}")
    grid = text_grid(file, text)
    return [graph_of_grid(grid, options, shape)], grid.log

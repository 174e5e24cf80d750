"""The formats that networkx parses: graph6, GraphML and GML."""

import re

import networkx as nx

from proofcheck.data.formats import library_errors
from proofcheck.data.reading import ReadingLog
from proofcheck.data.text import Line, TextFile, excerpt
from reductions.graphs import Graph

from .building import simplified

_NAMESPACE = '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'


def read_graph6(text: list[Line], log: ReadingLog) -> list[Graph]:
    packed = ((number, re.sub("(?i)^>>graph6<<", "", line)) for number, line in text)
    return [_graph6(number, line, log) for number, line in packed if line]


def _graph6(number: int, line: str, log: ReadingLog) -> Graph:
    try:
        if re.fullmatch("[?-~]+", line):
            return nx.from_graph6_bytes(line.encode())
    except (nx.NetworkXError, ValueError, IndexError):
        pass
    raise log.error(number, f"{excerpt(line)} is not a graph in graph6, nor an edge")


def read_graphml(file: TextFile, log: ReadingLog) -> list[Graph]:
    text = re.sub(r"^\s*<\?xml[^>]*>", "", file.whole())  # it is decoded already
    with library_errors(file, "GraphML"):
        graphs = list(nx.GraphMLReader()(string=text.replace("<graphml>", _NAMESPACE)))
    for graph in graphs:
        if "None" in graph and '"None"' not in text:  # networkx's name for an absent id
            raise log.error(None, "a node has no id, or an edge has no source or target")
    return [simplified(graph, {}, log) for graph in graphs]


def read_gml(file: TextFile, log: ReadingLog) -> Graph:
    # Without this line networkx refuses an edge that is listed twice.
    text = re.sub(r"\bmultigraph\s+[01]\b", "", file.whole())
    text = re.sub(r"(?m)^\s*graph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
    with library_errors(file, "GML"):
        graph = nx.parse_gml(text.encode("ascii", "xmlcharrefreplace").decode(), label=None)
    return simplified(graph, nx.get_node_attributes(graph, "label"), log)

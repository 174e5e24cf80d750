"""Graphs from DIMACS files, edge lists and graph6. Vertices keep the file's ids."""

import csv
import re
from collections.abc import Hashable, Iterable
from pathlib import Path

import networkx as nx

from proofcheck.errors import InputError, LimitError
from reductions.graphs import Graph

from .text import Line, bad, excerpt, lines, suffix, warn

MAX_VERTICES = 100_000

_PROBLEM = re.compile(r"p\s+(?:edges?|col|clq)\s+([0-9]{1,18})\s+([0-9]{1,18})", re.I)
_INTEGER = re.compile(r"[+-]?[0-9]{1,18}(\.0*)?")
_COLUMN = re.compile(r"(source|target|from|to|src|dst|head|tail|(node|vertex|id)[ _]?[12ab])", re.I)


def read_graphs(path: Path) -> list[Graph]:
    text = list(lines(path))
    if not text:
        raise InputError(f"{path} is empty")
    if suffix(path) in (".clq", ".col") or any(_PROBLEM.fullmatch(line) for _, line in text):
        return [_dimacs(path, text)]
    is_packed = all(re.fullmatch("[?-~]+", line) for _, line in text)
    if suffix(path) in (".g6", ".graph6") or text[0][1].startswith(">>") or is_packed:
        packed = ((number, re.sub("(?i)^>>graph6<<", "", line)) for number, line in text)
        if graphs := [_graph6(path, number, line) for number, line in packed if line]:
            return graphs
        raise InputError(f"{path} holds no graph")
    return [_edge_list(path, text)]


def _graph6(path: Path, number: int, line: str) -> Graph:
    try:
        if re.fullmatch("[?-~]+", line):
            return nx.from_graph6_bytes(line.encode())
    except (nx.NetworkXError, ValueError, IndexError):
        pass
    raise bad(path, number, f"{excerpt(line)} is not a graph in graph6, nor an edge")


def _dimacs(path: Path, text: list[Line]) -> Graph:
    header, edges = None, []
    for number, line in text:
        kind, *fields = line.lower().split()
        if problem := _PROBLEM.fullmatch(line):
            if header:
                raise bad(path, number, "there is a second 'p' line")
            header = number, int(problem[1]), int(problem[2])
        elif kind == "e":
            if len(fields) != 2 or not all(re.fullmatch("0*[1-9][0-9]{0,17}", v) for v in fields):
                raise bad(path, number, f"an edge is 'e', then two ids from 1; got {excerpt(line)}")
            edges.append((number, int(fields[0]), int(fields[1])))
        elif kind != "n" and kind[0] not in "c#%":
            raise bad(path, number, f"expected 'p edge N M', 'e', 'n' or 'c'; got {excerpt(line)}")
    if header is None:
        raise InputError(f"{path} has no line 'p edge VERTICES EDGES'")
    number, vertices, count = header
    largest = max([vertices, *(max(u, v) for _, u, v in edges)])
    if largest > MAX_VERTICES:
        raise LimitError(f"{path}: a graph is limited to {MAX_VERTICES:,} vertices; got {largest}")
    graph = _graph(path, range(1, largest + 1), edges)
    if largest > vertices:
        warn(path, number, f"the header says {vertices} vertices, but vertex {largest} is used")
    if count not in (len(edges), graph.number_of_edges()):
        warn(path, number, f"the header says {count} edges, but {len(edges)} are listed")
    return graph


def _edge_list(path: Path, text: list[Line]) -> Graph:
    rows = [(number, fields) for number, line in text if (fields := _fields(path, number, line))]
    is_matrix = text[0][1].lower().startswith("%%matrixmarket")
    vertices: set[Hashable] = set()
    if is_matrix and rows and len(size := rows[0][1]) == 3 and size[0] == size[1]:
        if not re.fullmatch("[0-9]{1,5}", size[0]):
            raise bad(path, rows[0][0], f"a graph is limited to {MAX_VERTICES:,} vertices")
        vertices, rows = set(range(1, int(size[0]) + 1)), rows[1:]
    rows = _without_header(path, rows)
    if not rows and not vertices:
        raise InputError(f"{path} holds no edge")
    for number, fields in rows:
        if len(fields) < 2 or len(fields) != len(rows[0][1]) or len(fields) > 3:
            raise bad(path, number, f"an edge is two vertices; got {excerpt(' '.join(fields))}")
    if rows and len(rows[0][1]) == 3:
        warn(path, rows[0][0], "the third column is ignored: each line counts as an edge")
    numbered = all(_INTEGER.fullmatch(v) for _, fields in rows for v in fields[:2])
    name = (lambda v: int(v.partition(".")[0])) if numbered else str
    edges = [(number, name(fields[0]), name(fields[1])) for number, fields in rows]
    vertices |= {v for _, *ends in edges for v in ends}
    return _graph(path, sorted(vertices, key=lambda v: (isinstance(v, str), v)), edges)


def _fields(path: Path, number: int, line: str) -> list[str]:
    line = re.sub(r"(^|\s)[#%].*|\s\{\}$", "", line)  # networkx writes {} after each edge
    delimiter = next((d for d in "\t;," if d in line), " ")
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error as error:
        raise bad(path, number, str(error)) from None
    return [cell.strip() for cell in cells if cell.strip()]


def _without_header(path: Path, rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    for place, (_, fields) in enumerate(rows[:5]):
        if len(fields) > 1 and all(map(_COLUMN.fullmatch, fields[:2])):
            if place and not any(_INTEGER.fullmatch(v) for _, above in rows[:place] for v in above):
                warn(path, rows[0][0], "what stands above the header is taken as a title")
            elif place:
                break
            return rows[place + 1 :]
    if not rows:
        return rows
    (number, first), rest = rows[0], rows[1:]
    all_numbered = rest and all(_INTEGER.fullmatch(v) for _, fields in rest for v in fields[:2])
    if all_numbered and not any(map(_INTEGER.fullmatch, first)):
        warn(path, number, f"{excerpt(' '.join(first))} is taken as a header, not an edge")
        return rest
    return rows


def _graph(
    path: Path, vertices: Iterable[Hashable], edges: Iterable[tuple[int, Hashable, Hashable]]
) -> Graph:
    graph = nx.empty_graph(vertices)
    for number, u, v in edges:
        if u == v:
            warn(path, number, f"the self-loop at {u} is ignored")
        else:
            graph.add_edge(u, v)
    return graph

"""Pajek's format.

networkx's reader needs a line for each vertex, and passes over what it does not understand.
"""

import re
import shlex
from collections.abc import Hashable

import networkx as nx

from proofcheck.data.cells import is_number, is_zero
from proofcheck.data.reading import ReadingLog
from proofcheck.data.text import Line, excerpt
from proofcheck.errors import InputError, LimitError
from reductions.graphs import Graph

from .building import require_few_vertices, simplified

_SECTIONS = ("*network", "*edges", "*edgeslist", "*arcs", "*arcslist", "*matrix")


def read_pajek(text: list[Line], log: ReadingLog) -> Graph:
    network = _Network(log)
    for number, line in text:
        if line.startswith("%"):
            continue
        try:
            network.read(*_words(line))
        except LimitError:
            raise
        except InputError as error:
            raise log.error(number, f"{error}; got {excerpt(line)}") from None
    return simplified(network.arcs, network.labels, log)


def _words(line: str) -> list[str]:
    """Split a line. Only double quotes hold a name together, so an apostrophe is a letter."""
    try:
        return shlex.split(line if '"' in line else line.replace("'", "\\'"))
    except ValueError:
        raise InputError("a quotation is not closed") from None


class _Network:
    """A network holds what the lines so far have said. An edge is an arc in each direction."""

    def __init__(self, log: ReadingLog) -> None:
        self.arcs = nx.DiGraph()
        self.labels: dict[Hashable, str] = {}
        self._log, self._section, self._matrix_rows = log, "", 0

    def read(self, first: str, *rest: str) -> None:
        if first.startswith("*"):
            self._start(first.lower(), *rest)
        elif self._section == "*vertices":
            vertex = self._vertex(first)
            if rest:
                self.labels[vertex] = rest[0]
        elif self._section == "*matrix":
            self._read_matrix_row(first, *rest)
        elif self._section in ("*edgeslist", "*arcslist"):
            self._join(first, *rest)
        elif self._section in ("*edges", "*arcs") and rest:
            self._join(first, rest[0])  # a weight and a colour may follow
        else:
            raise InputError("expected two vertices, below *Edges or *Arcs")

    def _start(self, section: str, count: str = "", *rest: str) -> None:
        if section == "*vertices" and not self.arcs and re.fullmatch("[0-9]{1,18}", count):
            require_few_vertices(self._log, int(count))
            self.arcs.add_nodes_from(range(1, int(count) + 1))
        elif section not in _SECTIONS:
            raise InputError("expected the start of vertices, edges, arcs or a matrix")
        self._section, self._matrix_rows = section, 0

    def _read_matrix_row(self, *cells: str) -> None:
        self._matrix_rows += 1
        count = len(self.arcs)
        if len(cells) != count or self._matrix_rows > count or not all(map(is_number, cells)):
            raise InputError(f"the matrix must have {count} rows of {count} numbers")
        ends = (v for v, cell in enumerate(cells, start=1) if not is_zero(cell))
        self.arcs.add_edges_from((self._matrix_rows, v) for v in ends)

    def _join(self, start: str, *ends: str) -> None:
        u = self._vertex(start)
        for v in map(self._vertex, ends):
            self.arcs.add_edge(u, v)
            if self._section.startswith("*edges"):
                self.arcs.add_edge(v, u)

    def _vertex(self, word: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", word) or int(word) not in self.arcs:
            raise InputError(f"expected vertices from 1 to {len(self.arcs)}")
        return int(word)

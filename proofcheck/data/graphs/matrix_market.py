"""A graph as a Matrix Market file."""

import re

from proofcheck.data.arrays import matrix_market_grid
from proofcheck.data.cells import NUMBER, is_zero
from proofcheck.data.options import Options
from proofcheck.data.reading import ReadingLog
from proofcheck.data.text import Line, TextFile, excerpt
from reductions.graphs import Graph

from .building import require_few_vertices, simple_graph
from .tables import graph_of_grid


def read_matrix_market(file: TextFile, text: list[Line], log: ReadingLog) -> Graph:
    """A file that lists its entries is an edge list, and needs no SciPy."""
    if "array" in text[0][1].lower().split():
        return graph_of_grid(matrix_market_grid(file, log), Options(), "matrix")
    rows = [(number, line.split()) for number, line in text if line[0] not in "%#"]
    line, sizes = rows[0] if rows else (text[0][0], [])
    if (
        len(sizes) != 3
        or sizes[0] != sizes[1]
        or not all(re.fullmatch("[0-9]{1,18}", s) for s in sizes)
    ):
        raise log.error(line, f"expected the sizes 'N N ENTRIES'; got {excerpt(' '.join(sizes))}")
    require_few_vertices(log, n := int(sizes[0]))
    log.header, edges = line, []
    if int(sizes[2]) != len(rows) - 1:
        log.warn_once(line, f"the header says {sizes[2]} entries, but {len(rows) - 1} are listed")
    for line, cells in rows[1:]:
        are_ids = all(re.fullmatch("[0-9]{1,9}", v) and 1 <= int(v) <= n for v in cells[:2])
        if not are_ids or len(cells) < 2 or not all(map(NUMBER.fullmatch, cells[2:])):
            raise log.error(
                line, f"an entry is two ids from 1 to {n}; got {excerpt(' '.join(cells))}"
            )
        if cells[2:] and is_zero(cells[2]):
            log.leave_out_row(line, "an entry of 0")
        else:
            edges.append((line, int(cells[0]), int(cells[1])))
    return simple_graph(log, range(1, n + 1), edges)

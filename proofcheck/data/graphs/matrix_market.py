"""The reader of graphs in Matrix Market files."""

import re

from proofcheck.data.arrays import array_grid, read_matrix_market
from proofcheck.data.cells import NUMBER, is_zero
from proofcheck.data.options import Options
from proofcheck.data.reading import ReadingLog
from proofcheck.data.text import Line, TextFile, excerpt
from reductions.graphs import Graph

from .building import require_few_vertices, simple_graph
from .tables import graph_of_grid


def matrix_market_graph(file: TextFile, text: list[Line], log: ReadingLog) -> Graph:
    """Read a graph. A file that lists its entries is an edge list, even if it miscounts them."""
    banner = text[0][1].lower().split()
    if "array" in banner:
        matrix = abs(read_matrix_market(file)) if "complex" in banner else read_matrix_market(file)
        return graph_of_grid(array_grid(matrix, log), Options(), "matrix")
    rows = [(number, line.split()) for number, line in text if line[0] not in "%#"]
    line, sizes = rows[0] if rows else (text[0][0], [])
    if not re.fullmatch(r"([0-9]{1,18}) \1 [0-9]{1,18}", " ".join(sizes)):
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
        if cells[2:] and all(map(is_zero, cells[2 : 4 if "complex" in banner else 3])):
            log.leave_out_row(line, "an entry of 0")
        else:
            edges.append((line, int(cells[0]), int(cells[1])))
    return simple_graph(log, range(1, n + 1), edges)

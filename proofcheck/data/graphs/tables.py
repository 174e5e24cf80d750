"""Graphs that are kept as tables: edge lists and adjacency matrices."""

import csv
import re
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.data.cells import INTEGER, counts_from, folded, integer_of, is_text, is_value
from proofcheck.data.delimited import cell_reader, delimiter_of
from proofcheck.data.grid import Grid, Row
from proofcheck.data.header import Expectation
from proofcheck.data.labelled import chosen
from proofcheck.data.layout import Sheet, lay_out
from proofcheck.data.options import Options
from proofcheck.data.reading import ReadingLog, listed
from proofcheck.data.text import Line, TextFile, bad, excerpt
from reductions.graphs import Graph

from .adjacency import adjacency_graph, heads_a_matrix, is_adjacency
from .building import require_few_vertices, simple_graph, vertex_reader

SHAPES = ("edges", "matrix")

_END = re.compile(
    r"(?i):?(source|target|destination|dest|origin|from|to|src|dst|tgt|head|tail|start|end|parent|"
    r"child|sender|receiver|recipient)[ _.]?(node|vertex)?[ _.]?(id|name)?"
    r"|(node|vertex|id|user|person|name|protein|gene)[ _.]?[12abuv]"
)
_ROW_ID = re.compile(r"(?i)#|id|idx|index|no\.?|row|edge([ _]?id)?")


def text_grid(file: TextFile, text: list[Line]) -> Grid:
    """Split each line by its own delimiter, since edge lists are often typed."""
    rows = [(number, cells) for number, line in text if any(cells := _cells(file, number, line))]
    if not rows:
        raise bad(file, text[0][0], "it holds no edge")
    return Grid(lambda: iter(rows), file.log("text"))


def _cells(file: TextFile, number: int, line: str) -> list[str]:
    if '"' not in line or line[0] in "#%":
        line = re.sub(r"(^|\s)[#%].*", "", line)
    line = re.sub(r"""[\s,;]"?\{.*\}"?$""", "", line)  # as networkx writes them
    unquoted = re.sub(r'"[^"]*"', "", line)
    delimiter = delimiter_of((re.sub(r'("[^"]*"|[^\t;, ])+', "x", line),))
    if re.fullmatch(r"\S+ +\S+ +\d+,\d+", unquoted) and unquoted.count(",") == 1:
        delimiter = " "  # the comma is a weight's decimal mark
    if delimiter == " ":
        line = re.sub(r" (--|->|<->) ", " ", line)
    try:
        cells: list[str] = next(cell_reader([line.strip()], delimiter), [])
    except csv.Error as error:
        raise bad(file, number, str(error)) from None
    comment = next((i for i, cell in enumerate(cells) if cell in ("#", "%") and i > 1), len(cells))
    return [cell.strip() for cell in cells[:comment] if cell.strip() or delimiter != "\t"]


def graph_of_grid(grid: Grid, options: Options, shape: str | None) -> Graph:
    log, rows = grid.log, [row for row in grid.rows() if any(row[1])]
    shape = "edges" if options.labels is not None else shape
    count = None
    if grid.names is None and shape != "edges" and options.header is None and heads_a_matrix(rows):
        options = replace(options, header=True)
    elif grid.names is None and shape != "matrix" and (count := _leading_sizes(rows, options, log)):
        rows, options = rows[1:], replace(options, header=False)
    expected = Expectation(lambda cells: _names_the_ends(cells, options), holds_vertices=True)
    table = lay_out(grid._replace(rows=lambda: iter(rows)), options, expected)
    if count:
        log.notes.remove("no header")
    for line, cells in rows:
        if len(cells) == 1 and line >= table.first_line:
            raise log.error(line, _not_an_edge(cells))
    body = list(table.rows())
    if not body:
        raise log.error(None, "it holds no edge")
    if shape == "matrix" or (shape is None and is_adjacency(table, body)):
        log.notes.insert(0, "an adjacency matrix")
        return adjacency_graph(table, body)
    log.notes.insert(0, "an edge list")
    if not table.has_header:
        _require_equal_widths(rows[-len(body) :], log)
    return _edge_list(table, body, options, count)


def _names_the_ends(cells: Sequence[str], options: Options) -> bool:
    asked = {folded(name) for name in options.column_names if is_text(name)}
    return sum(bool(_END.fullmatch(cell)) or folded(cell) in asked for cell in cells) >= 2


def _leading_sizes(rows: list[Row], options: Options, log: ReadingLog) -> int | None:
    """Return N if the first line is the sizes `N`, `N M` or `N N M`, and the rest agrees."""
    if len(rows) < 2 or options.header is False:
        return None
    (line, first), rest = rows[0], [cells for _, cells in rows[1:]]
    ends = [end for cells in rest for end in cells[:2]]
    if len(first) > 3 or not all(re.fullmatch("[0-9]{1,18}", cell) for cell in first):
        return None
    n, *others = map(int, first)
    if all(map(INTEGER.fullmatch, ends)):
        ids = list(map(integer_of, ends))
        fits = min(ids) >= 0 and max(ids) < n + (min(ids) > 0)
    else:
        fits = len(set(ends)) <= n
    if not fits or others not in ([], [len(rest)], [n, len(rest)]) or len(rest[0]) < 2:
        return None
    require_few_vertices(log, n)
    log.leave_out_row(line, "the sizes")
    if len(first) == len(rest[0]) and options.header is None:
        sizes = f"{' '.join(first)!r} is taken as the numbers of vertices and edges"
        log.warn_once(line, f"{sizes}; if it is an edge, give --no-header")
    return n


def _require_equal_widths(rows: list[Row], log: ReadingLog) -> None:
    """Refuse rows of unequal length, which may be lists of neighbours and not edges."""
    width = sum(map(bool, rows[0][1]))
    for line, cells in rows:
        if sum(map(bool, cells)) != width:
            raise log.error(line, _not_an_edge(cells, ", and every line has as many cells"))


def _not_an_edge(cells: Sequence[str], rule: str = "") -> str:
    return f"an edge is two vertices{rule}; got {excerpt(' '.join(cells).strip())}"


def _edge_list(table: Sheet, rows: list[Row], options: Options, count: int | None) -> Graph:
    log = table.log
    if len(table.columns) < 2:
        raise log.error(rows[0][0], _not_an_edge(rows[0][1]))
    ends = _end_columns(table, rows, options)
    log.use_columns(table.columns, ends)
    if options.labels is None and (
        rest := [c for i, c in enumerate(table.columns) if i not in ends]
    ):
        used = " and ".join(table.columns[i] for i in ends)
        cause = f"each line is an edge between {used}, without regard to {listed(rest)}"
        log.warn_once(rows[0][0], f"{cause}; --columns chooses others")
    pairs = [(line, cells[ends[0]].strip(), cells[ends[1]].strip()) for line, cells in rows]
    for line, u, v in pairs:
        if not (u and v):
            raise log.error(line, _not_an_edge([u, v]))
    names = dict.fromkeys(name for _, u, v in pairs for name in (u, v))
    vertex = vertex_reader(names, log)
    vertices = set(map(vertex, names))
    if count and vertex is integer_of:
        start = 0 if 0 in vertices else 1
        vertices.update(range(start, start + count))
    elif count and count > len(vertices):
        log.warn_once(None, f"it counts {count} vertices, but only {len(vertices)} have an edge")
    return simple_graph(log, vertices, ((line, vertex(u), vertex(v)) for line, u, v in pairs))


def _end_columns(table: Sheet, rows: list[Row], options: Options) -> list[int]:
    places = list(range(len(table.columns)))
    if options.labels is not None:
        if len(ends := chosen(table.log.source, table.columns, options.labels)) != 2:
            raise table.log.error(None, f"--columns must choose two columns; got {len(ends)}")
        return ends
    if len(named := [i for i in places if _END.fullmatch(table.columns[i])]) >= 2:
        return named[:2]
    if len(places) > 2:
        first, second, third = ([cells[i].strip() for _, cells in rows] for i in range(3))
        is_counting = len(rows) > 1 and (counts_from(0, first) or counts_from(1, first))
        are_names = not any(map(is_value, second + third))
        if _ROW_ID.fullmatch(table.columns[0]) or (is_counting and are_names):
            return [1, 2]
    return [0, 1]

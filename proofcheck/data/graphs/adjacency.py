"""Adjacency matrices, with or without the names of the vertices around them."""

from collections.abc import Callable, Sequence

from proofcheck.data.cells import NUMBER, bit_of, counts_from, is_text, is_value, is_zero, normal
from proofcheck.data.grid import Row
from proofcheck.data.layout import Sheet
from proofcheck.data.reading import ReadingLog
from proofcheck.data.text import excerpt
from reductions.graphs import Graph

from .building import simple_graph, vertex_reader

Cells = Sequence[Sequence[str]]


def heads_a_matrix(rows: list[Row]) -> bool:
    """Return whether the first row numbers the columns of a matrix, and is not an edge."""
    if len(rows) < 4:
        return False
    first, *rest = (cells for _, cells in rows)
    if all(len(cells) == len(first) + 1 for cells in rest):  # the rows are numbered too
        rest = [cells[1:] for cells in rest]
    return (counts_from(0, first) or counts_from(1, first)) and _looks_adjacent(rest)


def is_adjacency(table: Sheet, rows: list[Row]) -> bool:
    """Return whether a table is a matrix. Two columns are edges, unless the rows share names."""
    names, cells = _names_and_cells(table, rows)
    if _has_row_names(table, rows) and (len(names) > 2 or _looks_adjacent(cells)):
        return True
    if _names_most_rows_as_columns(table, rows):
        return True  # with a row or a column too many, which is then refused
    if len(names) == len(cells) > 3 and sum(not _are_bits([row]) for row in cells) == 1:
        return True  # with a wrong cell, which is then refused
    if len(names) > 2 and _are_bits(cells):
        return True  # even if it is not square: as edges it would have two vertices
    if len(names) > 2 and _looks_adjacent(cells):
        if len(names) == 3:
            advice = "if these are three weighted edges, give --shape edges"
            table.log.warn_once(rows[0][0], f"it is read as an adjacency matrix; {advice}")
        return True
    return len(names) == len(cells) > 3 and _has_empty_diagonal(cells)


def adjacency_graph(table: Sheet, rows: list[Row]) -> Graph:
    log, (names, cells) = table.log, _names_and_cells(table, rows)
    if len(names) != len(cells):
        sizes = f"{len(cells)} rows and {len(names)} columns"
        raise log.error(rows[-1][0], f"an adjacency matrix is square, but this has {sizes}")
    row_names = [normal(row[-1]) for _, row in rows] if table.has_index else names
    if _has_row_names(table, rows) and not table.has_index:
        row_names = [normal(row[0]) for _, row in rows]
    if sorted(row_names) != sorted(names):  # an index that only counts the rows
        row_names = names
    if _names_most_rows_as_columns(table, rows) and not _has_row_names(table, rows):
        log.warn_once(None, "some rows are not named as the columns are, so they go by their order")
    read = vertex_reader(names, log)
    if len(set(map(read, names))) < len(names):
        raise log.error(log.header, "two vertices have the same name")
    for (line, _), row in zip(rows, cells):
        if wrong := [cell for cell in row if not is_value(cell)]:
            raise log.error(line, f"an entry of a matrix is a number; got {excerpt(wrong[0])}")
    is_edge = _edge_test(cells, log)
    edges = [
        (line, read(u), read(v))
        for (line, _), u, row in zip(rows, row_names, cells)
        for v, cell in zip(names, row)
        if is_edge(cell)
    ]
    arcs = {(u, v) for _, u, v in edges}
    if one_way := next((line for line, u, v in edges if (v, u) not in arcs), None):
        log.warn_once(one_way, "the matrix is not symmetric; an entry on either side is an edge")
    return simple_graph(log, map(read, names), edges)


def _edge_test(cells: Cells, log: ReadingLog) -> Callable[[str], bool]:
    """Return a test for an edge: any entry but 0, unless the matrix is written in -1 and +1."""
    entries = {cell for row in cells for cell in row}
    if _are_bits(cells) and not any(map(is_zero, entries)):
        return lambda cell: bit_of(cell) == 1
    if any(cell.startswith(("-", "\N{MINUS SIGN}")) and not is_zero(cell) for cell in entries):
        log.warn_once(None, "a negative entry is read as an edge; if it marks none, write 0")
    if any(bit_of(cell) != 1 and not is_zero(cell) for cell in entries):
        log.notes.append("every entry but 0 is an edge")
    return lambda cell: not is_zero(cell)


def _has_row_names(table: Sheet, rows: list[Row]) -> bool:
    if not table.has_header:
        is_square = len(rows) == len(table.columns) - 1 > 2
        return is_square and all(is_text(c[0]) and all(map(is_value, c[1:])) for _, c in rows)
    place, names = (-1, table.columns) if table.has_index else (0, table.columns[1:])
    return sorted(normal(cells[place]) for _, cells in rows) == sorted(names)


def _names_most_rows_as_columns(table: Sheet, rows: list[Row]) -> bool:
    """Only words count, since pandas numbers both the rows and the columns of an edge list."""
    row_names = {normal(cells[-1 if table.has_index else 0]) for _, cells in rows}
    shared = row_names & {name for name in table.columns if is_text(name)}
    return len(shared) > max(2, len(rows) / 2)


def _names_and_cells(table: Sheet, rows: list[Row]) -> tuple[list[str], Cells]:
    has_names = _has_row_names(table, rows) or _names_most_rows_as_columns(table, rows)
    skip = int(has_names and not table.has_index)
    cells = [[cell.strip() for cell in row[skip : len(table.columns)]] for _, row in rows]
    if table.has_header:
        return table.columns[skip:], cells
    numbers = [str(i) for i in range(len(table.columns))]
    return [normal(row[0]) for _, row in rows] if skip else numbers, cells


def _has_empty_diagonal(cells: Cells) -> bool:
    return all(bit_of(row[i]) == 0 for i, row in enumerate(cells))


def _are_bits(cells: Cells) -> bool:
    return all(bit_of(cell) is not None for row in cells for cell in row)


def _looks_adjacent(cells: Cells) -> bool:
    """Return whether the cells are square, and are bits or too symmetric for it to be chance."""
    if any(len(row) != len(cells) for row in cells):
        return False
    are_numbers = all(NUMBER.fullmatch(cell) for row in cells for cell in row)
    if len(cells) <= 3 and not _are_bits(cells) and not _has_empty_diagonal(cells):
        return False
    return _are_bits(cells) or (are_numbers and list(map(tuple, cells)) == list(zip(*cells)))

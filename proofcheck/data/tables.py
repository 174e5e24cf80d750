"""CSV files as spreadsheets save them: any delimiter, a title, empty rows and columns."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from proofcheck.errors import InputError

from .labelled import bit_of
from .text import all_lines, bad, excerpt

Row = tuple[int, list[str]]  # its line, and its cells

_SAMPLE = 200  # lines from which the layout is read
NUMBER = re.compile(r"[+-]?(\d+/\d+|(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?\s?%?)", re.ASCII)


class Table(NamedTuple):
    columns: list[str]  # "column 1" and so on where there is no name
    has_header: bool
    rows: Iterator[Row]


def read_table(path: Path) -> Table:
    text = all_lines(path)
    start = list(islice(text, _SAMPLE))
    layouts = {delimiter: _usual_width(start, delimiter) for delimiter in "\t;,"}
    # A comma may be a decimal mark, so it is the last choice.
    delimiter = max(layouts, key=lambda d: (layouts[d][0] > 1, layouts[d][1]))
    if layouts[delimiter][0] < 2 and not any(d in line for line in start for d in layouts):
        delimiter, layouts = " ", {" ": _usual_width(start, " ")}  # as NumPy saves a matrix
    width, rows = layouts[delimiter][0], _rows(path, chain(start, text), delimiter)
    sample = list(islice(rows, _SAMPLE))
    while sample and _is_title(sample[0][1], width):
        sample.pop(0)
    if not sample:
        raise InputError(f"{path} has no table with two columns or more")
    first = [cell.strip() for cell in sample[0][1]]
    is_counting = len(first) > 2 and list(filter(None, first)) == list(map(str, range(width)))
    has_header = is_counting or not all(map(_is_data, filter(None, first)))
    used = sorted({i for _, cells in sample for i, cell in enumerate(cells) if cell.strip()})
    names = [first[i] if has_header and i < len(first) else "" for i in used]
    columns = [name or f"column {place}" for place, name in enumerate(names, start=1)]
    return Table(columns, has_header, _only(path, used, chain(sample[has_header:], rows)))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _usual_width(start: list[str], delimiter: str) -> tuple[int, int]:
    """The commonest number of cells that are not empty, and in how many rows it is found."""
    try:
        widths = Counter(filter(None, map(_filled, csv.reader(start, delimiter=delimiter))))
    except csv.Error:
        return 0, 0
    return max(widths.items(), key=lambda item: (item[0] > 1, item[1], item[0]), default=(0, 0))


def _is_data(cell: str) -> bool:
    return bit_of(cell) is not None or bool(NUMBER.fullmatch(cell.strip()))


def _is_title(cells: list[str], width: int) -> bool:
    """Text that fills fewer cells than a header would. An index column may lack a name."""
    is_text = not all(_is_data(cell) for cell in cells if cell.strip())
    needed = max(width - (not cells[0].strip()), 2)
    return is_text and (_filled(cells) < needed or cells[0].startswith("# "))


def _rows(path: Path, text: Iterator[str], delimiter: str) -> Iterator[Row]:
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if cells and (cells[0].strip() or _filled(cells)):
                yield reader.line_num, cells
    except csv.Error as error:
        raise bad(path, reader.line_num, str(error)) from None


def _only(path: Path, used: list[int], rows: Iterator[Row]) -> Iterator[Row]:
    """Without the empty columns. A short row is padded, so that its gaps get named later."""
    width, is_plain = len(used), used[-1] == len(used) - 1
    for line, cells in rows:
        if is_plain and len(cells) == width:
            yield line, cells
            continue
        kept = [cells[i] if i < len(cells) else "" for i in used]
        if _filled(kept) != _filled(cells):
            raise bad(
                path, line, f"there are more cells than columns in {excerpt(','.join(cells))}"
            )
        yield line, kept

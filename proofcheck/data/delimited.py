"""Text whose cells are separated by commas, semicolons, tabs or spaces."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from .cells import folded
from .grid import Grid, Row
from .options import Options
from .text import TextFile, bad

_SAMPLE = 200  # lines from which the delimiter is chosen
_NONE = "\0"  # never occurs in a text file
_FORMATS = {
    "\t": "tab-separated text",
    ";": "CSV with semicolons",
    ",": "CSV",
    " ": "space-separated text",
    _NONE: "one column of text",
}


def delimited_grid(file: TextFile, options: Options) -> Grid:
    start = tuple(islice(filter(str.strip, file.all_lines()), _SAMPLE))
    names = list(map(folded, options.column_names))
    is_one_column = len(names) == 1 and folded(start[0]).strip('"') == names[0]
    delimiter = _NONE if is_one_column else delimiter_of(start)
    return Grid(partial(_rows, file, delimiter), file.log(_FORMATS[delimiter]))


@lru_cache(maxsize=16)  # an edge list asks about each of its lines
def delimiter_of(start: tuple[str, ...]) -> str:
    """Return the delimiter that splits most lines alike. A comma may be decimal, so it loses ties.

    `csv.Sniffer` misreads titles and decimal commas, and CleverCSV some columns of free text.
    """
    text = [line for line in start if not line.startswith("# ")] or start
    alike = {delimiter: _rows_alike(text, delimiter) for delimiter in "\t;, "}
    best = max("\t;,", key=alike.__getitem__)
    return " " if alike[" "] > 2 * alike[best] else best


def _rows_alike(text: Iterable[str], delimiter: str) -> int:
    try:
        widths = Counter(len(cells) for cells in cell_reader(text, delimiter) if len(cells) > 1)
    except csv.Error:
        return 0
    return max(widths.values(), default=0)


def cell_reader(text: Iterable[str], delimiter: str) -> Any:
    if delimiter == " ":
        text = (line.strip().replace("\t", " ") + "\n" for line in text)
    return csv.reader(text, delimiter=delimiter, skipinitialspace=True)


def _rows(file: TextFile, delimiter: str) -> Iterator[Row]:
    reader, line, width = cell_reader(file.all_lines(), delimiter), 1, 0
    try:
        for cells in reader:
            if reader.line_num > line and len(cells) < width:
                raise bad(file, line, "a quotation is not closed")
            if len(cells) > 1 or delimiter == _NONE or "".join(cells).strip():
                width = len(cells)
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise bad(file, line, str(error)) from None

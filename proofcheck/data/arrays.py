"""The readers of arrays, whether in memory or in Matrix Market files."""

from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module
from io import BytesIO
from typing import Any

import numpy as np
from scipy import io as scipy_io
from scipy import sparse

from proofcheck.errors import InputError, LimitError, MissingExtra

from .formats import MATRIX_MARKET, library_errors
from .grid import Grid, Row, index_of, text_of
from .reading import ReadingLog
from .text import TextFile

MAX_SIDE, MAX_AREA = 10**7, 10**9  # of a matrix; a sparse file can claim any size
MAX_ENTRIES = 3_000_000  # lines of a Matrix Market file
FROM_ZERO, FROM_ONE = range(1 << 62), range(1, 1 << 62)  # how rows count in Python, and in a file


def optional_library(name: str, format: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise MissingExtra(f"reading {format} needs {name.partition('.')[0]}", "files") from None


def require_shape(source: object, rows: int, columns: int, is_sparse: bool = False) -> None:
    if max(rows, columns) > MAX_SIDE or (rows * columns > MAX_AREA and not is_sparse):
        raise LimitError(
            f"{source} is {rows:,} by {columns:,}, past the limit of {MAX_SIDE:,} rows or columns "
            f"and {MAX_AREA:,} cells; split it"
        )


def memory_grid(source: Any) -> Grid:
    """Read a data frame, an array, a sparse matrix or a list of rows. Their rows count from 0."""
    names = list(map(str, getattr(source, "columns", ())))
    if hasattr(source, "iloc") and names:
        columns = [c.to_numpy(object if c.dtype.kind in "mM" else None) for _, c in source.items()]
        log = ReadingLog("the data frame", "a data frame", "row")
        return columns_grid(columns, names, log, FROM_ZERO)._replace(
            own_keys=partial(index_of, source)
        )
    try:
        array = source if sparse.issparse(source) else np.ma.asarray(source)
    except ValueError:
        raise InputError("the rows of the matrix differ in length") from None
    grid = array_grid(array, ReadingLog("the matrix", "an array", "row"), FROM_ZERO)
    return grid._replace(names=names or grid.names)


def read_matrix_market(file: TextFile) -> Any:
    # SciPy wants ASCII and one spelling of the banner. Blank lines keep its line numbers right.
    (top, banner), *rest = file.listed_lines(MAX_ENTRIES)
    text = [MATRIX_MARKET.sub("%%MatrixMarket ", banner.lower())]
    for number, line in rest:
        text += [""] * (number - top - len(text)) + ["" if line.startswith("%") else line]
    content = "\n".join([*text, ""]).encode("ascii", "replace")
    with library_errors(file, "Matrix Market"):
        rows, columns, entries, form, *_ = scipy_io.mminfo(BytesIO(content))
        require_shape(file, rows, columns, is_sparse=form == "coordinate")
        if not rows * columns or entries > 2 * len(content):
            raise InputError(f"{file}: its sizes do not match the {len(rest) - 1} lines below them")
        return scipy_io.mmread(BytesIO(content))


def array_grid(array: Any, log: ReadingLog, lines: Sequence[int] = FROM_ONE) -> Grid:
    """Return the grid of a dense or sparse matrix. Errors call its rows by the numbers `lines`."""
    if array.ndim == 1 and (names := array.dtype.names):
        return columns_grid([_unmasked(array[name]) for name in names], list(names), log, lines)
    if array.ndim != 2:
        cause = f"expected a matrix with a row for each example; got {array.ndim} dimensions"
        raise log.error(None, cause)
    (height, width), is_sparse = array.shape, sparse.issparse(array)
    require_shape(log.source, height, width, is_sparse)
    if not height:
        raise log.error(None, "it has no rows")
    matrix = sparse.csr_matrix(array) if is_sparse else _unmasked(array)
    if is_sparse and not matrix.has_canonical_format:
        (matrix := matrix.copy()).sum_duplicates()

    def rows() -> Iterator[Row]:
        require_shape(log.source, height, width)
        for number, row in zip(lines, matrix):
            yield number, list(map(text_of, row.toarray()[0] if is_sparse else row))

    def take(places: list[int]) -> Any:
        return matrix if places == list(range(width)) else matrix[:, places]

    return Grid(rows, log, [""] * width, take, lines[:height], is_sparse=is_sparse)


def columns_grid(
    columns: list[Any], names: list[str], log: ReadingLog, lines: Sequence[int] = FROM_ONE
) -> Grid:
    def rows() -> Iterator[Row]:
        return zip(lines, (list(map(text_of, row)) for row in zip(*columns)))

    def take(places: list[int]) -> Any:
        return np.column_stack([columns[i] for i in places])

    return Grid(rows, log, names, take, lines[: len(columns[0]) if columns else 0])


def _unmasked(array: Any) -> Any:
    return np.asarray(array.astype(object).filled("masked") if np.ma.is_masked(array) else array)

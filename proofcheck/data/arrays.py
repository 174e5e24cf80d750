"""Arrays as grids: in memory, in NumPy's files, and in Matrix Market. Nothing is unpickled."""

from collections.abc import Iterator
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from scipy import io as scipy_io
from scipy import sparse

from proofcheck.errors import InputError, LimitError, MissingExtra
from proofcheck.files import read_bytes

from .formats import MATRIX_MARKET, library_errors
from .grid import Grid, Row, text_of
from .reading import ReadingLog, listed
from .text import TextFile

MAX_SIDE, MAX_AREA = 10**7, 10**9  # of a matrix; a sparse file can claim any size
MAX_ENTRIES = 3_000_000  # lines of a Matrix Market file
_LABEL_ARRAYS = ("y", "labels")


def optional_library(name: str, format: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise MissingExtra(f"reading {format} needs {name.partition('.')[0]}", "files") from None


def require_shape(source: object, rows: int, columns: int) -> None:
    if max(rows, columns) > MAX_SIDE or rows * columns > MAX_AREA:
        raise LimitError(
            f"{source} is {rows:,} by {columns:,}, past the limit of {MAX_SIDE:,} rows or columns "
            f"and {MAX_AREA:,} cells; split it"
        )


def memory_grid(source: Any) -> Grid:
    """Of a data frame, an array, a sparse matrix or a list of rows. Rows count from 0."""
    if hasattr(source, "columns") and hasattr(source, "itertuples"):

        def rows() -> Iterator[Row]:
            for number, row in enumerate(source.to_numpy(dtype=object)):
                yield number, [str(v) if type(v) is int else text_of(v) for v in row]

        return Grid(
            rows,
            ReadingLog("the data frame", "a data frame", "row"),
            list(map(str, source.columns)),
        )
    try:
        array = source if hasattr(source, "tocsr") else np.ma.asarray(source)
    except ValueError:
        raise InputError("the rows of the matrix differ in length") from None
    grid = _array_grid(array, ReadingLog("the matrix", "an array", "row"), first_row=0)
    return (
        grid._replace(names=list(map(str, source.columns))) if hasattr(source, "columns") else grid
    )


def numpy_grid(path: Path) -> Grid:
    log, content = ReadingLog(path, "NumPy", "row"), read_bytes(path)
    with library_errors(path, "NumPy data"):
        try:
            array = np.load(BytesIO(content), allow_pickle=False)
            if not isinstance(array, np.ndarray):
                array = _one_of(array, content, log)
        except ValueError as error:
            if "allow_pickle" not in str(error):
                raise
            advice = "save numbers with numpy.save, or a sparse matrix with scipy.sparse.save_npz"
            raise log.error(
                None, f"it holds pickled objects, which are never opened; {advice}"
            ) from None
    return _array_grid(array, log)


def _one_of(archive: Any, content: bytes, log: ReadingLog) -> Any:
    if {"format", "shape", "data"} <= set(archive.files):
        matrix = sparse.load_npz(BytesIO(content))
        if hasattr(matrix, "check_format"):  # SciPy otherwise trusts the indices
            matrix.check_format(full_check=True)
        return matrix
    names = [name for name in archive.files if name.lower() in _LABEL_ARRAYS]
    if len(names) != 1:
        raise log.error(
            None, f"it holds the arrays {listed(archive.files)}; save one, or call one Y"
        )
    log.notes.append(f"the array {names[0]!r} of {listed(archive.files)}")
    return archive[names[0]]


def matrix_market_grid(file: TextFile, log: ReadingLog) -> Grid:
    # SciPy wants ASCII and one spelling of the banner. Blank lines keep its line numbers right.
    (top, banner), *rest = file.listed_lines(MAX_ENTRIES)
    text = [MATRIX_MARKET.sub("%%MatrixMarket ", banner.lower())]
    for number, line in rest:
        text += [""] * (number - top - len(text)) + ["" if line.startswith("%") else line]
    content = "\n".join([*text, ""]).encode("ascii", "replace")
    with library_errors(file, "Matrix Market"):
        rows, columns, entries, *_ = scipy_io.mminfo(BytesIO(content))
        require_shape(file, rows, columns)
        if not rows * columns or entries > 2 * len(content):
            raise InputError(f"{file}: its sizes do not match the {len(rest) - 1} lines below them")
        matrix = scipy_io.mmread(BytesIO(content))
    return _array_grid(matrix, log)


def _array_grid(array: Any, log: ReadingLog, first_row: int = 1) -> Grid:
    if array.ndim == 1 and array.dtype.names:
        records = np.ma.asarray(array).tolist()
        cells = [["masked" if v is None else text_of(v) for v in record] for record in records]
        return Grid(lambda: enumerate(cells, first_row), log, list(array.dtype.names))
    if array.ndim != 2:
        cause = f"expected a matrix with a row for each example; got {array.ndim} dimensions"
        raise log.error(None, cause)
    require_shape(log.source, *array.shape)
    if not array.shape[0]:
        raise log.error(None, "it has no rows")
    to_cells = _sparse_cells if hasattr(array, "tocsr") else _dense_cells
    return Grid(lambda: enumerate(to_cells(array), first_row), log, [""] * array.shape[1])


def _dense_cells(array: Any) -> Iterator[list[str]]:
    for row, mask in zip(np.asarray(array), np.ma.getmaskarray(array)):
        if row.dtype.kind in "biuf":
            cells = _spread(len(row), places := np.flatnonzero(row), row[places])
        else:
            cells = list(map(text_of, row))
        for place in np.flatnonzero(mask):
            cells[place] = "masked"
        yield cells


def _sparse_cells(matrix: Any) -> Iterator[list[str]]:
    matrix = matrix.tocsr(copy=True)
    matrix.sum_duplicates()
    for start, end in zip(matrix.indptr, matrix.indptr[1:]):
        yield _spread(matrix.shape[1], matrix.indices[start:end], matrix.data[start:end])


def _spread(width: int, places: Any, values: Any) -> list[str]:
    cells = ["0"] * width
    for place, value in zip(places.tolist(), values.tolist()):
        cells[place] = str(value)
    return cells

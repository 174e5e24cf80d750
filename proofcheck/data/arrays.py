"""Readers of arrays in memory, in NumPy's files and in Matrix Market. They never unpickle."""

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
    """Read a data frame, an array, a sparse matrix or a list of rows. Their rows count from 0."""
    names = list(map(str, getattr(source, "columns", ())))
    if hasattr(source, "iloc") and names:
        columns = [c.to_numpy(object if c.dtype.kind in "mM" else None) for _, c in source.items()]
        return columns_grid(columns, names, ReadingLog("the data frame", "a data frame", "row"), 0)
    try:
        array = source if sparse.issparse(source) else np.ma.asarray(source)
    except ValueError:
        raise InputError("the rows of the matrix differ in length") from None
    grid = array_grid(array, ReadingLog("the matrix", "an array", "row"), first_row=0)
    return grid._replace(names=names or grid.names)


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
    return array_grid(array, log)


def _one_of(archive: Any, content: bytes, log: ReadingLog) -> Any:
    if {"format", "shape", "data"} <= set(archive.files):
        matrix = sparse.load_npz(BytesIO(content))
        if hasattr(matrix, "check_format"):  # SciPy otherwise trusts the indices
            matrix.check_format(full_check=True)
        return matrix
    names = [name for name in archive.files if name.lower() in _LABEL_ARRAYS]
    if len(names) != 1:
        raise log.error(
            None,
            f"it holds the arrays {listed(archive.files)}; save the labels alone, or name them Y",
        )
    log.notes.append(f"the array {names[0]!r} of {listed(archive.files)}")
    return archive[names[0]]


def read_matrix_market(file: TextFile) -> Any:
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
        return scipy_io.mmread(BytesIO(content))


def array_grid(array: Any, log: ReadingLog, first_row: int = 1) -> Grid:
    if array.ndim == 1 and (names := array.dtype.names):
        return columns_grid([_unmasked(array[name]) for name in names], list(names), log, first_row)
    if array.ndim != 2:
        cause = f"expected a matrix with a row for each example; got {array.ndim} dimensions"
        raise log.error(None, cause)
    require_shape(log.source, *array.shape)
    if not array.shape[0]:
        raise log.error(None, "it has no rows")
    matrix = sparse.csr_matrix(array) if sparse.issparse(array) else _unmasked(array)

    def rows() -> Iterator[Row]:
        for number, row in enumerate(matrix, first_row):
            yield number, list(map(text_of, row.toarray()[0] if sparse.issparse(row) else row))

    return Grid(rows, log, [""] * array.shape[1], lambda places: matrix[:, places])


def columns_grid(columns: list[Any], names: list[str], log: ReadingLog, first_row: int = 1) -> Grid:
    def rows() -> Iterator[Row]:
        return enumerate((list(map(text_of, row)) for row in zip(*columns)), first_row)

    return Grid(rows, log, names, lambda places: np.column_stack([columns[i] for i in places]))


def _unmasked(array: Any) -> Any:
    return np.asarray(array.astype(object).filled("masked") if np.ma.is_masked(array) else array)

"""The readers of Excel workbooks and Parquet files."""

from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from proofcheck.files import read_bytes, require_size
from proofcheck.progress import Clock

from .arrays import columns_grid, optional_library, require_shape
from .formats import library_errors
from .grid import Grid, Row, text_of
from .reading import ReadingLog, listed


def workbook_grid(path: Path, clock: Clock) -> Grid:
    """Read the first sheet that has content. A formula gives the value that was saved with it."""
    openpyxl = optional_library("openpyxl", "a workbook")
    log, rows = ReadingLog(path, "an Excel workbook", "row"), list[Row]()
    with library_errors(path, "xlsx"):
        book = openpyxl.load_workbook(BytesIO(read_bytes(path)), read_only=True, data_only=True)
        for sheet in book.worksheets:
            if rows := _filled_part(path, sheet, clock):
                break
    if not rows:
        raise log.error(None, "it has no rows")
    log.notes.append(f"sheet {sheet.title!r}")
    if later := book.sheetnames[book.sheetnames.index(sheet.title) + 1 :]:
        advice = f"to read another ({listed(later)}), move it to the front"
        log.warn_once(None, f"only the sheet {sheet.title!r} is read; {advice}")
    width = max(len(cells) for _, cells in rows)
    require_shape(path, len(rows), width)
    return Grid(lambda: ((line, cells + [""] * (width - len(cells))) for line, cells in rows), log)


def _filled_part(path: Path, sheet: Any, clock: Clock) -> list[Row]:
    sheet.reset_dimensions()  # some programs store wrong ones
    rows, size, stored = list[Row](), 0, sheet.iter_rows(values_only=True)
    for number, values in enumerate(clock.every(stored, f"reading {path.name}"), start=1):
        require_size(path, size := size + 8 * (len(values) + 16))
        rows.append((number, list(map(text_of, values))))
    while rows and not any(rows[-1][1]):
        rows.pop()
    return rows


def parquet_grid(path: Path) -> Grid:
    parquet = optional_library("pyarrow.parquet", "Parquet")
    with library_errors(path, "Parquet"):
        file = parquet.ParquetFile(BytesIO(read_bytes(path)))
        about = file.metadata
        require_shape(path, about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        require_size(path, sum(group.total_byte_size for group in groups))
        columns = [_values(column) for column in file.read().columns]
    return columns_grid(columns, file.schema_arrow.names, ReadingLog(path, "Parquet", "row"))


def _values(column: Any) -> Any:
    is_numeric = str(column.type).startswith(("int", "uint", "bool", "float", "double"))
    if is_numeric and not column.null_count:
        return column.to_numpy()
    return np.fromiter(column.to_pylist(), dtype=object)

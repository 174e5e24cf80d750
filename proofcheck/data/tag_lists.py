"""True labels from Python may be a list of tags for each row."""

from collections.abc import Collection, Mapping
from numbers import Integral
from typing import Any

import numpy as np

from .arrays import FROM_ZERO, columns_grid
from .cells import bit_of, normal
from .grid import Grid, index_of
from .labelled import LabelMatrix
from .reading import ReadingLog
from .tags import Vocabulary

TAG_LISTS = "lists of tags"


def tag_column(rows: Any) -> Grid | None:
    """Return a table of one column if each row is a text of tags, and otherwise None."""
    if not _is_flat(rows) or not len(rows) or not all(isinstance(row, str) for row in rows):
        return None
    log = ReadingLog("the truth", TAG_LISTS, "row")
    return columns_grid([np.array(rows, dtype=object)], ["tags"], log, FROM_ZERO)


def as_rows(source: Any, is_one_row: bool) -> tuple[Any, dict[str, list[str]]]:
    """Return a series, a dict or one bare row as a list of rows, with any keys that it had."""
    keys = {}
    is_series = hasattr(source, "to_frame")
    if is_one_row and _is_flat(source):
        if is_series and source.dtype.kind in "biuf":
            return source.to_frame().T.reset_index(drop=True), {}
        return [list(source)], {}
    if is_series:
        source, keys = list(source), index_of(source)
    elif isinstance(source, Mapping):
        source, keys = list(source.values()), {"id": list(map(str, source))}
    return source, keys


def tag_lists(rows: Any) -> LabelMatrix | None:
    """Return the labels if each row lists names or ids, and None if the rows may be bits."""
    is_listed = isinstance(rows, list | tuple) or (
        isinstance(rows, np.ndarray) and rows.dtype.kind in "OU"
    )
    if not is_listed or not len(rows) or not all(map(_is_flat, rows)):
        return None
    if not all(isinstance(tag, str | Integral) for row in rows for tag in row):
        return None
    tags = [[normal(str(tag)) for tag in row] for row in rows]
    found = {tag for row in tags for tag in row}
    has_order = not any(isinstance(row, set | frozenset) for row in rows)
    is_square = has_order and len(set(map(len, tags))) == 1 and len(tags[0]) > 1
    bits = {tag for tag in found if bit_of(tag) is not None}
    repeats_a_bit = any(row.count(bit) > 1 for bit in bits for row in tags)
    if repeats_a_bit or (is_square and bits == found):
        return None
    log = ReadingLog("the truth", TAG_LISTS, "row")
    known = Vocabulary(found, log)
    return LabelMatrix(
        known.names, ((known.labelset(row), {}) for row in tags), log, lists_tags=True
    )


def _is_flat(row: Any) -> bool:
    if isinstance(row, str | Mapping) or getattr(row, "ndim", 1) != 1:
        return False
    return isinstance(row, Collection) and all(map(np.isscalar, row))

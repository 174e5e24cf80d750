"""Whatever a model wrote becomes a grid, with a row for each example."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from proofcheck.errors import InputError

from .archives import array_of_scores, numpy_grid
from .arrays import FROM_ONE, FROM_ZERO, array_grid, memory_grid
from .formats import Format
from .grid import Grid, index_of
from .options import Options
from .reading import ReadingLog
from .records import JSON_LIST, Record, json_records, table_of_records
from .scored_lines import lists_pairs, scored_lines_grid
from .scored_records import is_one_row, scored_records_grid
from .sources import grid_of, recognised
from .text import excerpt, parsed_json


def scores_grid(source: Any, options: Options, are_logits: bool) -> Grid:
    source, kind = recognised(source, options)
    if kind is Format.NUMPY:
        choose = partial(array_of_scores, are_logits=are_logits)
        return numpy_grid(source.path, options.array, choose, _grid_of_array)
    if options.array is not None:
        raise InputError("--array chooses among the arrays of an npz file, and this is not one")
    if kind is None:
        return _in_memory(source, options)
    if kind is Format.JSON:
        return _from_document(
            parsed_json(source, source.whole()), source.log("JSON", "record"), options
        )
    if kind is Format.JSON_RECORDS:
        records, log = json_records(source)
        if log.format == JSON_LIST:
            return _from_document([value for _, value in records()], log, options)
        return records_grid(records, log, options)
    if kind in (Format.LIBSVM, Format.FASTTEXT) or (
        kind is Format.DELIMITED and lists_pairs(source)
    ):
        return scored_lines_grid(source)
    return grid_of(source, kind, options)


def _in_memory(source: Any, options: Options) -> Grid:
    if hasattr(source, "to_frame"):  # a series is one row, or has a record for each row
        if source.dtype.kind in "biuf":
            return memory_grid(source.to_frame().T.reset_index(drop=True))
        return _in_memory(list(source), options)._replace(own_keys=partial(index_of, source))
    if isinstance(source, Mapping | list | tuple):
        return _from_document(source, ReadingLog("the scores", "a list", "row"), options, first=0)
    if hasattr(source, "columns") or sparse.issparse(source) or np.ndim(source) == 2:
        return memory_grid(source.reshape(1, -1) if getattr(source, "ndim", 2) == 1 else source)
    return _grid_of_array(
        np.ma.asarray(source), ReadingLog("the matrix", "an array", "row"), FROM_ZERO
    )


def _from_document(document: Any, log: ReadingLog, options: Options, first: int = 1) -> Grid:
    """Read a list of records, or one record that stands by itself."""
    if isinstance(document, list | tuple) and not is_one_row(document):
        return records_grid(lambda: enumerate(document, first), log, options)
    log.notes.append("one row")
    if isinstance(document, Mapping):
        if document and all(re.fullmatch("[01]{2,}", str(key)) for key in document):
            raise log.error(None, "it is a distribution, which `evaluate` takes; it has no rows")
        if grid := scored_records_grid([(first, document)], log, options):
            return grid
        if not all(map(np.isscalar, document.values())):
            advice = 'for several rows, give a list of them, as to_json(orient="records") does'
            raise log.error(None, f"one object is read as one row; {advice}")
    return records_grid(lambda: [(first, document)], log, options)


def records_grid(
    records: Callable[[], Iterable[Record]], log: ReadingLog, options: Options
) -> Grid:
    if grid := scored_records_grid(records(), log, options):
        return grid
    if all(isinstance(record, Mapping) for _, record in records()):
        return table_of_records(records, log, options)
    lines, rows = zip(*records())
    for line, row in zip(lines, rows):
        is_list = hasattr(row, "__len__") and not isinstance(row, str | Mapping)
        if not is_list or isinstance(next(iter(row), None), Mapping):
            raise log.error(line, f"expected scores, with any labels; got {excerpt(str(row))}")
        if len(row) != len(rows[0]):
            raise log.error(line, f"the rows differ in length: {len(row)} after {len(rows[0])}")
    try:
        array = np.ma.asarray(rows)
    except ValueError:
        raise log.error(None, _UNEQUAL_CLASSES) from None
    return _grid_of_array(array, log, lines if array.ndim == 2 else FROM_ONE)


_UNEQUAL_CLASSES = (
    "its lists differ in length. In a list from predict_proba, a label that was constant in "
    "training has one column; use learners.decode(model, X, loss), which knows its class"
)


def _grid_of_array(array: Any, log: ReadingLog, lines: Sequence[int] = FROM_ONE) -> Grid:
    if array.ndim == 1 and not array.dtype.names:
        log.notes.append("one row")
        array = array.reshape(1, -1)
    elif array.ndim > 2:
        are_classes = array.shape[2:] == (2,) and array.dtype.kind in "iuf"
        if not are_classes or not np.allclose(array.sum(axis=2), 1, atol=0.011):
            raise log.error(
                None,
                f"its shape is {array.shape}, which is neither a matrix nor a list from "
                "predict_proba. Give each mask as one row, with masks.reshape(len(masks), -1)",
            )
        log.notes.append("a list from predict_proba, with a matrix of two classes for each label")
        array = array[:, :, 1].T
    return array_grid(array, log, lines)

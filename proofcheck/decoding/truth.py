"""The true labels, lined up with the rows and columns of the probabilities."""

from dataclasses import replace
from typing import Any

import numpy as np

from proofcheck.data.cells import counts_from, folded
from proofcheck.data.labelled import Matrix, numbered
from proofcheck.data.options import Options
from proofcheck.data.probabilities import Probabilities
from proofcheck.data.reading import Reading, listed
from proofcheck.data.sources import column_names, read_matrix

from .losses import Array


def read_truth(source: Any, given: Probabilities, options: Options) -> tuple[Array, Reading]:
    """Labels are matched by name and rows by id where both sides have them, and else by place."""
    if options.labels is None and options.by is None:
        columns = set(map(folded, column_names(source, options)))
        if columns.issuperset(map(folded, given.names)):
            options = replace(options, labels=given.names)
    matrix = read_matrix(source, with_features=False, **vars(replace(options, keep_ids=True)))
    labelsets = [labelset for labelset, _ in matrix.rows]
    places = _label_places(matrix, given.names)
    rows = _row_places(matrix, given, len(labelsets), options)
    truth = np.zeros(given.values.shape, dtype=int)
    for row, labelset in zip(rows, labelsets):
        truth[row, [places[i] for i in labelset]] = 1
    return truth, matrix.log.summary()


def _label_places(matrix: Matrix, names: list[str]) -> list[int]:
    log = matrix.log
    place = {folded(name): i for i, name in enumerate(names)} | {
        name: i for i, name in enumerate(names)
    }
    found = [place.get(name, place.get(folded(name))) for name in matrix.names]
    matched = [i for i in found if i is not None]
    if len(set(matched)) == len(found) and (matrix.lists_tags or len(found) == len(names)):
        return matched
    if _are_placeholders(names) or _are_placeholders(matrix.names):
        are_ids = matrix.lists_tags and all(map(str.isdecimal, matrix.names))
        if len(found) == len(names):
            log.notes.append("labels matched by their order")
            if matrix.lists_tags and not are_ids:
                order = listed(matrix.names)
                log.warn_once(
                    None, f"the probabilities have no names, and are taken to be of {order}"
                )
            return list(range(len(names)))
        if are_ids and all(int(name) < len(names) for name in matrix.names):
            log.warn_once(None, "label ids are taken to count the columns of probabilities from 0")
            return list(map(int, matrix.names))
    elif unknown := [name for name, i in zip(matrix.names, found) if i is None]:
        cause = f"there are no probabilities for {listed(unknown)}, only for {listed(names)}"
        raise log.error(None, f"{cause}; rename them, or choose the labels with --truth-labels")
    raise log.error(None, f"it has {len(found)} labels, and the probabilities have {len(names)}")


def _are_placeholders(names: list[str]) -> bool:
    return names == numbered(len(names)) or (
        all(map(str.isdecimal, names)) and (counts_from(0, names) or counts_from(1, names))
    )


def _row_places(matrix: Matrix, given: Probabilities, count: int, options: Options) -> list[int]:
    log, rows = matrix.log, len(given.values)
    place = {key: row for row, key in enumerate(given.ids)}
    are_keys = len(place) == rows and len(set(matrix.ids)) == count
    if are_keys and place.keys() >= set(matrix.ids) and (count == rows or options.by):
        if count < rows:
            log.warn_once(
                None, f"{rows - count:,} ids of the probabilities are not listed, and have no label"
            )
        log.notes.append("rows matched by id")
        return [place[key] for key in matrix.ids]
    if count != rows:
        raise log.error(None, f"it has {count:,} rows, and the probabilities have {rows:,}")
    if given.ids and matrix.ids and list(matrix.ids) != given.ids:
        log.warn_once(None, "its ids are not those of the probabilities; rows are matched by order")
    return list(range(rows))

"""A model's output is read as a matrix of probabilities, and checked for signs that it is not."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .cells import counts_from, folded, names_an_id
from .from_tables import require_distinct
from .grid import INDEX, Grid
from .header import naming
from .keys import key_columns, named_key
from .labelled import chosen, numbered, require_labels
from .layout import Sheet, lay_out
from .model_outputs import scores_grid
from .options import MAX_LABELS, Options, names_in
from .reading import ReadingLog, listed
from .score_columns import ScoreColumns, are_whole, number_in
from .scored import MAX_SCORED_LABELS
from .scored_tables import listed_column_grid, long_table_grid

_FIRST_KEYS = 10
_FEWEST_UNNAMED_ROWS = 5  # a pixel may well be certain in each of a few masks


class Probabilities(NamedTuple):
    """`values` is a CSR matrix that stores no 0. `keys` has the columns that may name the rows."""

    names: list[str]
    values: Any
    is_sparse: bool  # whether the source left scores out
    may_lack_labels: bool  # whether it knows only the labels that it gave a score somewhere
    keys: Mapping[str, list[str]]
    id_key: str | None  # the key that is known to hold the rows' ids
    notes: list[str]
    log: ReadingLog


def read_probabilities(source: Any, options: Options, are_logits: bool = False) -> Probabilities:
    """Read a model's scores. By default each column is a label, except ids and ignored ones."""
    grid = scores_grid(source, options, are_logits)
    # An ignored column stays in the table, since it may be the key.
    table = lay_out(grid, replace(options, ignore=()), naming(options.column_names))
    log, places = table.log, _label_columns(table, options, are_logits)
    if (inner := _listed_scores(table, places, options)) is not None:
        table = lay_out(grid := inner, Options())
        places = list(range(len(table.columns)))
    require_labels(log.source, len(places), limit=MAX_SCORED_LABELS)
    require_distinct(table, names := [table.columns[i] for i in places])
    log.use_columns(table.columns, places)
    keys = key_columns(table, _possible_keys(table, places, options))
    scores = ScoreColumns(table, places, options, are_logits)
    values, notes = scores.as_probabilities()
    _warn_if_bits(table, names, scores)
    _warn_if_exclusive(values, log)
    if not table.has_header:  # extreme classification counts its labels from 0
        is_extreme = table.is_sparse and len(places) > MAX_LABELS
        names = list(map(str, range(len(places)))) if is_extreme else numbered(len(places))
    id_key = _id_key(table, keys, options)
    return Probabilities(
        names, values, table.is_sparse, grid.may_lack_labels, keys, id_key, notes, log
    )


def _listed_scores(table: Sheet, places: list[int], options: Options) -> Grid | None:
    if len(places) == 1 and not table.is_sparse:
        return listed_column_grid(table, places[0], Options(clock=options.clock))
    return long_table_grid(table, options) if options.labels is None else None


def _label_columns(table: Sheet, options: Options, are_logits: bool) -> list[int]:
    source, columns = table.log.source, table.columns
    left_out = set(chosen(source, [*columns, *table.own_keys()], options.ignore))
    if options.key:
        left_out |= {i for i, name in enumerate(columns) if folded(name) == folded(options.key)}
    places = [i for i in range(len(columns)) if i not in left_out]
    if options.labels is None:
        return [i for i in places if not _holds_ids(table, i, are_logits)]
    return [places[i] for i in chosen(source, [columns[i] for i in places], options.labels)]


def _possible_keys(table: Sheet, labels: list[int], options: Options) -> list[int]:
    """Return the other columns that may be keys: the first few, and those with a telling name."""
    others = sorted(set(range(len(table.columns))) - set(labels))
    named = set(map(folded, options.column_names))
    told = [i for i in others if folded(name := table.columns[i]) in named or names_an_id(name)]
    return sorted({*others[:_FIRST_KEYS], *told})


def _holds_ids(table: Sheet, place: int, are_logits: bool) -> bool:
    """Return whether a column holds ids. A label may be called `name`, so its cells count too."""
    if not table.has_header or table.is_sparse or not names_an_id(name := table.columns[place]):
        return False
    values = np.array([number_in(cell, blank=0) for cell in set(table.texts([place])[0])])
    is_score = (values > np.floor(values)) & (are_logits | (np.abs(values - 0.5) < 0.5))
    return not is_score.any() and (name.lower() == "id" or not np.isin(values, (0, 1)).all())


def _id_key(table: Sheet, keys: Mapping[str, list[str]], options: Options) -> str | None:
    if options.key is not None:
        return named_key(keys, options.key, table.log)
    ignored = set(map(folded, names_in(options.ignore)))
    for name, cells in keys.items():
        is_bare_index = name == INDEX and name in table.own_keys() and counts_from(0, cells)
        if names_an_id(name) and folded(name) not in ignored and not is_bare_index:
            return name
    return None


def _warn_if_bits(table: Sheet, names: list[str], scores: ScoreColumns) -> None:
    """Warn of true labels or ids beside the scores, since they would be decoded as labels."""
    log, matrix, values = table.log, scores.matrix, scores.values
    if values.any() and ((values == 0) | (values == 1)).all():
        cause = "it holds only 0 and 1, like true labels or thresholded predictions"
        log.warn_once(None, f"{cause}; decoding needs the model's probabilities")
    elif not table.is_sparse and len(matrix) >= (2 if table.has_header else _FEWEST_UNNAMED_ROWS):
        is_suspect = are_whole(matrix) & matrix.any(axis=0)  # a column of 0s is never predicted
        if suspects := [names[i] for i in np.flatnonzero(is_suspect)]:
            held = "whole numbers" if scores.are_logits else "0 and 1"
            log.warn_once(
                None,
                f"these columns are decoded, but hold only {held}, like true labels or ids: "
                f"{listed(suspects)}. Choose the scores with --labels, or give --ignore",
            )


def _warn_if_exclusive(values: Any, log: ReadingLog) -> None:
    sums = values.sum(axis=1)
    slack = 0.011 if len(sums) > 3 else 1e-5  # few rows may come near 1 by chance
    is_telling = len(sums) > 1 and max(values.shape) > 2 and not (values.data == 1).all()
    if is_telling and (np.abs(sums - 1) <= slack).all():
        log.warn_once(
            None,
            "every row sums to 1, as after a softmax, which makes the labels exclusive and not "
            "independent. For several labels in a row, use a sigmoid for each; for exactly one, "
            "give --loss precision@1",
        )

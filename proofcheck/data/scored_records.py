"""The reader of scores in records, from JSON or from Python, as pipelines return them.

A record is one of these, by itself or under a key such as `scores` in an object:

    [0.9, 0.1]
    [{"label": "a", "score": 0.9}, {"label": "b", "score": 0.1}]
    [["a", 0.9], ["b", 0.1]]
    {"labels": ["a", "b"], "scores": [0.9, 0.1]}

Under a key it may also be {"a": 0.9, "b": 0.1}.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from numbers import Real
from typing import Any

import numpy as np

from .cells import folded, is_text, names_an_id
from .grid import Grid, text_of
from .options import Options
from .reading import ReadingLog
from .records import Record
from .scored import ScoredRows
from .text import excerpt

_LABEL_FIELDS = ("label", "labels", "tag", "tags", "class", "classes", "name", "indices")
SCORE_FIELDS = (  # in order of preference
    *("scores", "probabilities", "probs", "proba", "confidences", "logits"),
    *("score", "probability", "prob", "confidence", "logit", "predictions", "prediction"),
)
_BITS = {"0", "1", "0.0", "1.0", "True", "False"}
_SAMPLE = 100  # records from which the form of all is read

Pairs = tuple[Sequence[Any], Sequence[Any]]  # labels, and their scores


def scored_records_grid(
    records: Iterable[Record], log: ReadingLog, options: Options
) -> Grid | None:
    """Return the scores that the records list, or None if they are plain rows of a table."""
    start = list(islice(records := iter(records), _SAMPLE))
    values = [value for _, value in start]
    # Beside scores, a list of bits holds the true labels, and does not name them.
    named = [_field(v, _LABEL_FIELDS) for v in values if isinstance(v, Mapping)]
    are_named = not all(_is_list(names) and set(map(str, names)) <= _BITS for names in named)
    first = next((value for value in values if not _is_list(value) or len(value)), None)
    if (pairs := _pairs(first, are_named)) is None or _is_numbers(first) or _are_classes(first):
        return None
    rows, keys, has_names = ScoredRows(log), _key_fields(first), not isinstance(pairs[0], range)
    for line, record in options.clock.every(chain(start, records), "reading scores"):
        if (pairs := _pairs(record, are_named)) is None:
            raise log.error(line, f"expected labels with scores; got {excerpt(text_of(record))}")
        if len(pairs[0]) != len(pairs[1]):
            raise log.error(line, f"there are {len(pairs[0])} labels, but {len(pairs[1])} scores")
        rows.add(line, *pairs)
        for name, cells in keys.items():
            cells.append(text_of(record.get(name)) if isinstance(record, Mapping) else "")
    grid = rows.grid(keys)
    if not has_names and grid.may_lack_labels:
        raise log.error(None, "the lists of scores name no labels, and differ in length")
    return grid


def is_one_row(values: Any) -> bool:
    """Return whether a list holds one row's scores: numbers, or distinct labels with scores."""
    if not len(values) or isinstance(values[0], Real):
        return bool(len(values))
    labels = [str(label) for label in (_listed_pairs(values) or ((), ()))[0]]
    if isinstance(values[0], Mapping):  # with an id, each object is the best label of its own row
        is_listed = not any(names_an_id(name) for name in set(map(str, values[0])) - {"name"})
    else:  # a matrix with two columns has no more than 1 in the first
        is_listed = any(
            is_text(label) or (label.isdecimal() and int(label) > 1) for label in labels
        )
    return is_listed and len(set(labels)) == len(values)


def _pairs(record: Any, are_named: bool) -> Pairs | None:
    if _is_numbers(record):
        return range(len(record)), record
    if _is_list(record):
        return _listed_pairs(record)
    return _pairs_in_object(record, are_named) if isinstance(record, Mapping) else None


def _pairs_in_object(record: Mapping[Any, Any], are_named: bool) -> Pairs | None:
    labels, scores = _field(record, _LABEL_FIELDS), _field(record, SCORE_FIELDS)
    if scores is None:  # any other key will do, if it is the only one to list labels and scores
        found = [v for v in record.values() if _is_list(v) and len(v) and _listed_pairs(v)]
        return _listed_pairs(found[0]) if len(found) == 1 else None
    if isinstance(scores, Mapping):
        return list(scores), list(scores.values())
    if not _is_list(scores):
        return ([labels], [scores]) if _is_label(labels) else None
    is_flat = not len(scores) or not isinstance(scores[0], Mapping | list | tuple)
    return (labels, scores) if are_named and is_flat and _is_list(labels) else _pairs(scores, False)


def _listed_pairs(items: Sequence[Any]) -> Pairs | None:
    """Return the labels and scores of a list of objects or of pairs, and None for any other."""
    if not len(items):
        return [], []
    if isinstance(items[0], Mapping):
        names = {name: name for name in items[0]}
        label, score = _field(names, _LABEL_FIELDS), _field(names, SCORE_FIELDS)
        try:
            labels, scores = [item[label] for item in items], [item[score] for item in items]
        except (KeyError, TypeError, IndexError):
            return None
        return (labels, scores) if all(map(_is_label, labels)) else None
    if not all(isinstance(item, list | tuple) and len(item) == 2 for item in items):
        return None
    labels, scores = [item[0] for item in items], [item[1] for item in items]
    return (labels, scores) if all(map(_is_label, labels)) else None


def _are_classes(record: Any) -> bool:
    """Return whether a record has the two class probabilities of each row, such as [0, 1.0]."""
    rows = record if isinstance(record, list) else [None]
    return all(isinstance(row, list) and row in ([0, 1], [1, 0]) for row in rows)


def _key_fields(record: Any) -> dict[str, list[str]]:
    fields = record.items() if isinstance(record, Mapping) else ()
    is_key = (name for name, v in fields if _is_label(v) and folded(str(name)) not in _LABEL_FIELDS)
    return {name: [] for name in is_key}


def _field(record: Mapping[Any, Any], names: Sequence[str]) -> Any:
    fields = {str(name).strip().lower(): value for name, value in record.items()}
    return next((fields[name] for name in names if name in fields), None)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _is_numbers(value: Any) -> bool:
    return _is_list(value) and len(value) > 0 and isinstance(value[0], Real)


def _is_label(value: Any) -> bool:
    return isinstance(value, str | int | np.integer) and not isinstance(value, bool)

"""Rows that list labels with their scores are collected into a sparse matrix."""

import re
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse

from .arrays import array_grid
from .cells import normal, warn_of_case_twins
from .grid import Grid
from .reading import ReadingLog
from .score_columns import number_in
from .text import excerpt

MAX_SCORED_LABELS = 1_000_000


class ScoredRows:
    """A label that a row does not list has no stored score."""

    def __init__(self, log: ReadingLog) -> None:
        self.log = log
        self._places = defaultdict[Any, int](count().__next__)  # in the order of first mention
        self._labels, self._scores = array("i"), array("d")
        self._starts, self._lines = array("q", [0]), array("q")

    def __len__(self) -> int:
        return len(self._lines)

    def add(self, line: int, labels: Sequence[Any], scores: Sequence[Any]) -> None:
        try:
            self._scores.fromlist(list(map(float, scores)))
        except (TypeError, ValueError, OverflowError):
            self._scores.extend(self._number(line, *pair) for pair in zip(labels, scores))
        self._labels.extend(map(self._places.__getitem__, map(str, labels)))
        self._starts.append(len(self._labels))
        self._lines.append(line)

    def grid(self, keys: Mapping[str, list[str]], width: int | None = None) -> Grid:
        """Return the rows as a grid. `width` is the number of labels, if the file states it."""
        names, places = self._columns(width)
        labels = places[np.frombuffer(self._labels, dtype=np.intc)]
        shape = len(self), len(names)
        matrix = sparse.csr_array((np.frombuffer(self._scores), labels, self._starts), shape)
        matrix.sort_indices()
        if not matrix.has_canonical_format:
            rows = matrix.tocoo().row
            twice = np.argmax((np.diff(matrix.indices) == 0) & (np.diff(rows) == 0))
            name = names[matrix.indices[twice]]
            raise self.log.error(self._lines[rows[twice]], f"the label {name!r} has two scores")
        is_complete = matrix.nnz == shape[0] * shape[1]
        if not is_complete:
            self.log.notes.append("a label without a score has probability 0")
        grid = array_grid(matrix.toarray() if is_complete else matrix, self.log)
        may_lack_labels = width is None and not is_complete
        return grid._replace(
            names=names, own_keys=lambda: keys, lines=self._lines, may_lack_labels=may_lack_labels
        )

    def _columns(self, width: int | None) -> tuple[list[str], Any]:
        """Return the columns' names, and the column of each label. Ids count columns from 0."""
        mentioned = list(map(normal, self._places))
        prefix = "LABEL_" if mentioned and mentioned[0].startswith("LABEL_") else ""
        if all(map(re.compile(f"{prefix}(0|[1-9][0-9]{{0,8}})").fullmatch, mentioned)):
            ids = np.array([int(name.removeprefix(prefix)) for name in mentioned], dtype=np.intc)
            n = int(ids.max(initial=-1)) + 1
            if width is not None and n > width:
                raise self.log.error(None, f"label {n - 1} is past the header's {width}, from 0")
            if (
                n := width or n
            ) <= MAX_SCORED_LABELS:  # larger numbers are codes, and count nothing
                return [f"{prefix}{i}" for i in range(n)], ids
        if "" in mentioned:
            raise self.log.error(None, "a score is given for a label without a name")
        warn_of_case_twins(mentioned, self.log)
        place = {name: i for i, name in enumerate(dict.fromkeys(mentioned))}
        return list(place), np.array([place[name] for name in mentioned], dtype=np.intc)

    def _number(self, line: int, label: Any, score: Any) -> float:
        if not np.isnan(value := number_in(text := str(score), blank=np.nan)):
            return value
        raise self.log.error(line, f"the score of {label!r} is {excerpt(text)}, and not a number")

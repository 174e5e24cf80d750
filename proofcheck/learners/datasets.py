"""Features and labels as the arrays that learners are compared on."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from proofcheck.data.features import warn_if_suspect
from proofcheck.data.labelled import chosen, numbered, require_labels
from proofcheck.data.options import LabelSpec
from proofcheck.data.reading import Reading, ReadingLog
from proofcheck.data.sources import read_matrix
from proofcheck.errors import InputError, LimitError

from .bits import Array, as_bits, require_unmasked

MAX_LABEL_CELLS = 100_000_000  # rows times labels, since learners need them as a dense matrix


class Dataset(NamedTuple):
    X: Array
    Y: Array
    names: list[str]
    reading: Reading | None


def from_arrays(X: Array, Y: Array, ignore: str | Sequence[str]) -> Dataset:
    require_unmasked(X, "X")
    bits = as_bits(Y, "Y")
    if hasattr(X, "iloc"):
        columns = list(map(str, X.columns))
        ignored = chosen("X", columns, ignore)
        X = X.iloc[:, [i for i in range(len(columns)) if i not in ignored]]
        for name, column in X.select_dtypes(exclude="floating").items():
            warn_if_suspect(str(name), set(map(str, column)), len(X), ReadingLog("X", "a frame"))
    elif ignore:
        raise InputError("ignore names columns, so X must be a data frame")
    try:
        X = check_array(X, accept_sparse="csr", ensure_all_finite="allow-nan")
    except ValueError as error:
        raise InputError(f"X must be a matrix of numbers: {error}") from None
    if X.shape[0] != len(bits):
        raise InputError(f"X has {X.shape[0]} rows, and Y has {len(bits)}")
    return Dataset(X, bits, list(map(str, getattr(Y, "columns", numbered(bits.shape[1])))), None)


def from_file(path: Path, labels: LabelSpec, **layout: Any) -> Dataset:
    matrix = read_matrix(path, labels, with_features=True, **layout)
    labelsets, starts, columns, values = [], [0], list[int](), list[float]()
    for labelset, features in matrix.rows:
        labelsets.append(labelset)
        columns += features
        values += features.values()
        starts.append(len(values))
    require_labels(path, n := len(matrix.names))
    if len(labelsets) * n > MAX_LABEL_CELLS:
        raise LimitError(
            f"{path} has {len(labelsets):,} rows and {n:,} labels, past the limit of "
            f"{MAX_LABEL_CELLS:,} rows times labels; keep fewer of either"
        )
    if not columns:
        raise InputError(f"{path} has no features to learn from; `evaluate` needs none")
    if np.isinf(values).any():
        raise InputError(f"{path} has a feature that is infinite")
    used, renumbered = np.unique(columns, return_inverse=True)
    X = sparse.csr_matrix((values, renumbered, starts), shape=(len(labelsets), len(used)))
    X.eliminate_zeros()
    Y = np.zeros((len(labelsets), n), dtype=int)
    for row, labelset in enumerate(labelsets):
        Y[row, list(labelset)] = 1
    is_dense = X.nnz > X.shape[0] * X.shape[1] / 4
    return Dataset(X.toarray() if is_dense else X, Y, matrix.names, matrix.log.summary())

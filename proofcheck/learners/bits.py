"""Checks that an array holds labels, and not scores, ranks or gaps."""

from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from proofcheck.errors import InputError

Array: TypeAlias = Any  # dense or sparse


def require_unmasked(values: Array, name: str) -> None:
    if np.ma.isMaskedArray(values) and np.ma.is_masked(values):
        raise InputError(f"{name} has masked cells; fill them, or leave out their rows")


def as_bits(values: Array, name: str, *, signed: bool = True) -> Array:
    """Return the values as a matrix of 0s and 1s. With `signed`, they may also be -1 and +1."""
    require_unmasked(values, name)
    matrix = values.toarray() if sparse.issparse(values) else np.asarray(values)
    try:
        are_bits = np.isin(matrix, (0, 1)).all() or (signed and np.isin(matrix, (-1, 1)).all())
    except TypeError:  # pandas's missing value is neither equal nor unequal to anything
        are_bits = False
    if matrix.ndim != 2 or matrix.shape[1] < 2 or not are_bits:
        sample = ", ".join(list(dict.fromkeys(map(str, matrix.flat[:10_000])))[:4])
        raise InputError(
            f"{name} must be a matrix of 0s and 1s, with a column for each of 2 or more labels; "
            f"got the shape {matrix.shape}, and values such as {sample}"
        )
    return (matrix == 1).astype(int)


def irrelevant_class(classes: Array) -> Any:
    """Return the class, 0 or -1, that a binary classifier gives a label that is not relevant."""
    found = set(np.asarray(classes).tolist())
    if not (found <= {0, 1} or found <= {-1, 1}):
        raise InputError(
            f"a label must be 0/1 or -1/+1, but the model was fitted on {sorted(found)}"
        )
    return -1 if -1 in found else 0


def chance_among(probabilities: Array, classes: Array) -> Array:
    """Return the probability of the class 1, which is 0 if the classifier never saw that class."""
    irrelevant_class(classes)
    return probabilities @ (np.asarray(classes) == 1)

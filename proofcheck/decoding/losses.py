"""Set losses are worked out here in floating point, for whole arrays of counts at once."""

import re
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from proofcheck.formulas.floats import in_floats
from proofcheck.model.loss import SetLoss

Array: TypeAlias = Any

_TIE = 1e-12  # risks this close, in proportion, differ only by rounding


def losses_at(loss: SetLoss, n: int, tp: Array, fp: Array, fn: Array) -> Array:
    """Return the loss at each of these counts, which are broadcast against each other."""
    tp, fp, fn = np.broadcast_arrays(*(np.asarray(count, dtype=float) for count in (tp, fp, fn)))
    values = np.full(tp.shape, np.nan)
    if not needs_fractions(loss):
        counts = {"tp": tp, "fp": fp, "fn": fn, "tn": n - tp - fp - fn, "n": n}
        with np.errstate(all="ignore"):
            values[...] = loss.formula.evaluate(counts, in_floats(over_zero=np.nan))
    # Exact arithmetic never rounds the wrong way, and names the counts that have no value.
    if (left := ~np.isfinite(values)).any():
        counted = np.column_stack([count[left] for count in (tp + fn, tp + fp, tp)]).astype(int)
        distinct, which = np.unique(counted, axis=0, return_inverse=True)
        exact = np.array([loss.at(n, *at) for at in distinct.tolist()], dtype=float)
        values[left] = exact[which.ravel()]
    return values


def needs_fractions(loss: SetLoss) -> bool:
    """Return whether the formula rounds, since a float may fall on the wrong side of an integer."""
    return bool(re.search("floor|ceil", loss.name))


def first_least(risks: Array) -> Array:
    """Return the place of the least risk in each row. Of nearly equal ones, the first wins."""
    least = risks.min(axis=-1, keepdims=True)
    return (risks <= least + _TIE * np.abs(least)).argmax(axis=-1)


def only(matrix: Array, is_kept: Array) -> Array:
    """Return a sparse matrix of bits, which marks some of the entries that `matrix` stores."""
    kept = np.flatnonzero(is_kept)
    bits, starts = np.ones(len(kept), dtype=bool), np.searchsorted(kept, matrix.indptr)
    return sparse.csr_array((bits, matrix.indices[kept], starts), matrix.shape)


def row_losses(loss: SetLoss, truth: Array, predictions: Array) -> Array:
    tp = (truth & predictions).sum(axis=1)
    return losses_at(loss, truth.shape[1], tp, predictions.sum(axis=1) - tp, truth.sum(axis=1) - tp)

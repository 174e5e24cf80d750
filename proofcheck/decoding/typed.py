"""The expected value of a user's own formula, for every prefix of a row of independent labels.

A prefix's hits and its misses are independent sums of bits. Their two distributions give its risk,
so all prefixes of a row take O(n^3) steps.
"""

import numpy as np

from proofcheck.errors import InputError, LimitError
from proofcheck.model.loss import SetLoss
from proofcheck.progress import Clock

from .losses import Array, losses_at, needs_fractions

MAX_TYPED_LABELS = 500
_MAX_EXACT_WORK = 40_000_000  # counts times characters, for a formula that needs fractions
_NEGLIGIBLE = 1e-30  # counts that are less likely in every row are dropped


class TypedLoss:
    """A formula is tabulated once, at all n^3 / 6 counts, and checked to reward hits."""

    def __init__(self, loss: SetLoss, n: int, clock: Clock) -> None:
        _require_few_labels(loss, n)
        self._tables = []  # [k][hits, misses]
        for k in clock.every(range(n + 1), "tabulating the loss"):
            hits, misses = np.arange(k + 1)[:, None], np.arange(n - k + 1)
            self._tables.append(table := losses_at(loss, n, hits, k - hits, misses))
            if (table[1:, :-1] - table[:-1, 1:] > 1e-12 * np.abs(table).max()).any():
                raise InputError(
                    f"{loss.name} can rise when a wrong label is swapped for a right one, so the "
                    "likeliest labels need not be best. Marginals cannot be decoded for such a loss"
                )

    def prefix_risks(self, chances: Array) -> Array:
        """Return a matrix whose entry [row, k] is the risk of the row's first k labels."""
        rows, n = chances.shape
        misses = [np.ones((rows, 1))]
        for chance in chances.T[::-1]:
            misses.append(_with_one_more(misses[-1], chance))
        hits, risks = np.ones((rows, 1)), np.empty((rows, n + 1))
        for k, (table, missed) in enumerate(zip(self._tables, reversed(misses))):
            risks[:, k] = (hits @ table[: hits.shape[1], : missed.shape[1]] * missed).sum(axis=1)
            if k < n:
                hits = _with_one_more(hits, chances[:, k])
        return risks


def _with_one_more(counts: Array, chance: Array) -> Array:
    """Return the distribution of each row's count of relevant labels, after one more label."""
    grown = np.zeros((len(counts), counts.shape[1] + 1))
    grown[:, :-1] = counts * (1 - chance[:, None])
    grown[:, 1:] += counts * chance[:, None]
    return grown[:, :-1] if grown[:, -1].max() < _NEGLIGIBLE else grown


def _require_few_labels(loss: SetLoss, n: int) -> None:
    limit, kind = MAX_TYPED_LABELS, "a typed loss"
    if needs_fractions(loss):
        limit = round((6 * _MAX_EXACT_WORK / len(loss.name)) ** (1 / 3))
        kind = "a typed loss of this length with floor or ceil"
    if n > limit:
        raise LimitError(
            f"{kind} is decoded for up to {limit} labels; got {n:,}. "
            "Losses with a name, such as f1, fbeta:B and jaccard, have no such limit"
        )

"""The statistics and risks of many distributions at once. This restates the model for speed."""

from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofcheck.model.loss import SetLoss
from proofcheck.model.named_losses import F1, HAMMING, JACCARD, SUBSET

from . import compiled
from .trees import Floats

Indices = NDArray[np.int64]  # labellings, each as the number that it spells


class Batch:
    """Each row of `masses` is a distribution, with its labellings in lexicographic order."""

    def __init__(self, masses: Floats) -> None:
        self.masses, self.n = masses, masses.shape[1].bit_length() - 1
        self.rows, self.bits = np.arange(len(masses))[:, None], 1 << np.arange(self.n)[::-1]

    def packed(self, chosen: NDArray[Any]) -> Indices:
        return np.asarray(chosen @ self.bits)

    @cached_property
    def pairs(self) -> Floats:
        return compiled.pair_chances(self.masses, self.n)

    @cached_property
    def marginals(self) -> Floats:
        return np.diagonal(self.pairs, axis1=1, axis2=2).copy()

    @cached_property
    def f_gains(self) -> Floats:
        """[row, k, i] is what label i adds to the F-measure of a prediction of k labels."""
        sizes, joint = np.arange(self.n + 1), compiled.by_size(self.masses, self.n, _sizes(self.n))
        return np.asarray(2 / np.maximum(sizes[:, None] + sizes, 1) @ joint.transpose(0, 2, 1))

    @cached_property
    def jaccard_risks(self) -> Floats:
        return compiled.jaccard_risks(self.masses, self.n, _sizes(self.n), *_quadrature(self.n))

    def risks(self, loss: SetLoss, predictions: Indices) -> Floats:
        """Return the risks of `predictions`: a row of labellings for each distribution."""
        if loss == SUBSET:
            return np.asarray(1 - self.masses[self.rows, predictions])
        if loss == JACCARD:
            return np.asarray(np.maximum(self.jaccard_risks[self.rows, predictions], 0))
        if loss not in (HAMMING, F1):
            table = _loss_table(loss, self.n)
            return compiled.risks_by_table(self.masses, predictions, _sizes(self.n), table)
        chosen = predictions[..., None] & self.bits > 0
        if loss == HAMMING:
            return np.asarray(np.abs(chosen - self.marginals[:, None]).mean(axis=2))
        gained = (self.f_gains[self.rows, chosen.sum(axis=2)] * chosen).sum(axis=2)
        return np.asarray(np.maximum(1 - np.where(predictions, gained, self.masses[:, :1]), 0))


@cache
def _sizes(n: int) -> NDArray[np.uint8]:
    return np.asarray(np.bitwise_count(np.arange(1 << n)))


@cache
def _quadrature(n: int) -> tuple[Floats, Floats]:
    points, weights = np.polynomial.legendre.leggauss((n + 1) // 2)
    t = (points[:, None] + 1) / 2
    by_size = weights[:, None] / 2 * t ** (np.arange(n + 1) - 1) / (1 - t)
    return t[:, 0].copy(), np.ascontiguousarray(by_size[:, _sizes(n)])


@cache
def _loss_table(loss: SetLoss, n: int) -> Floats:
    return np.array([loss.table(n, predicted) for predicted in range(n + 1)], dtype=float)

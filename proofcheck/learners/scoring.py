"""The model's losses, averaged over the rows of a label matrix."""

from collections import Counter

import numpy as np

from proofcheck.model.losses import SetLoss

from .base import Array


def mean_loss(loss: SetLoss, Y: Array, predictions: Array) -> float:
    sums = (np.sum(part, axis=1).tolist() for part in (Y, predictions, Y * predictions))
    counts = Counter(zip(*sums))
    return float(sum(rows * loss.at(Y.shape[1], *kind) for kind, rows in counts.items()) / len(Y))

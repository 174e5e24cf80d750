"""Decoded predictions are scored beside those of thresholds, on the true labels.

Every matrix here is in SciPy's CSR form, so the work follows the stored entries.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from proofcheck.model.named_losses import F1, HAMMING, JACCARD, SUBSET
from proofcheck.progress import Clock

from .losses import Array, first_least, losses_at, only
from .objectives import Objective, Over
from .results import Score

FOLDS = 5
_THRESHOLDS = np.arange(1, 100) / 100
_NEAREST_HALF_FIRST = np.argsort(np.abs(np.arange(1, 100) - 50), kind="stable")


class Tallies(NamedTuple):
    """Each array has an entry for each row, or each label, or one for the whole matrix."""

    hits: Array
    predicted: Array
    relevant: Array

    def losses(self, objective: Objective, n: int) -> Array:
        if objective.is_precision:  # a threshold may leave some of the K places empty
            return 1 - self.hits / objective.size
        hits = self.hits
        return losses_at(objective.loss, n, hits, self.predicted - hits, self.relevant - hits)


class Scoring(NamedTuple):
    """`scores` and `measures` are keyed by method. `losses` is as `losses_by_row` gives it."""

    scores: dict[str, Score]
    measures: dict[str, dict[str, float]]
    losses: Array


def score(
    objective: Objective, predictions: Array, chances: Array, truth: Array, clock: Clock
) -> Scoring:
    """Score the predictions and two thresholds. The truth may have further labels at its end."""
    predictions, chances = (_widened(matrix, truth.shape) for matrix in (predictions, chances))
    if objective.size:  # no method may predict more than K labels
        chances = chances.multiply(predictions).tocsr()
    methods = {"decoded": predictions, "threshold 1/2": only(chances, chances.data > 0.5)}
    thresholds = {}
    if truth.shape[0] > 1:
        methods["tuned threshold"] = _with_tuned_thresholds(objective, chances, truth, clock)
        thresholds["tuned threshold"] = _best_threshold(objective, chances, truth, clock)
    losses, scores, measures = {}, {}, {}
    for name, bits in clock.every(methods.items(), "scoring"):
        losses[name] = losses_by_row(objective, bits, truth)
        excess = losses[name] - losses["decoded"]
        scores[name] = Score(
            *mean_and_error(losses[name]), *mean_and_error(excess), thresholds.get(name)
        )
        measures[name] = _usual_measures(bits, truth)
    return Scoring(scores, measures, losses["decoded"])


def losses_by_row(objective: Objective, predictions: Array, truth: Array) -> Array:
    """Return values for the rows whose mean is the loss, and whose spread gives its standard error.

    Micro-F1 and macro-F1 have no loss for a row, so they get the jackknife's pseudo-values.
    """
    rows, n = truth.shape
    counts = tallies_of(objective.over, predictions, truth)
    losses = counts.losses(objective, n)
    if objective.over is Over.ROWS:
        return losses
    if objective.over is Over.MATRIX:
        by_row = tallies_of(Over.ROWS, predictions, truth)
        changes = Tallies(*map(np.subtract, counts, by_row)).losses(objective, n) - losses
    else:
        hits, changes = predictions.multiply(truth), np.zeros(rows)
        kinds = (hits, (1, 1, 1)), (predictions > hits, (0, 1, 0)), (truth > hits, (0, 0, 1))
        for cells, cell in kinds:  # leaving a row out takes one such cell from some labels
            fewer = Tallies(
                *(count - c * (cells.sum(axis=0) > 0) for count, c in zip(counts, cell))
            )
            changes += cells @ (fewer.losses(objective, n) - losses) / n
    return losses.mean() - (rows - 1) * (changes - changes.mean())


def tallies_of(over: Over, predictions: Array, truth: Array) -> Tallies:
    axis = {Over.ROWS: 1, Over.LABELS: 0, Over.MATRIX: None}[over]
    matrices = predictions.multiply(truth), predictions, truth
    return Tallies(*(np.ravel(matrix.sum(axis=axis)) for matrix in matrices))


def mean_and_error(values: Array) -> tuple[float, float | None]:
    error = float(values.std(ddof=1) / len(values) ** 0.5) if len(values) > 1 else None
    return float(values.mean()), error


def _usual_measures(predictions: Array, truth: Array) -> dict[str, float]:
    """Return the measures as scikit-learn gives them with `zero_division=1`."""
    counts = {over: tallies_of(over, predictions, truth) for over in Over}
    hits, predicted, relevant = (int(total[0]) for total in counts[Over.MATRIX])

    def mean(objective: Objective) -> float:
        return float(counts[objective.over].losses(objective, truth.shape[1]).mean())

    return {
        "hamming_loss": mean(Objective("", HAMMING)),
        "subset_accuracy": 1 - mean(Objective("", SUBSET)),
        "samples_f1": 1 - mean(Objective("", F1)),
        "samples_jaccard": 1 - mean(Objective("", JACCARD)),
        "micro_precision": hits / predicted if predicted else 1.0,
        "micro_recall": hits / relevant if relevant else 1.0,
        "micro_f1": 1 - mean(Objective("", F1, Over.MATRIX)),
        "macro_f1": 1 - mean(Objective("", F1, Over.LABELS)),
    }


def _with_tuned_thresholds(
    objective: Objective, chances: Array, truth: Array, clock: Clock
) -> Array:
    """Deal the rows into folds, and give each fold the threshold that is best on the others."""
    folds = np.arange(truth.shape[0]) % FOLDS
    others = (np.flatnonzero(folds != fold) for fold in range(FOLDS))
    best = np.array([_best_threshold(objective, chances[r], truth[r], clock) for r in others])
    return only(chances, chances.data > best[folds].repeat(np.diff(chances.indptr)))


def _best_threshold(objective: Objective, chances: Array, truth: Array, clock: Clock) -> float:
    """Lower the threshold step by step. Of equally good ones, return the nearest to 1/2."""
    passed = np.searchsorted(_THRESHOLDS, chances.data).astype(np.uint8)  # by each probability
    levels = sparse.csr_array((passed, chances.indices, chances.indptr), chances.shape)
    counts = tallies_of(objective.over, sparse.csr_array(truth.shape, dtype=bool), truth)
    new_hits = _units_by_level(objective.over, levels.multiply(truth))
    new_predictions = _units_by_level(objective.over, levels)
    means = np.empty(len(_THRESHOLDS))
    for place in clock.every(range(len(_THRESHOLDS))[::-1], "tuning a threshold"):
        np.add.at(counts.hits, new_hits[place + 1], 1)
        np.add.at(counts.predicted, new_predictions[place + 1], 1)
        means[place] = counts.losses(objective, truth.shape[1]).mean()
    return float(_THRESHOLDS[_NEAREST_HALF_FIRST[first_least(means[_NEAREST_HALF_FIRST])]])


def _units_by_level(over: Over, levels: Array) -> list[Array]:
    """Return, for each level from 0 to 99, the row or label of every entry at that level."""
    entries = levels.tocoo()
    units = {Over.ROWS: entries.row, Over.LABELS: entries.col}.get(over, 0 * entries.row)
    ends = np.bincount(entries.data, minlength=len(_THRESHOLDS) + 1).cumsum()
    return np.split(units[np.argsort(entries.data, kind="stable")], ends[:-1])


def _widened(matrix: Array, shape: tuple[int, int]) -> Array:
    return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), shape)

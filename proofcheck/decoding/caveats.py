"""The true labels may show that the probabilities mislead, or that a convention sways a figure."""

import warnings

import numpy as np

from .losses import Array
from .objectives import Objective, Over
from .scoring import Scoring, Tallies, mean_and_error, tallies_of

_FEWEST_ROWS = 30  # among fewer, the standard error is itself too uncertain
_STANDARD_ERRORS = 3


def notes_on_scores(
    objective: Objective, predictions: Array, risk: Array, truth: Array, scoring: Scoring
) -> list[str]:
    """Return the notes on a scoring, and warn if it shows that the probabilities mislead."""
    notes = list(_warn_if_miscalibrated(objective, truth.shape[1], risk, scoring.losses))
    (predictions := predictions.copy()).resize(truth.shape)
    for over, measure in (Over.ROWS, "samples_f1"), (Over.LABELS, "macro_f1"):
        counts = tallies_of(over, predictions, truth)
        if empty := np.count_nonzero(counts.predicted + counts.relevant == 0):
            without = scoring.measures["decoded"][measure] - empty / len(counts.hits)
            notes.append(
                f"For {empty:,} of the {over.value}, nothing is relevant and nothing is decoded. "
                "That scores 1, as with scikit-learn's zero_division=1; with its default, the "
                f"decoded {measure} would be {max(without, 0):.4f}."
            )
    return notes


def _warn_if_miscalibrated(
    objective: Objective, n: int, risks: Array, losses: Array
) -> tuple[str, ...]:
    """Warn if the rows' losses differ from their risks by more than chance. Return the warning."""
    gap, error = mean_and_error(losses - risks)
    if error is None or len(losses) < _FEWEST_ROWS:
        return ()
    # A rare mistake may not occur at all in these rows, and then adds nothing to their spread.
    right, false_alarm, miss = Tallies(*np.array([[0, 0, 0], [0, 1, 0], [0, 0, 1]])).losses(
        objective, n
    )
    one_mistake = max(abs(false_alarm - right), abs(miss - right), objective.is_precision)
    if abs(gap) <= _STANDARD_ERRORS * (error + one_mistake / len(losses)):
        return ()
    message = (
        f"On these {len(losses):,} rows the probabilities promise a mean {objective.name} loss of "
        f"{risks.mean():.4f}, but it is {losses.mean():.4f}. That gap is more than chance (its "
        f"standard error is {error:.4f}), so the probabilities are not calibrated or the labels "
        "are not independent, and the decoded sets may not be the best. Class weights and "
        "resampling are common causes. To calibrate with scikit-learn, fit "
        "OneVsRestClassifier(CalibratedClassifierCV(classifier)), and decode its predict_proba."
    )
    warnings.warn(message, stacklevel=4)
    return (message,)

"""`decode`: the best prediction for each row of a matrix of probabilities."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from proofcheck.data.options import LabelSpec, Options
from proofcheck.data.probabilities import read_probabilities
from proofcheck.errors import InputError
from proofcheck.files import write_csv
from proofcheck.model.losses import as_set_loss, warn_of_zero_over_zero
from proofcheck.progress import Clock, Progress

from .independent import best_predictions, expected_losses
from .results import INDEPENDENCE, Decoding
from .scoring import scores_of
from .truth import read_truth

_MAX_N_WARNING = 30  # listing the counts at which a formula meets 0/0 takes n^3 exact steps


def decode(
    probabilities: Any,
    loss: str,
    *,
    labels: LabelSpec = None,
    header: bool | None = None,
    blank_is_zero: bool = False,
    ignore: str | Sequence[str] = (),
    encoding: str | None = None,
    truth: Any = None,
    truth_labels: LabelSpec = None,
    truth_header: bool | None = None,
    by: str | None = None,
    progress: Progress | None = None,
) -> Decoding:
    """The predictions of least expected loss, if the labels of each row are independent.

    `probabilities` is a file, an array or a data frame with a column for each label. `truth` is
    any label matrix that `evaluate` reads; `truth_labels`, `truth_header` and `by` describe it.
    """
    known = as_set_loss(loss, "decoding")
    if hasattr(probabilities, "predict_proba"):
        raise InputError(
            "this decodes probabilities; for a model, use learners.decode(model, X, loss)"
        )
    if truth is None and (truth_labels is not None or by is not None):
        raise InputError("--truth-labels and --by describe the true labels, so they need --truth")
    layout = Options(labels, None, header, blank_is_zero, ignore, encoding)
    given = read_probabilities(probabilities, layout)
    if len(given.names) <= _MAX_N_WARNING:
        warn_of_zero_over_zero(known, len(given.names))
    bits = truth_reading = None
    if truth is not None:
        bits, truth_reading = read_truth(
            truth, given, Options(truth_labels, by, truth_header, blank_is_zero, encoding=encoding)
        )
    predictions = best_predictions(known, given.values, Clock(None, progress))
    return Decoding(
        loss=known.name,
        labels=tuple(given.names),
        predictions=predictions,
        risk=expected_losses(known, given.values, predictions),
        scores=None if bits is None else scores_of(known, predictions, given.values, bits),
        notes=(INDEPENDENCE,),
        id_name=given.id_name,
        ids=tuple(given.ids),
        reading=given.reading,
        truth_reading=truth_reading,
    )


def save_predictions(found: Decoding, path: Path) -> None:
    """As CSV with a 0/1 column for each label, after the rows' ids if they have any."""
    header, rows = list(found.labels), found.predictions.tolist()
    if found.id_name:
        header, rows = [found.id_name, *header], [[key, *row] for key, row in zip(found.ids, rows)]
    write_csv(path, header, rows)

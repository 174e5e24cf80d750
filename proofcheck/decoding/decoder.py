"""`decode` finds the best predictions for a model's output, and scores them on the truth."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from proofcheck.data.grid import INDEX
from proofcheck.data.options import MAX_LABELS, LabelSpec, Options
from proofcheck.data.probabilities import read_probabilities
from proofcheck.data.scored import MAX_SCORED_LABELS
from proofcheck.errors import InputError
from proofcheck.model.losses import warn_of_zero_over_zero
from proofcheck.progress import Clock, Progress

from .caveats import notes_on_scores
from .independent import best_predictions
from .objectives import allowed_sizes, as_objective
from .results import Decoding
from .scoring import score
from .truth import read_truth

_MAX_DENSE_CELLS = 100_000_000  # of the predictions for sparse scores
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
    array: str | None = None,
    logits: bool = False,
    key: str | None = None,
    min_labels: int | None = None,
    max_labels: int | None = None,
    truth: Any = None,
    truth_labels: LabelSpec = None,
    truth_header: bool | None = None,
    by: str | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Decoding:
    """Return the predictions of least expected loss, if the labels are independent.

    `probabilities` is a model's output: a file, an array, a sparse matrix, a data frame, lists of
    labels and scores, or one row. `array` names an array of an npz file, and `logits` says that
    the scores come before a sigmoid. `min_labels` and `max_labels` bound each row's prediction.

    `truth` is any label matrix that `evaluate` reads, or a list of tags for each row.
    `truth_labels`, `truth_header` and `by` describe it, and `key` names the column that pairs its
    rows with those of the probabilities. After `timeout` seconds a `ProofcheckError` is raised.
    """
    objective, clock = as_objective(loss), Clock(timeout, progress)
    if hasattr(probabilities, "predict_proba"):
        raise InputError(
            "this decodes probabilities; for a model, use learners.decode(model, X, loss)"
        )
    if truth is None and (truth_labels is not None or by is not None):
        raise InputError("--truth-labels and --by describe the true labels, so they need --truth")
    shared = Options(
        blank_is_zero=blank_is_zero,
        encoding=encoding,
        key=key,
        label_limit=MAX_SCORED_LABELS,
        clock=clock,
    )
    layout = replace(shared, labels=labels, header=header, ignore=ignore, array=array)
    given = read_probabilities(probabilities, layout, logits)
    sizes = allowed_sizes(objective, n := len(given.names), min_labels, max_labels)
    if n <= _MAX_N_WARNING:
        warn_of_zero_over_zero(objective.loss, n)
    known = None
    if truth is not None:
        layout = replace(shared, labels=truth_labels, header=truth_header, by=by, prefix="truth-")
        known = read_truth(truth, given, layout)

    best, risk = best_predictions(objective, given.values, sizes, clock)
    notes, scoring = [objective.promise, *given.notes], None
    if len(sizes) <= n and not objective.size:
        notes.append(f"Only sets of {sizes[0]:,} to {sizes[-1]:,} labels were allowed.")
    if known:
        scoring = score(objective, best, given.values, known.bits, clock)
        notes += notes_on_scores(objective, best, risk, known.bits, scoring)
    stays_sparse = given.is_sparse and (n > MAX_LABELS or len(risk) * n > _MAX_DENSE_CELLS)
    id_key = given.id_key or (known.key if known else None)
    return Decoding(
        loss=objective.name,
        labels=tuple(given.names),
        predictions=(best if stays_sparse else best.toarray()).astype(int),
        risk=risk,
        scores=scoring.scores if scoring else None,
        notes=tuple(notes),
        id_name="id" if id_key == INDEX and not key else id_key,
        ids=tuple(cell.strip() for cell in given.keys[id_key]) if id_key else (),
        reading=given.log.summary(),
        truth_reading=known.reading if known else None,
        measures=scoring.measures if scoring else None,
    )

"""What a fitted model would predict if its own probabilities were taken as true."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.frozen import FrozenEstimator
from sklearn.multioutput import ClassifierChain
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted, validate_data

from proofcheck.decoding.caveats import notes_on_scores
from proofcheck.decoding.independent import best_for_marginals, expected_losses
from proofcheck.decoding.objectives import Over, as_objective
from proofcheck.decoding.results import Score
from proofcheck.decoding.scoring import score
from proofcheck.errors import InputError
from proofcheck.progress import Clock

from .base import ANY_FEATURES
from .bits import Array, as_bits, chance_among, require_unmasked
from .distributions import MAX_N_DENSE, Joint, chain_joint
from .powerset import LabelPowerset
from .relevance import ProbabilisticClassifierChain


@dataclass(frozen=True)
class Decoded:
    """Each row has a best prediction, its risk, and the regret of the model's own `predict`.

    `scores` are by method, and need the true labels. `notes` says what was assumed.
    """

    predictions: Array
    risk: Array
    regret: Array
    scores: Mapping[str, Score] | None = None
    notes: tuple[str, ...] = ()


def joint(model: Any, X: Array) -> Joint:
    """Return each row's distribution under a fitted classifier chain or `LabelPowerset`.

    The model may be the last step of a pipeline, or the best model of a search.
    """
    model, X = _innermost(model, X)
    if isinstance(model, LabelPowerset | ProbabilisticClassifierChain):
        return model._joint(model._features(X))
    if not isinstance(model, ClassifierChain):
        raise InputError(f"a joint needs a chain or a powerset model; got {type(model).__name__}")
    return chain_joint(model, validate_data(model, X, reset=False, **ANY_FEATURES))


def decode(model: Any, X: Array, loss: str, *, truth: Array = None) -> Decoded:
    """Return the predictions of least expected loss, for any fitted model with `predict_proba`.

    A chain or a powerset model has a joint distribution. For any other model the labels are
    assumed to be independent. `truth` has the labels of X, in the model's order.
    """
    objective, (model, X) = as_objective(loss), _innermost(model, X)
    notes = []
    if _has_joint(model) and objective.over is Over.ROWS and not objective.size:
        P, name = joint(model, X), objective.loss.name
        chances, best = P.marginals(), P.best(name)
        risk, own_risk = P.risks(name, best), P.risks(name, _own_predictions(model, X))
    else:
        chances = (
            joint(model, X).marginals().clip(0, 1) if _has_joint(model) else _marginals(model, X)
        )
        own = _own_predictions(model, X)
        best, risk = best_for_marginals(objective, chances)
        # A model's own K labels are its K likeliest.
        own_risk = risk if objective.size else expected_losses(objective, chances, own)
        notes.append(objective.promise)
        if _chain_in(model) is not None and not _has_joint(model):
            notes.append(_NO_JOINT)
    scores = None
    if truth is not None:
        if (truth := as_bits(truth, "truth")).shape != best.shape:
            raise InputError(f"truth must have the shape {best.shape}; got {truth.shape}")
        predictions, bits = sparse.csr_array(best == 1), sparse.csr_array(truth == 1)
        scoring = score(objective, predictions, sparse.csr_array(chances), bits, Clock())
        scores = scoring.scores
        notes += notes_on_scores(objective, predictions, risk, bits, scoring)
    return Decoded(best, risk, np.maximum(own_risk - risk, 0), scores, tuple(notes))


_NO_JOINT = (
    f"A chain has a joint distribution only if it passes on bits and has at most {MAX_N_DENSE} "
    "labels. This one's probabilities are conditional on its own predictions, and stand in for "
    "the marginals."
)


def _innermost(model: Any, X: Array) -> tuple[Any, Array]:
    """Return the model inside any pipelines and searches, and X as that model sees it."""
    require_unmasked(X, "X")
    while True:
        if isinstance(model, FrozenEstimator):
            model = model.estimator
        elif isinstance(model, Pipeline):
            X, model = model[:-1].transform(X) if len(model) > 1 else X, model[-1]
        elif hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        else:
            if hasattr(model, "__sklearn_tags__"):
                check_is_fitted(model)
            return model, X


def _chain_in(model: Any) -> Any:
    if isinstance(model, ProbabilisticClassifierChain):
        return model.chain_
    return model if isinstance(model, ClassifierChain) else None


def _has_joint(model: Any) -> bool:
    if (chain := _chain_in(model)) is None:
        return isinstance(model, LabelPowerset)
    return chain.chain_method_ == "predict" and len(chain.estimators_) <= MAX_N_DENSE


def _own_predictions(model: Any, X: Array) -> Array:
    return as_bits(model.predict(X), f"what {type(model).__name__} predicts")


def _marginals(model: Any, X: Array) -> Array:
    name = type(model).__name__
    if not hasattr(model, "predict_proba"):
        raise InputError(f"decoding needs predict_proba, which this {name} lacks; calibrate it")
    found = model.predict_proba(X)
    if isinstance(found, list):  # forests and multi-output models give a matrix for each label
        classes = getattr(model, "classes_", [(0, 1)] * len(found))
        found = np.column_stack(list(map(chance_among, found, classes)))
    chances = np.asarray(found.toarray() if hasattr(found, "toarray") else found, dtype=float)
    if chances.ndim != 2 or not ((chances >= 0) & (chances <= 1 + 1e-9)).all():
        raise InputError(f"predict_proba of {name} must give a probability for each row and label")
    return np.minimum(chances, 1)

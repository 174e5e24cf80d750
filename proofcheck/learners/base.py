"""What the estimators share."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_consistent_length, get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, has_fit_parameter, validate_data

from proofcheck.errors import InputError

from .bits import Array, as_bits, chance_among, require_unmasked

ANY_FEATURES = {"accept_sparse": "csr", "ensure_all_finite": False}


def base_gives_probabilities(learner: Any) -> bool:
    return learner.estimator is None or hasattr(learner.estimator, "predict_proba")


class OrConstant(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """This classifier fits `estimator`, or a constant if the training rows have one class."""

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def fit(self, X: Array, y: Array, sample_weight: Array = None) -> Self:
        self.classes_ = np.unique(y)
        base = LogisticRegression(max_iter=1000) if self.estimator is None else self.estimator
        model = clone(base if len(self.classes_) > 1 else DummyClassifier())
        if sample_weight is None:
            self.fitted_ = model.fit(X, y)
        else:
            with config_context(enable_metadata_routing=False):  # a chain turns it on to get here
                self.fitted_ = model.fit(X, y, **{_weight_parameter(model): sample_weight})
        return self

    def predict(self, X: Array) -> Array:
        return self.fitted_.predict(X)

    @available_if(base_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Array) -> Array:
        return self.fitted_.predict_proba(X)


def _weight_parameter(model: Any) -> str:
    if hasattr(model, "steps"):
        name, last = model.steps[-1]
        return f"{name}__{_weight_parameter(last)}"
    if not has_fit_parameter(model, "sample_weight"):
        raise InputError(f"the base estimator {type(model).__name__} takes no sample_weight")
    return "sample_weight"


def probabilities(fitted: Any, X: Array) -> Array:
    if not hasattr(fitted, "predict_proba"):
        raise InputError("this needs a base estimator with predict_proba")
    return fitted.predict_proba(X)


def chance_of_one(fitted: Any, X: Array) -> Array:
    return chance_among(probabilities(fitted, X), fitted.classes_)


def with_columns(X: Array, columns: Array) -> Array:
    return (
        sparse.hstack([X, columns], format="csr") if sparse.issparse(X) else np.hstack([X, columns])
    )


def _as_weights(sample_weight: Array, rows: int) -> Array:
    weights = np.asarray(sample_weight, dtype=float)
    if weights.shape != (rows,) or not np.isfinite(weights).all() or (weights < 0).any():
        raise InputError(
            f"sample_weight must have a number, at least 0, for each of the {rows} rows"
        )
    if not weights.any():
        raise InputError("sample_weight must not be zero for every row")
    return weights


class Learner(MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """A learner is built on the base classifier `estimator`, by default logistic regression."""

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def fit(
        self, X: Array, y: Array = None, sample_weight: Array = None, *, Y: Array = None
    ) -> Self:
        """Fit the learner. `y` has a row of 0s and 1s for each row of X, and may be called `Y`."""
        if (y is None) == (Y is None):
            raise InputError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
                if y is None
                else "the labels are given twice, as y and as Y"
            )
        require_unmasked(X, "X")
        X = validate_data(self, X, **ANY_FEATURES)
        Y = as_bits(Y if y is None else y, "y", signed=False)
        check_consistent_length(X, Y)
        if self.estimator is not None and not hasattr(self.estimator, "fit"):
            raise InputError(f"estimator must be a classifier or None; got {self.estimator!r}")
        self._check_parameters(Y.shape[1])
        if sample_weight is None:
            self._fit(X, Y, None)
        else:  # a row of weight 0 must not even add a class
            kept = np.flatnonzero(weights := _as_weights(sample_weight, len(Y)))
            self._fit(X[kept], Y[kept], weights[kept])
        self.n_labels_ = Y.shape[1]
        self.classes_ = np.arange(Y.shape[1])
        return self

    def predict(self, X: Array) -> Array:
        """Return a prediction for each row of X, with the labels in the order of Y."""
        return np.asarray(self._predict(self._features(X)), dtype=int)

    def _features(self, X: Array) -> Array:
        check_is_fitted(self)
        require_unmasked(X, "X")
        return validate_data(self, X, reset=False, **ANY_FEATURES)

    def _trained(self, X: Array, y: Array, weights: Array) -> OrConstant:
        return OrConstant(self.estimator).fit(X, y, weights)

    def _check_parameters(self, n: int) -> None:
        """Raise if a parameter is wrong, or cannot work for n labels."""

    def _require_probabilities(self, need: str) -> None:
        if not base_gives_probabilities(self):
            raise InputError(f"{need} needs a base estimator with predict_proba")

    def _fit(self, X: Array, Y: Array, weights: Array) -> None:
        raise NotImplementedError

    def _predict(self, X: Array) -> Array:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        if hasattr(self.estimator, "__sklearn_tags__"):
            tags.input_tags.allow_nan = get_tags(self.estimator).input_tags.allow_nan
        return tags


class SetLearner(ClassifierMixin, Learner):  # type: ignore[misc]
    """A set learner predicts bits. Its `score` is the share of rows that are wholly right."""

    @available_if(base_gives_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Array) -> Array:
        """Return, for each row and label, the probability that the label is relevant."""
        return np.clip(self._marginals(self._features(X)), 0, 1)

    def _marginals(self, X: Array) -> Array:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        tags.classifier_tags.multi_class = False
        return tags

"""What the estimators share."""

from typing import Any, Self, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils import check_consistent_length
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from proofcheck.errors import InputError

Array: TypeAlias = Any  # dense or sparse
_ANY_FEATURES = {"accept_sparse": "csr", "ensure_all_finite": False}


class OrConstant(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The estimator, or a constant where the training rows have one class."""

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def fit(self, X: Array, y: Array) -> Self:
        self.classes_ = np.unique(y)
        base = LogisticRegression(max_iter=1000) if self.estimator is None else self.estimator
        self.fitted_ = clone(base if len(self.classes_) > 1 else DummyClassifier()).fit(X, y)
        return self

    def predict(self, X: Array) -> Array:
        return self.fitted_.predict(X)

    @available_if(lambda self: self.estimator is None or hasattr(self.estimator, "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Array) -> Array:
        return self.fitted_.predict_proba(X)


def probabilities(fitted: Any, X: Array) -> Array:
    if not hasattr(fitted, "predict_proba"):
        raise InputError("this needs a base estimator with predict_proba")
    return fitted.predict_proba(X)


def chance_of_one(fitted: Any, X: Array) -> Array:
    return probabilities(fitted, X) @ (np.asarray(fitted.classes_) == 1)


def beside(X: Array, columns: Array) -> Array:
    return (
        sparse.hstack([X, columns], format="csr") if sparse.issparse(X) else np.hstack([X, columns])
    )


def as_label_matrix(Y: Array) -> Array:
    Y = Y.toarray() if sparse.issparse(Y) else np.asarray(Y)
    if Y.ndim != 2 or Y.shape[1] < 2 or not np.isin(Y, (0, 1)).all():
        raise InputError(
            "Y must be a matrix of 0s and 1s, with a column for each of 2 or more labels"
        )
    return Y.astype(int)


class Learner(MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """`estimator` is the base classifier, by default logistic regression."""

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def fit(self, X: Array, Y: Array) -> Self:
        X, Y = validate_data(self, X, **_ANY_FEATURES), as_label_matrix(Y)
        check_consistent_length(X, Y)
        self._fit(X, Y)
        self.n_labels_ = Y.shape[1]
        self.classes_ = np.arange(Y.shape[1])
        return self

    def predict(self, X: Array) -> Array:
        """A row for each row of X, with the labels in the order of Y."""
        return np.asarray(self._predict(self._features(X)), dtype=int)

    def _features(self, X: Array) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_ANY_FEATURES)

    def _trained(self, X: Array, y: Array) -> OrConstant:
        return OrConstant(self.estimator).fit(X, y)

    def _fit(self, X: Array, Y: Array) -> None:
        raise NotImplementedError

    def _predict(self, X: Array) -> Array:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags


class SetLearner(ClassifierMixin, Learner):  # type: ignore[misc]
    """It predicts bits. Its `score` is the share of rows that are wholly right."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

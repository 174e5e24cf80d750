"""Learners with one binary classifier for each label, built on scikit-learn's own."""

from typing import Any

import numpy as np
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier

from .base import Array, OrConstant, SetLearner, beside
from .distributions import Joint, chain_joint


class BinaryRelevance(SetLearner):
    """scikit-learn's `MultiOutputClassifier`, with constant labels allowed."""

    def _fit(self, X: Array, Y: Array) -> None:
        self.relevance_ = MultiOutputClassifier(OrConstant(self.estimator)).fit(X, Y)

    def _predict(self, X: Array) -> Array:
        return self.relevance_.predict(X)


class DependentBinaryRelevance(BinaryRelevance):
    """A second classifier for each label is trained on the true values of the others.

    In prediction, binary relevance supplies those values.
    """

    def _fit(self, X: Array, Y: Array) -> None:
        super()._fit(X, Y)
        labels = range(Y.shape[1])
        self.estimators_ = [self._trained(beside(X, np.delete(Y, i, 1)), Y[:, i]) for i in labels]

    def _predict(self, X: Array) -> Array:
        first, second = super()._predict(X), enumerate(self.estimators_)
        return np.column_stack([e.predict(beside(X, np.delete(first, i, 1))) for i, e in second])


class ProbabilisticClassifierChain(SetLearner):
    """scikit-learn's `ClassifierChain`, decoded for a set loss; with `loss=None`, greedily."""

    def __init__(
        self, estimator: Any = None, *, loss: str | None = "subset", order: Any = None
    ) -> None:
        self.estimator, self.loss, self.order = estimator, loss, order

    def _fit(self, X: Array, Y: Array) -> None:
        self.chain_ = ClassifierChain(OrConstant(self.estimator), order=self.order).fit(X, Y)

    def _joint(self, X: Array) -> Joint:
        return chain_joint(self.chain_, X)

    def _predict(self, X: Array) -> Array:
        return self.chain_.predict(X) if self.loss is None else self._joint(X).best(self.loss)

"""Learners that make one class of each labelset."""

from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from proofcheck.errors import InputError
from proofcheck.model.losses import as_loss, as_set_loss
from proofcheck.model.named_losses import SUBSET
from proofcheck.threads import ignoring_warnings

from .base import SetLearner, probabilities
from .bits import Array
from .distributions import Joint


class LabelPowerset(SetLearner):
    """This learner makes each labelset a class, and predicts the best set for `loss`."""

    def __init__(self, estimator: Any = None, *, loss: str = "subset") -> None:
        self.estimator, self.loss = estimator, loss

    def _check_parameters(self, n: int) -> None:
        if as_set_loss(self.loss, "decoding") != SUBSET:
            self._require_probabilities(f"decoding for {self.loss}")

    def _fit(self, X: Array, Y: Array, weights: Array) -> None:
        self.labelsets_, classes = np.unique(Y, axis=0, return_inverse=True)
        with ignoring_warnings("The number of unique classes"):  # the nature of this method
            self.estimator_ = self._trained(X, classes.ravel(), weights)

    def _joint(self, X: Array) -> Joint:
        return Joint(self.labelsets_, probabilities(self.estimator_, X))

    def _marginals(self, X: Array) -> Array:
        return self._joint(X).marginals()

    def _predict(self, X: Array) -> Array:
        if as_loss(self.loss) == SUBSET:
            return self.labelsets_[self.estimator_.predict(X)]
        return self._joint(X).best(self.loss)


class RAkEL(SetLearner):
    """This learner splits the labels at random into blocks of k, and fits a powerset on each."""

    def __init__(self, estimator: Any = None, *, k: int = 3, random_state: Any = None) -> None:
        self.estimator, self.k, self.random_state = estimator, k, random_state

    def _check_parameters(self, n: int) -> None:
        if not isinstance(self.k, Integral) or self.k < 1:
            raise InputError(f"k must be a whole number of labels, at least 1; got {self.k!r}")

    def _fit(self, X: Array, Y: Array, weights: Array) -> None:
        order = check_random_state(self.random_state).permutation(Y.shape[1])
        self.blocks_: list[Array] = [
            np.sort(order[i : i + self.k]) for i in range(0, len(order), self.k)
        ]
        self.estimators_: list[LabelPowerset] = [
            LabelPowerset(self.estimator) for _ in self.blocks_
        ]
        for powerset, block in zip(self.estimators_, self.blocks_):
            powerset._fit(X, Y[:, block], weights)  # a block may hold one label alone

    def _predict(self, X: Array) -> Array:
        return self._in_label_order([powerset._predict(X) for powerset in self.estimators_])

    def _marginals(self, X: Array) -> Array:
        return self._in_label_order([powerset._marginals(X) for powerset in self.estimators_])

    def _in_label_order(self, by_block: list[Array]) -> Array:
        return np.hstack(by_block)[:, np.argsort(np.concatenate(self.blocks_))]

"""Learners with a classifier for each pair of labels: Algorithms 1 and 2 of the thesis."""

from itertools import combinations
from typing import Any

import numpy as np

from proofcheck.errors import unknown_name

from .base import Learner, SetLearner, chance_of_one
from .bits import Array

_VOTES = ("hard", "weighted")


class PairwiseRanking(Learner):
    """This learner predicts each label's rank, from 1. Ties go to the lower index.

    A pair is trained on the rows where its labels differ, and votes 1/2 if there are none. With
    `votes="weighted"` a vote is a probability, as in the rule `rpc`.
    """

    def __init__(self, estimator: Any = None, *, votes: str = "hard") -> None:
        self.estimator, self.votes = estimator, votes

    def decision_function(self, X: Array) -> Array:
        """Return each label's score. A higher score ranks first."""
        return self._scores(self._features(X))

    def _check_parameters(self, n: int) -> None:
        if self.votes not in _VOTES:
            raise unknown_name("kind of votes", str(self.votes), _VOTES)
        if self.votes == "weighted":
            self._require_probabilities("a weighted vote")

    def _fit(self, X: Array, Y: Array, weights: Array) -> None:
        self.estimators_ = {}
        for i, j in combinations(range(Y.shape[1]), 2):
            if (differ := Y[:, i] != Y[:, j]).any():
                their_weights = None if weights is None else weights[differ]
                self.estimators_[i, j] = self._trained(X[differ], Y[differ, i], their_weights)

    def _vote(self, fitted: Any, X: Array) -> Array:
        return fitted.predict(X) if self.votes == "hard" else chance_of_one(fitted, X)

    def _scores(self, X: Array) -> Array:
        scores = np.full((X.shape[0], self.n_labels_), (self.n_labels_ - 1) / 2)
        for (i, j), fitted in self.estimators_.items():
            lead = self._vote(fitted, X) - 0.5
            scores[:, i] += lead
            scores[:, j] -= lead
        return scores

    def _predict(self, X: Array) -> Array:
        return np.argsort(np.argsort(-self._scores(X), axis=1, kind="stable"), axis=1) + 1


class CalibratedLabelRanking(SetLearner, PairwiseRanking):
    """This learner predicts the labels that outscore an artificial one, which votes as BR does.

    Its `predict_proba` is that of BR, so `predict` is no threshold on it.
    """

    def _fit(self, X: Array, Y: Array, weights: Array) -> None:
        super()._fit(X, Y, weights)
        self.relevance_ = [self._trained(X, column, weights) for column in Y.T]

    def _marginals(self, X: Array) -> Array:
        return np.column_stack([chance_of_one(fitted, X) for fitted in self.relevance_])

    def _scores(self, X: Array) -> Array:
        """Return each label's score minus that of the artificial label."""
        own = np.column_stack([self._vote(fitted, X) for fitted in self.relevance_])
        return super()._scores(X) + own - (1 - own).sum(axis=1, keepdims=True)

    def _predict(self, X: Array) -> Array:
        return self._scores(X) > 0

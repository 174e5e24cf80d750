"""Learners with one binary classifier for each label, built on scikit-learn's own."""

from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier

from proofcheck.decoding.independent import best_for_marginals
from proofcheck.decoding.objectives import allowed_sizes, as_objective
from proofcheck.errors import InputError, LimitError
from proofcheck.model.losses import as_set_loss
from proofcheck.model.named_losses import HAMMING

from .base import OrConstant, SetLearner, chance_of_one, with_columns
from .bits import Array
from .distributions import MAX_N_DENSE, Joint, chain_joint


class BinaryRelevance(SetLearner):
    """This is scikit-learn's `MultiOutputClassifier`, decoded for `loss`.

    Labels may be constant. For any loss but Hamming, they are assumed to be independent.
    """

    loss = "hamming"  # for estimators that were pickled before it was a parameter

    def __init__(self, estimator: Any = None, *, loss: str = "hamming") -> None:
        self.estimator, self.loss = estimator, loss

    def _check_parameters(self, n: int) -> None:
        allowed_sizes(objective := as_objective(self.loss), n, None, None)
        if objective.loss != HAMMING:
            self._require_probabilities(f"decoding for {objective.name}")

    def _fit(self, X: Array, Y: Array, weights: Array) -> None:
        self.relevance_ = _fitted(MultiOutputClassifier, self.estimator, X, Y, weights)

    def _predict(self, X: Array) -> Array:
        if (objective := as_objective(self.loss)).loss == HAMMING:
            return self.relevance_.predict(X)
        return best_for_marginals(objective, self._marginals(X).clip(0, 1))[0]

    def _marginals(self, X: Array) -> Array:
        return np.column_stack([chance_of_one(each, X) for each in self.relevance_.estimators_])


class DependentBinaryRelevance(BinaryRelevance):
    """A second classifier for each label is trained on the true values of the others.

    In prediction, binary relevance supplies those values.
    """

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def _fit(self, X: Array, Y: Array, weights: Array) -> None:
        super()._fit(X, Y, weights)
        self.estimators_ = [
            self._trained(_with_others(X, Y, i), Y[:, i], weights) for i in range(Y.shape[1])
        ]

    def _predict(self, X: Array) -> Array:
        first, second = super()._predict(X), enumerate(self.estimators_)
        return np.column_stack([each.predict(_with_others(X, first, i)) for i, each in second])

    def _marginals(self, X: Array) -> Array:
        first, second = super()._predict(X), enumerate(self.estimators_)
        return np.column_stack(
            [chance_of_one(each, _with_others(X, first, i)) for i, each in second]
        )


def _with_others(X: Array, Y: Array, label: int) -> Array:
    return with_columns(X, np.delete(Y, label, axis=1))


class ProbabilisticClassifierChain(SetLearner):
    """This is scikit-learn's `ClassifierChain`, decoded for `loss`, or greedily if that is None.

    `order` lists the labels, or is "random", which `random_state` seeds. A greedy chain's
    `predict_proba` is conditional on its own earlier predictions, as in scikit-learn.
    """

    random_state = None  # for chains that were pickled before it was a parameter

    def __init__(
        self,
        estimator: Any = None,
        *,
        loss: str | None = "subset",
        order: Any = None,
        random_state: Any = None,
    ) -> None:
        self.estimator, self.loss, self.order = estimator, loss, order
        self.random_state = random_state

    def _check_parameters(self, n: int) -> None:
        if isinstance(self.order, str):
            is_order = self.order == "random"
        else:
            is_order = self.order is None or (
                np.ndim(self.order) == 1 and sorted(self.order) == list(range(n))
            )
        if not is_order:
            raise InputError(
                f"order must be None, 'random', or the labels 0 to {n - 1}; got {self.order!r}"
            )
        if self.loss is not None:
            self._require_probabilities(f"decoding for {as_set_loss(self.loss, 'decoding').name}")
            if n > MAX_N_DENSE:
                raise LimitError(
                    f"decoding a chain is limited to {MAX_N_DENSE} labels; got {n}. "
                    "Use a greedy chain (loss=None, or cc), or a powerset model"
                )

    def _fit(self, X: Array, Y: Array, weights: Array) -> None:
        order = {"order": self.order, "random_state": self.random_state}
        self.chain_ = _fitted(ClassifierChain, self.estimator, X, Y, weights, **order)

    def _joint(self, X: Array) -> Joint:
        return chain_joint(self.chain_, X)

    def _predict(self, X: Array) -> Array:
        return self.chain_.predict(X) if self.loss is None else self._joint(X).best(self.loss)

    def _marginals(self, X: Array) -> Array:
        if self.loss is not None:
            return self._joint(X).marginals()
        order = list(self.chain_.order_)
        earlier, links = self.chain_.predict(X)[:, order], enumerate(self.chain_.estimators_)
        chances = [chance_of_one(link, with_columns(X, earlier[:, :i])) for i, link in links]
        return np.column_stack(chances)[:, np.argsort(order)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = False  # scikit-learn's chain refuses it, whatever the base
        return tags


def _fitted(kind: Any, base: Any, X: Array, Y: Array, weights: Array, **parameters: Any) -> Any:
    if weights is None:
        return kind(OrConstant(base), **parameters).fit(X, Y)
    with config_context(enable_metadata_routing=True):  # a chain passes weights on no other way
        link = OrConstant(base).set_fit_request(sample_weight=True)
        return kind(link, **parameters).fit(X, Y, sample_weight=weights)

"""What a fitted model would predict if its own probabilities were taken as true."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.multioutput import ClassifierChain
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted

from proofcheck.errors import InputError

from .base import Array
from .distributions import Joint, chain_joint
from .powerset import LabelPowerset
from .relevance import ProbabilisticClassifierChain


@dataclass(frozen=True)
class Decoded:
    """By row: the best prediction, its risk, and how much more the model's own `predict` risks."""

    predictions: Array
    risk: Array
    regret: Array


def joint(model: Any, X: Array) -> Joint:
    """Of a fitted `ClassifierChain`, `ProbabilisticClassifierChain` or `LabelPowerset`."""
    if isinstance(model, LabelPowerset | ProbabilisticClassifierChain):
        return model._joint(model._features(X))
    if not isinstance(model, ClassifierChain):
        raise InputError(f"a joint needs a chain or a powerset model; got {type(model).__name__}")
    check_is_fitted(model)
    return chain_joint(model, check_array(X, accept_sparse="csr", ensure_all_finite=False))


def decode(model: Any, X: Array, loss: str) -> Decoded:
    """The predictions of least expected loss under the model's joint distribution."""
    P = joint(model, X)
    risk = P.risks(loss, best := P.best(loss))
    return Decoded(best, risk, np.maximum(P.risks(loss, model.predict(X)) - risk, 0))

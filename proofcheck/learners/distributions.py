"""A model's distribution over labellings for each row, and the best prediction under it."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from proofcheck.decoding.losses import losses_at
from proofcheck.errors import InputError, LimitError
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import bayes_optimum
from proofcheck.model.losses import as_set_loss
from proofcheck.model.named_losses import F1, HAMMING, SUBSET
from proofcheck.model.rules.best import Optimal

from .base import chance_of_one, with_columns
from .bits import Array, as_bits, irrelevant_class

MAX_N_DENSE = 14
MAX_CELLS = 1 << 27  # rows times labellings: 1 GB
_CHUNK = 1 << 22  # numbers in one array of intermediate results


@dataclass(frozen=True)
class Joint:
    """`probabilities[row, k]` belongs to `labellings[k]`. These are in lexicographic order."""

    labellings: Array
    probabilities: Array

    def distribution(self, row: int) -> Distribution:
        """Return one row's distribution, with each float taken exactly as it is."""
        masses = map(Fraction, self.probabilities[row].tolist())
        return Distribution(dict(zip(map(tuple, self.labellings.tolist()), masses)), normalize=True)

    def marginals(self) -> Array:
        """Return, for each row and label, the probability that the label is relevant."""
        return self.probabilities @ self.labellings

    def risks(self, loss: str, predictions: Array) -> Array:
        """Return the expected loss of each row's prediction."""
        known = as_set_loss(loss, "decoding")
        n = self.labellings.shape[1]
        bits = as_bits(predictions, "predictions")
        if bits.shape != (expected := (len(self.probabilities), n)):
            raise InputError(f"predictions must have the shape {expected}; got {bits.shape}")
        distinct, which = np.unique(bits, axis=0, return_inverse=True)
        risks, sizes = np.empty(len(self.probabilities)), self.labellings.sum(axis=1)
        for place, h in enumerate(distinct):
            hits, rows = self.labellings @ h, which.ravel() == place
            risks[rows] = self.probabilities[rows] @ losses_at(
                known, n, hits, h.sum() - hits, sizes - hits
            )
        return risks

    def best(self, loss: str) -> Array:
        """Return, for each row, a prediction of least expected loss among all 2^n."""
        known, n = as_set_loss(loss, "decoding"), self.labellings.shape[1]
        if known == HAMMING:
            return (self.marginals() > 0.5).astype(int)
        if known == SUBSET:
            return self.labellings[self.probabilities.argmax(axis=1)]
        if known == F1:
            return self._best_for_f1()
        if n > MAX_N_DENSE:
            rows = range(len(self.probabilities))
            return np.array([bayes_optimum(known, self.distribution(row)) for row in rows])

        from proofcheck.simulation.batch import Batch  # the compiler is slow to import
        from proofcheck.simulation.rules import predictions

        found, bits = [], 1 << np.arange(n)[::-1]
        for start in range(0, len(self.probabilities), _CHUNK >> n):
            part = self.probabilities[start : start + (_CHUNK >> n)]
            masses = np.zeros((len(part), 1 << n))
            masses[:, self.labellings @ bits] = part
            found.append(predictions(Optimal(known.name, known), Batch(masses)))
        return (np.concatenate(found)[:, None] & bits > 0).astype(int)

    def _best_for_f1(self) -> Array:
        """Run the general F-measure maximiser: among k labels, each adds its own gain.

        Of equally good predictions it takes the lexicographically first, as `bayes_optimum` does.
        """
        rows, n = np.arange(len(self.probabilities)), self.labellings.shape[1]
        sizes = self.labellings.sum(axis=1, keepdims=True)
        best = np.zeros((len(rows), n), dtype=int)
        most = self.probabilities @ (sizes[:, 0] == 0)  # what the empty prediction gains
        for k in range(1, n + 1):
            gains = self.probabilities @ (2 * self.labellings / (sizes + k))
            top = np.argsort(gains.round(12), axis=1, kind="stable").argsort(axis=1) >= n - k
            total = (gains * top).sum(axis=1)
            is_earlier = best[rows, (best != top).argmax(axis=1)] == 1
            better = total > most + np.where(is_earlier, -1e-12, 1e-12)
            most[better], best[better] = total[better], top[better]
        return best


def chain_joint(chain: Array, X: Array) -> Joint:
    """Ask each link of a fitted `ClassifierChain` about every value of the labels before it."""
    n, rows = len(chain.estimators_), X.shape[0]
    if chain.chain_method_ != "predict":
        raise InputError("a chain has a joint distribution only if it passes on bits, not scores")
    if n > MAX_N_DENSE or rows << n > MAX_CELLS:
        raise LimitError(
            f"a chain's joint is limited to {MAX_N_DENSE} labels, and to {MAX_CELLS:,} rows times "
            f"labellings; got {n} labels and {rows:,} rows. Use a powerset model, or fewer rows"
        )
    zeros = np.array([irrelevant_class(link.classes_) for link in chain.estimators_])
    masses = np.ones((rows, 1))
    for i, link in enumerate(chain.estimators_):
        prefixes = np.where(_all_labellings(i), 1, zeros[:i])  # as the chain was fitted
        step = 1 + _CHUNK // (X.shape[1] + n << i)
        parts = (np.arange(start, min(start + step, rows)) for start in range(0, rows, step))
        asked = (
            with_columns(X[part.repeat(1 << i)], np.tile(prefixes, (len(part), 1)))
            for part in parts
        )
        ones = np.concatenate([chance_of_one(link, x) for x in asked]).reshape(rows, -1)
        masses = np.stack([masses * (1 - ones), masses * ones], axis=2).reshape(rows, -1)
    labellings = _all_labellings(n)
    in_chain_order = labellings[:, list(chain.order_)] @ (1 << np.arange(n)[::-1])
    return Joint(labellings, masses[:, in_chain_order])


def _all_labellings(n: int) -> Array:
    return np.arange(1 << n)[:, None] >> np.arange(n)[::-1] & 1

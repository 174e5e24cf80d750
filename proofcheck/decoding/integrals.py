"""The expected F-measure and Jaccard index of every prefix of a row, in time linear in its length.

Both are a count of hits divided by some a >= 1, and 1/a is the integral of exp(-a * t) over t > 0.
Here a is a sum over independent labels, so the expectation of exp(-a * t) is a product over them.
At each t, one cumulative sum then serves all prefixes.

Each function takes a matrix of probabilities. Entry [row, k] of its result is for the prediction
of the row's first k labels.
"""

from collections.abc import Iterable

import numpy as np

from .losses import Array

Nodes = Iterable[tuple[float, float]]  # the points t of the integral, with their weights

_STEP = 0.25
_NEGLIGIBLE = -70  # the logarithm of a factor past which the rest of an integral is dropped


def nodes_for(largest: int) -> list[tuple[float, float]]:
    """Return nodes that give 1/a to a relative error of 1e-15, for every a from 1 to `largest`.

    They are equal steps in u, where t = exp(u - exp(-u)) / largest. Equal steps in log t would
    need a hundred more nodes for the same accuracy near t = 0.
    """
    u = np.arange(-3.5, np.log(38 * largest) + _STEP, _STEP)
    t = np.exp(u - np.exp(-u)) / largest
    return list(zip(t.tolist(), (_STEP * t * (1 + np.exp(-u))).tolist()))


def expected_f(chances: Array, recall_weight: float, nodes: Nodes) -> Array:
    """Return the mean of hits / (w * relevant + (1 - w) * k), which is 1 where that is 0/0."""
    expected = np.zeros((len(chances), chances.shape[1] + 1))
    # A row may be a whole matrix, so two scratch arrays serve every step.
    sizes, hits, scratch = np.arange(1.0, chances.shape[1] + 1), *np.empty((2, *chances.shape))
    for t, weight in nodes:
        whole_row = _log_factors(chances, recall_weight * t, scratch).sum(axis=1, keepdims=True)
        if whole_row.max() < _NEGLIGIBLE:
            break
        # A hit needs its label to be relevant, which keeps only this share of the label's factor.
        np.multiply(chances, np.exp(-recall_weight * t), out=hits)
        np.subtract(1, chances, out=scratch)
        scratch += hits
        hits /= scratch
        hits.cumsum(axis=1, out=hits)
        hits *= np.exp(np.multiply(sizes, (recall_weight - 1) * t, out=scratch[0]), out=scratch[0])
        hits *= weight * np.exp(whole_row)
        expected[:, 1:] += hits
    is_zero_over_zero = slice(None) if recall_weight == 1 else slice(1)  # if nothing is relevant
    expected[:, is_zero_over_zero] += _chance_of_none(chances, scratch)
    return expected


def expected_jaccard(chances: Array, nodes: Nodes) -> Array:
    """Return the mean of hits / (k + misses). The hits are independent of the misses."""
    inverses, sizes = np.zeros(chances.shape), np.arange(1, chances.shape[1] + 1)
    for t, weight in nodes:
        exponents = np.zeros(chances.shape)
        _log_factors(chances[:, :0:-1], t).cumsum(axis=1, out=exponents[:, -2::-1])
        exponents -= t * sizes
        inverses += weight * np.exp(np.maximum(exponents, _NEGLIGIBLE))
    return np.hstack([_chance_of_none(chances), chances.cumsum(axis=1) * inverses])


def _log_factors(chances: Array, t: float, out: Array = None) -> Array:
    """Return the logarithm of the expectation of exp(-t * y), for each label's bit y."""
    with np.errstate(divide="ignore"):
        return np.log1p(terms := np.multiply(chances, np.expm1(-t), out=out), out=terms)


def _chance_of_none(chances: Array, scratch: Array = None) -> Array:
    return np.exp(_log_factors(chances, np.inf, scratch).sum(axis=1, keepdims=True))

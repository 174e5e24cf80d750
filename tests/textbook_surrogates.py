"""Each surrogate in floating point, from its definition and without any code of the product."""

from itertools import permutations, product

import numpy as np
from scipy.optimize import minimize


def _slacks(y, u):
    return np.maximum(0, 1 - (2 * y - 1) * u)


def _pairs(y, u):
    return np.array([u[j] - u[i] for i, j in permutations(range(len(y)), 2) if y[i] > y[j]])


def _lovasz_jaccard(y, u):
    slacks, h, total, before = _slacks(y, u), y.copy(), 0, 0
    for i in np.argsort(-slacks):
        h[i] = 1 - h[i]
        loss = (h != y).sum() / max((h | y).sum(), 1)
        total, before = total + slacks[i] * (loss - before), loss
    return total


def _softmax(y, u):
    return y @ (np.log(np.exp(u).sum()) - u)


SURROGATES = {
    "hinge": lambda y, u: _slacks(y, u).mean(),
    "max-hinge": lambda y, u: _slacks(y, u).max(),
    "lovasz:jaccard": _lovasz_jaccard,
    "pairwise-hinge": lambda y, u: np.maximum(0, 1 + _pairs(y, u)).sum(),
    "weston-watkins": lambda y, u: np.maximum(0, 1 + _pairs(y, u)).sum(),
    "crammer-singer": lambda y, u: max([0, *(1 + _pairs(y, u))]),
    "logistic:3": lambda y, u: (3.0**y * np.logaddexp(0, (1 - 2 * y) * u)).mean(),
    "exponential": lambda y, u: np.exp((1 - 2 * y) * u).mean(),
    "squared": lambda y, u: ((2 * y - 1 - u) ** 2).mean(),
    "softmax": _softmax,
    "normalized-softmax": lambda y, u: _softmax(y, u) / max(y.sum(), 1),
    "pairwise-logistic": lambda y, u: np.logaddexp(0, _pairs(y, u)).sum(),
    "pairwise-exponential": lambda y, u: np.exp(_pairs(y, u)).sum(),
    "lsep": lambda y, u: np.log1p(np.exp(_pairs(y, u)).sum()),
    "zlpr": lambda y, u: np.log1p(y @ np.exp(-u)) + np.log1p((1 - y) @ np.exp(u)),
}


def risk(name, distribution, u):
    losses = {y: SURROGATES[name](np.array(list(map(int, y))), np.array(u)) for y in distribution}
    return sum(float(mass) * losses[y] for y, mass in distribution.items())


def least_risk(name, distribution, n):
    """Return the best that a lattice of scores finds, and then a search from its best point."""
    lattice = product(np.arange(-2, 2.1, 0.5), repeat=n)
    start = min(lattice, key=lambda u: risk(name, distribution, u))
    options = {"xatol": 1e-8, "fatol": 1e-12}
    found = minimize(
        lambda u: risk(name, distribution, u), start, method="Nelder-Mead", options=options
    )
    return min(found.fun, risk(name, distribution, start))

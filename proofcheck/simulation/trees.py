"""Algorithm 3 of the thesis: random probability trees of controlled dependence and difficulty.

A tree is a row of 2^n numbers. Place 2^i + j holds the chance of label i (from 0) given that the
labels before it spell j in binary. Place 0 is unused.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from proofcheck.errors import InputError

Floats = NDArray[np.float64]

_WIDE = 256  # nodes in a level, from which drawing tree by tree is faster than broadcasting


@dataclass(frozen=True)
class Configuration:
    """`gamma` is the dependence and `phi` the difficulty; `mu` is μ̂ and `theta` is θ̄."""

    gamma: float
    phi: float
    mu: float = 0.5
    theta: float = 0.5
    min_shape: float = 0.0

    def __post_init__(self) -> None:
        for name, value in ("mu", self.mu), ("theta", self.theta):
            if not 0 < value < 1:
                raise InputError(f"{name} must lie strictly between 0 and 1; got {value}")
        if not 0 <= self.min_shape <= 1000:
            raise InputError(f"min-shape must lie between 0 and 1000; got {self.min_shape}")
        room = self.mu * (1 - self.mu)
        if not 0 <= self.phi < math.sqrt(room):
            raise InputError(f"phi must be in [0, {math.sqrt(room):.4g}); got {self.phi}")
        if not 0 <= self.gamma < 1 or not 0 < self.spread < room * (1 - 1e-12):
            raise InputError(
                f"gamma² + phi² must be above 0 and below mu·(1 - mu) = {room:.4g}. With phi = "
                f"{self.phi}, gamma must be in {'[' if self.phi else '('}0, "
                f"{math.sqrt(room - self.phi**2):.4g}); got {self.gamma}"
            )

    @property
    def spread(self) -> float:
        return self.gamma**2 + self.phi**2


def draw_trees(c: Configuration, n: int, count: int, rng: np.random.Generator) -> Floats:
    def per_level(mean: float, theta: float) -> Floats:
        return _random(np.full((count, n), mean), np.full((count, n), theta), 1, c, rng)[..., 0]

    mus = per_level(c.mu, 1 - c.spread / (c.mu * (1 - c.mu)))
    thetas = per_level(c.gamma**2 / c.spread, c.theta)
    trees = np.empty((count, 1 << n))
    trees[:, 0] = 0
    for i in range(n):
        _random(mus[:, i], thetas[:, i], 1 << i, c, rng, out=trees[:, 1 << i : 2 << i])
    return trees


def _random(
    mean: Floats,
    theta: Floats,
    size: int,
    c: Configuration,
    rng: np.random.Generator,
    out: Floats | None = None,
) -> Floats:
    """Draw `size` values per entry from a Beta of that mean and variance mean·(1 - mean)·theta."""
    out = np.empty((*mean.shape, size)) if out is None else out
    nearest_end = np.minimum(mean, 1 - mean)
    with np.errstate(all="ignore"):
        total = np.maximum((1 - theta) / theta, c.min_shape / nearest_end)
        a, b = mean * total, (1 - mean) * total
    # At the edges a Beta becomes a constant, or a coin that lands on 0 or 1.
    is_constant = (nearest_end == 0) | (total > 1e290)
    is_coin = ~is_constant & (np.minimum(a, b) < 1e-290)
    a, b = (np.where(is_constant | is_coin, 1, shape) for shape in (a, b))
    if size >= _WIDE:
        for row, shapes in enumerate(zip(a.tolist(), b.tolist())):
            out[row] = rng.beta(*shapes, size)
    else:
        out[...] = rng.beta(a[..., None], b[..., None], out.shape)
    out[is_coin] = out[is_coin] < mean[is_coin][:, None]
    out[is_constant] = mean[is_constant][:, None]
    return out

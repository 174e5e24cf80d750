"""The loops over all 2^n labellings, compiled. Each row of an array is one distribution.

A labelling is the index that it spells in binary, so label 0 is the highest bit.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.caching import FunctionCache

from .trees import Floats

F = TypeVar("F", bound=Callable[..., Any])
Indices = Any


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A cache of compiled code that ignores damage and failed writes, as it only saves time."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling may raise anything
            message = (
                f"Numba's cache in {self.cache_path} is damaged, so the code is compiled again"
            )
            warnings.warn(message, stacklevel=1)
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception:
            message = f"Numba's cache in {self.cache_path} cannot be written; set NUMBA_CACHE_DIR"
            warnings.warn(message, stacklevel=1)


def _compiled(function: F) -> F:
    # Sums may be reordered, so the last digits can differ between kinds of processor.
    options = {"nogil": True, "fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
    dispatcher = numba.njit(**options)(function)
    with suppress(RuntimeError):  # nowhere to keep the cache
        dispatcher._cache = _ForgivingCache(function)
    return dispatcher  # type: ignore[no-any-return]


@_compiled
def into_masses(trees: Floats, n: int) -> Floats:
    """Overwrite each tree with its masses. A second array would cost more than the products."""
    buffers = np.empty((2, trees.shape[1]))
    for row in range(len(trees)):
        buffers[0, 0] = 1.0
        for i in range(n):
            _branch(buffers[i % 2], buffers[1 - i % 2], trees[row, 1 << i : 2 << i])
        masses, last = trees[row], buffers[n % 2]
        for y in range(len(masses)):
            masses[y] = last[y]
    return trees


@_compiled
def _branch(old: Floats, new: Floats, level: Floats) -> None:
    for j in range(len(level)):
        mass, chance = old[j], level[j]
        new[2 * j], new[2 * j + 1] = mass * (1 - chance), mass * chance


@_compiled
def level_moments(trees: Floats, n: int) -> Floats:
    """Return each level's sample variance and mean of B·(1 - B), summed over the trees."""
    totals = np.zeros((2, n))
    for row in range(len(trees)):
        for i in range(n):
            level = trees[row, 1 << i : 2 << i]
            plain, squared, mixed = 0.0, 0.0, 0.0
            for j in range(len(level)):
                offset = level[j] - level[0]
                plain += offset
                squared += offset * offset
                mixed += level[j] * (1 - level[j])
            totals[0, i] += max(squared - plain * plain / len(level), 0) / max(len(level) - 1, 1)
            totals[1, i] += mixed / len(level)
    return totals


@_compiled
def _fold(source: Floats, target: Floats) -> tuple[float, float]:
    """Sum the highest bit out. Returns the totals with that bit 0, and 1."""
    half = len(source) // 2
    lower, upper, zero, one = source[:half], source[half:], 0.0, 0.0
    for k in range(half):
        zero += lower[k]
        one += upper[k]
        target[k] = lower[k] + upper[k]
    return zero, one


@_compiled
def pair_chances(masses: Floats, n: int) -> Floats:
    """Return an array in which [row, i, j] is P(Yi = 1, Yj = 0), and [row, i, i] is P(Yi = 1).

    Nothing is subtracted, since a vote may rest on masses of 1e-30.
    """
    chances = np.zeros((len(masses), n, n))
    rests, scratch = np.empty((2, masses.shape[1] // 2)), np.empty((2, masses.shape[1] // 2))
    for row in range(len(masses)):
        rest = masses[row]
        for i in range(n):
            half = len(rest) // 2
            for bit in range(2):
                part = rest[bit * half : (bit + 1) * half]
                for j in range(i + 1, n):
                    zero, one = _fold(part, scratch[j % 2])
                    part = scratch[j % 2, : len(part) // 2]
                    if bit:
                        chances[row, i, j] = zero
                    else:
                        chances[row, j, i] = one
            chances[row, i, i] = _fold(rest, rests[i % 2])[1]
            rest = rests[i % 2, :half]
    return chances


@_compiled
def by_size(masses: Floats, n: int, sizes: Indices) -> Floats:
    """Return P(Yi = 1, s labels are relevant) at [row, i, s], taking the labels in two halves."""
    low, high = n // 2, n - n // 2
    joint = np.zeros((len(masses), n, n + 1))
    by_high_size, by_low_size = np.empty((high + 1, 1 << low)), np.empty((1 << high, low + 1))
    for row in range(len(masses)):
        by_high_size[:], by_low_size[:] = 0, 0
        for a in range(1 << high):
            block, target = masses[row, a << low : (a + 1) << low], by_high_size[sizes[a]]
            for b in range(len(block)):
                target[b] += block[b]
        for b in range(1 << low):
            for a in range(1 << high):
                by_low_size[a, sizes[b]] += masses[row, (a << low) + b]
        _add_half(joint[row, :high], by_low_size, sizes)
        _add_half(joint[row, high:], by_high_size.T, sizes)
    return joint


@_compiled
def _add_half(joint: Floats, by_other_size: Floats, sizes: Indices) -> None:
    for bits in range(len(by_other_size)):
        for i in range(len(joint)):
            if bits >> (len(joint) - 1 - i) & 1:
                for s in range(by_other_size.shape[1]):
                    joint[i, sizes[bits] + s] += by_other_size[bits, s]


@_compiled
def _two_labels(old: Floats, new: Floats, t: float) -> None:
    """Replace the two highest bits of y by two lowest bits of h. A missed label weighs t."""
    quarter = len(old) // 4
    q00, q01 = old[:quarter], old[quarter : 2 * quarter]
    q10, q11 = old[2 * quarter : 3 * quarter], old[3 * quarter :]
    for k in range(quarter):
        p00, p01, p10, p11 = q00[k], q01[k], q10[k], q11[k]
        a, b, c, d = p00 + t * p10, p01 + t * p11, p00 + p10, p01 + p11
        new[4 * k] = a + t * b
        new[4 * k + 1] = a + b
        new[4 * k + 2] = c + t * d
        new[4 * k + 3] = c + d


@_compiled
def _one_label(old: Floats, new: Floats, t: float) -> None:
    half = len(old) // 2
    for k in range(half):
        new[2 * k], new[2 * k + 1] = old[k] + t * old[half + k], old[k] + old[half + k]


@_compiled
def _add_scaled(own: Floats, passed: Floats, z: Floats, factors: Floats, t: float) -> None:
    for h in range(len(z)):
        term = factors[h] * z[h]
        own[h] += term
        passed[h] += t * term


@_compiled
def jaccard_risks(masses: Floats, n: int, sizes: Indices, nodes: Floats, factors: Floats) -> Floats:
    """Return the risk of every prediction h, in O(n²·2^n).

    Let Z(h) be the mean of t^(labels missed by h). Then Z(h) - Z(h without k) is (1 - t) times
    that mean over the labellings with k. And 1/|y or h| is the integral of t^(|y or h| - 1), which
    the Gauss nodes give exactly. `factors[node, h]` is the weight times t^(|h| - 1)/(1 - t).
    """
    count = masses.shape[1]
    risks, buffers, passed = np.empty_like(masses), np.empty((2, count)), np.empty(count)
    for row in range(len(masses)):
        own = risks[row]
        own[:], passed[:] = 0, 0
        for node in range(len(nodes)):
            z = masses[row]
            for step in range((n + 1) // 2):
                if 2 * step + 1 < n:
                    _two_labels(z, buffers[step % 2], nodes[node])
                else:
                    _one_label(z, buffers[step % 2], nodes[node])
                z = buffers[step % 2]
            _add_scaled(own, passed, z, factors[node], nodes[node])
        for h in range(count):
            own[h] = 1 - sizes[h] * own[h]
        _pass_up(own, passed, n)
        own[0] = 1 - masses[row, 0]
    return risks


@_compiled
def _pass_up(own: Floats, passed: Floats, n: int) -> None:
    """Add to each set the entries of its subsets with one label less."""
    for k in range(len(own) // 4):
        own[4 * k + 1] += passed[4 * k]
        own[4 * k + 2] += passed[4 * k]
        own[4 * k + 3] += passed[4 * k + 1] + passed[4 * k + 2]
    for bit in range(2, n):
        step = np.uint64(1 << bit)  # unsigned indices need no check for wrapping around
        for block in range(len(own) >> bit + 1):
            start = np.uint64(block << bit + 1)
            for h in range(start, start + step):
                own[h + step] += passed[h]


@_compiled
def chain(masses: Floats, bits: Indices) -> Indices:
    """Decide these bits in turn, each by the likelier value given those before."""
    decided = np.zeros(len(masses), np.int64)
    for row in range(len(masses)):
        free = masses.shape[1] - 1
        for bit in bits:
            free ^= bit
            start, zero, one = decided[row], 0.0, 0.0
            if free == bit - 1:  # in tree order the labellings lie side by side
                zero = masses[row, start : start + bit].sum()
                one = masses[row, start + bit : start + 2 * bit].sum()
            else:
                rest = free + 1
                while rest:
                    rest = (rest - 1) & free
                    zero += masses[row, start | rest]
                    one += masses[row, start | rest | bit]
            if one > zero:
                decided[row] |= bit
    return decided


@_compiled
def risks_by_table(masses: Floats, predictions: Indices, sizes: Indices, table: Floats) -> Floats:
    """Return the risks of each row of `predictions`, from `table[predicted, relevant, hits]`."""
    risks = np.zeros(predictions.shape)
    for row in range(len(masses)):
        for column in range(predictions.shape[1]):
            h, total = predictions[row, column], 0.0
            losses = table[sizes[h]]
            for y in range(masses.shape[1]):
                total += masses[row, y] * losses[sizes[y], sizes[y & h]]
            risks[row, column] = total
    return risks

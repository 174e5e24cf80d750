"""Distributions that a reader can check by hand."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, count, islice, permutations
from math import gcd, lcm
from typing import TypeVar

from .errors import SearchError

K = TypeVar("K", bound=Hashable)

_DENOMINATORS = [*range(1, 101), *(k * 10**e for e in range(2, 13) for k in (2, 5, 10))]


def shrink(
    table: Mapping[K, Fraction], still_fails: Callable[[dict[K, Fraction]], bool]
) -> dict[K, Fraction]:
    """Return a table that still fails, on fewer outcomes and with a smaller denominator."""
    current = {outcome: mass for outcome, mass in table.items() if mass}
    if not still_fails(current):
        raise SearchError("shrink needs a table that fails to begin with")
    while smaller := next(filter(still_fails, _simpler_than(current)), None):
        current = smaller
    return current


def _simpler_than(table: dict[K, Fraction]) -> Iterator[dict[K, Fraction]]:
    for dropped in sorted(table, key=table.__getitem__) if len(table) > 1 else ():
        yield {y: mass / (1 - table[dropped]) for y, mass in table.items() if y != dropped}
    for dropped, kept in permutations(table, 2):
        rest = {y: mass for y, mass in table.items() if y != dropped}
        yield rest | {kept: table[kept] + table[dropped]}
    denominator = lcm(*(mass.denominator for mass in table.values()))
    for total in _DENOMINATORS:
        if len(table) <= total < denominator:
            yield from _roundings(table, total)


def _roundings(table: dict[K, Fraction], total: int) -> Iterator[dict[K, Fraction]]:
    """Yield whole weights near the masses. A light outcome may matter, so none becomes 0."""
    weights = {y: max(round(mass * total), 1) for y, mass in table.items()}
    left = total - sum(weights.values())
    for y in table if left else list(table)[:1]:
        if weights[y] + left > 0:
            yield {z: Fraction(w + left * (z == y), total) for z, w in weights.items()}


def simple_tables(outcomes: Sequence[K], limit: int) -> Iterator[dict[K, Fraction]]:
    """Yield the first distributions on these outcomes, in order of their common denominator."""
    draws = (
        Counter(draw)
        for total in (count(1) if len(outcomes) > 1 else [1])
        for draw in combinations_with_replacement(outcomes, total)
    )
    reduced = (weights for weights in draws if gcd(*weights.values()) == 1)
    for weights in islice(reduced, limit):
        yield {outcome: Fraction(weight, weights.total()) for outcome, weight in weights.items()}

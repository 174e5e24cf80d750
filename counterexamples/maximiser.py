"""Maximising any objective over the distributions on n labels.

Worst cases have few labellings, with masses that are nearly equal or of very different sizes.
Others have one heavy labelling beside an even block. So climbs start from such tables, and their
steps come in all sizes too.
"""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from .errors import SearchError

Labelling = tuple[int, ...]
Masses = dict[Labelling, Fraction]
Weights = dict[Labelling, int]

MAX_BLOCK_BITS = 6
TOTAL = 10**9  # weights are whole numbers that sum to about this


@dataclass(frozen=True)
class Found:
    """The best table, its value, and how many tables were tried."""

    table: Masses
    value: Any
    examples: int


def maximise(
    objective: Callable[[Masses], Any],
    n: int,
    *,
    examples: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    polish: Callable[[Masses], Mapping[Labelling, float | Fraction] | None] | None = None,
) -> Found:
    """Search until either budget is spent. With `examples` alone, the seed settles the result.

    `objective` returns a number, or None for a table that does not count. `polish` may suggest a
    better table near the top of a climb; with it, climbs are short and many.
    """
    if n < 1 or (examples is None and seconds is None):
        raise SearchError("maximise needs n >= 1, and a budget in examples or seconds")
    search = _Search(objective, n, Random(seed), examples, seconds)
    while search.has_budget():
        top = search.climb(search.start(), patience=6 if polish else 12 * n)
        while polish and search.has_budget() and (polished := polish(_table(top[1]))):
            climbed = search.climb(_scaled(polished), patience=6)
            if climbed[0] <= top[0] + 1e-6:
                break
            top = climbed
        if not polish and top[0] >= search.record - abs(search.record) / 5:
            search.climb(top[1], patience=60 * n)
    if search.best is None:
        raise SearchError(f"the objective accepted none of {search.tried} tables")
    return Found(_table(search.best[1]), search.best[0], search.tried)


def _table(weights: Weights) -> Masses:
    total = sum(weights.values())
    return {y: Fraction(weight, total) for y, weight in weights.items()}


def _scaled(masses: Mapping[Labelling, Any]) -> Weights:
    factor = TOTAL / sum(masses.values())
    return {y: max(round(mass * factor), 1) for y, mass in masses.items() if mass > 0}


class _Search:
    def __init__(
        self,
        objective: Callable[[Masses], Any],
        n: int,
        random: Random,
        examples: int | None,
        seconds: float | None,
    ) -> None:
        self.objective, self.n, self.random = objective, n, random
        self.examples = math.inf if examples is None else examples
        self.deadline = math.inf if seconds is None else time.monotonic() + seconds
        self.best: tuple[Any, Weights] | None = None
        self.record, self.tried = -math.inf, 0

    def has_budget(self) -> bool:
        return not self.tried or (self.tried < self.examples and time.monotonic() < self.deadline)

    def value(self, weights: Weights) -> float:
        self.tried += 1
        value = self.objective(_table(weights))
        if value is not None and (self.best is None or value > self.best[0]):
            self.best, self.record = (value, weights), float(value)
        return -math.inf if value is None else float(value)

    def climb(self, weights: Weights, patience: int) -> tuple[float, Weights]:
        """Step until this many steps in a row have brought next to nothing."""
        height, left = self.value(weights), patience
        while left and self.has_budget():
            candidate, left = self.step(weights), left - 1
            if (reached := self.value(candidate)) >= height:
                left = patience if reached > height + abs(reached) / 500 else left
                height, weights = reached, candidate
        return height, weights

    def start(self) -> Weights:
        random = self.random
        if self.best and random.random() < 0.25:
            return self.step(self.step(self.step(self.best[1])))
        if random.random() < 0.15:
            return self.heavy_and_block()
        masses: dict[Labelling, float] = {}
        heavy, light = random.choice([1, 2, 2, 3, 4, self.n + 1]), random.choice([0, 1, 1, 2])
        is_level = random.random() < 0.5
        for _ in range(heavy):
            masses[self.labelling(list(masses))] = 1 + random.random() * (1e-3 if is_level else 9)
        for _ in range(light):
            masses.setdefault(self.labelling(list(masses)), 10 ** random.uniform(-4, -2))
        return _scaled(masses)

    def heavy_and_block(self) -> Weights:
        """Return one heavy labelling, and even masses on all that agree on a few labels."""
        random, heavy = self.random, self.labelling([])
        count = random.randint(max(self.n - MAX_BLOCK_BITS, 0), self.n - 1)
        fixed = range(count) if random.random() < 0.5 else random.sample(range(self.n), count)
        choices = [(0, 1)] * self.n
        for place, label in enumerate(fixed):
            choices[label] = (heavy[label] ^ (place == 0 or random.random() < 0.3),) * 2
        block = set(product(*choices))
        masses = dict.fromkeys(block, 1 / len(block))
        masses[heavy] = 0.999 * random.choice([1 / 4, 1 / 3, 1 / 2, 1, 2, random.random()])
        return _scaled(masses)

    def labelling(self, known: list[Labelling]) -> Labelling:
        """Return a new labelling, often related to those that already have mass."""
        random, kind = self.random, self.random.random()
        if kind < 0.15 or not known:
            density = random.choice([0, 1, 0.5, random.random()])
            return tuple(int(random.random() < density) for _ in range(self.n))
        y = list(random.choice(known))
        if kind < 0.3:
            y = [1 - bit for bit in y]
        elif kind < 0.5:
            random.shuffle(y)
        elif kind < 0.6:
            size = random.choice([0, 1, self.n - 1, self.n, random.randint(0, self.n)])
            y = random.sample([1] * size + [0] * (self.n - size), self.n)
        else:
            for _ in range(random.choice([1, 1, 1, 2])):
                y[random.randrange(self.n)] ^= 1
        return tuple(y)

    def step(self, weights: Weights) -> Weights:
        random, known = self.random, list(weights)
        masses: dict[Labelling, float] = dict(weights)
        y, other, kind = random.choice(known), random.choice(known), random.random()
        small = 10 ** random.uniform(-3, 0)
        if kind < 0.2:  # scale one mass
            masses[y] *= (1 + small) ** random.choice([-1, 1])
        elif kind < 0.4:  # pass some mass on
            moved = masses[y] * min(1, 2 * small)
            masses[y] -= moved
            masses[other] += moved
        elif kind < 0.55:  # give a new labelling nearly the mass of an old one
            masses[self.labelling(known)] = (
                max(masses.values()) * 0.999 if small < 0.1 else masses[y]
            )
        elif kind < 0.65:  # or a little
            masses.setdefault(self.labelling(known), TOTAL * small**2)
        elif kind < 0.8:  # move a labelling
            target = self.labelling([y] if random.random() < 0.7 else known)
            mass = masses.pop(y)
            masses[target] = masses.get(target, 0) + mass
        elif kind < 0.87:  # nearly tie two masses
            masses[y] = masses[other] * (1 + random.choice([-1, 1]) * small / 100)
        elif kind < 0.93:  # pull all masses towards one level, keeping their order
            masses = {z: masses[y] + (mass - masses[y]) * small for z, mass in masses.items()}
        elif len(masses) > 1:  # make a mass tiny, or drop it
            masses[y] *= small**2 if random.random() < 0.5 else 0
        return _scaled(masses)

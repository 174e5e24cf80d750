"""Distributions over rankings, as preference learning has them, and the squared rank distance."""

from collections.abc import Mapping

from .outputs import RANKINGS, Ranking
from .statistics import Quantity, Statistics


def squared_rank_distance(truth: Ranking, z: Ranking) -> int:
    return sum((a - b) ** 2 for a, b in zip(truth, z))


class Preferences(Statistics):
    """The truth is a ranking, so there are votes but no relevant labels."""

    def __init__(self, masses: Mapping[Ranking, Quantity]) -> None:
        self.masses, self.n = masses, len(next(iter(masses)))

    def vote(self, i: int, j: int) -> Quantity:
        return sum(mass for z, mass in self.masses.items() if z[i] < z[j])

    def rankings(self) -> list[Ranking]:
        return list(RANKINGS.every(self.n))

    def expected_distance(self, z: Ranking) -> Quantity:
        return sum(squared_rank_distance(truth, z) * mass for truth, mass in self.masses.items())

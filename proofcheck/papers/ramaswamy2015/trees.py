"""Rooted trees whose edges have the length 1. The nodes count from 0, level by level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from proofcheck.checking import Quantity, dot


@dataclass(frozen=True)
class Hierarchy:
    parents: tuple[int, ...]  # of the nodes from 1 on

    @property
    def nodes(self) -> range:
        return range(len(self.parents) + 1)

    @property
    def height(self) -> int:
        return self.level(self.nodes[-1])

    def path(self, node: int) -> list[int]:
        """Return the nodes from the root down to this one."""
        return [*self.path(self.parents[node - 1]), node] if node else [0]

    def level(self, node: int) -> int:
        return len(self.path(node)) - 1

    def distance(self, a: int, b: int) -> int:
        return len(set(self.path(a)) ^ set(self.path(b)))

    def risk(self, p: Sequence[Quantity], node: int) -> Quantity:
        return dot(p, [self.distance(y, node) for y in self.nodes])

    def under(self, p: Sequence[Quantity], node: int) -> Quantity:
        return sum(p[y] for y in self.nodes if node in self.path(y))

    def cut(self, p: Sequence[Quantity], level: int) -> list[Quantity]:
        """Return the masses once each node of this level has absorbed its descendants."""
        kept = (y for y in self.nodes if self.level(y) <= level)
        return [self.under(p, y) if self.level(y) == level else p[y] for y in kept]

    def __str__(self) -> str:
        edges = (f"{parent + 1}-{child}" for child, parent in enumerate(self.parents, start=2))
        return f"the tree with the edges {', '.join(edges)}"


def trees(n: int) -> Iterator[Hierarchy]:
    for parents in combinations_with_replacement(range(n - 1), n - 1):
        if all(parent <= place for place, parent in enumerate(parents)):
            yield Hierarchy(parents)

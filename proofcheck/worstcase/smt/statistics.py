"""The statistics of a distribution that Z3 is free to choose."""

from collections.abc import Iterable
from math import prod
from typing import Any

import z3

from proofcheck.model.loss import Loss
from proofcheck.model.outputs import Output, all_labellings, spelt
from proofcheck.model.rules import HALF
from proofcheck.model.statistics import Event, Statistics


class Z3Statistics(Statistics):
    """One real for each labelling, or for each label if they are independent.

    `definitions` says what the masses and votes are.
    """

    def __init__(self, n: int, *, independent: bool = False, prefix: str = "p") -> None:
        self.n = n
        if independent:
            ps = [z3.Real(f"p{i + 1}") for i in range(n)]
            factors = {y: [p if bit else 1 - p for p, bit in zip(ps, y)] for y in all_labellings(n)}
            self.mass = {y: prod(rest, start=first) for y, (first, *rest) in factors.items()}
            self.definitions = [z3.And(p >= 0, p <= 1) for p in ps]
        else:
            self.mass = {y: z3.Real(f"{prefix}_{spelt(y)}") for y in all_labellings(n)}
            masses = self.mass.values()
            self.definitions = [_sum(masses) == 1, *(p >= 0 for p in masses)]
        self._named: dict[Any, z3.ArithRef] = {}

    def one(self) -> z3.ArithRef:
        return z3.RealVal(1)

    def chance(self, event: Event) -> z3.ArithRef:
        pattern = "".join(str(event.get(i, "x")) for i in range(self.n))
        if pattern not in self._named:
            matching = (p for y, p in self.mass.items() if all(y[i] == event[i] for i in event))
            self._named[pattern] = _sum(matching)
        return self._named[pattern]

    def chance_of_size(self, size: int) -> z3.ArithRef:
        return _sum(p for y, p in self.mass.items() if sum(y) == size)

    def vote(self, i: int, j: int) -> z3.ArithRef:
        if i > j:
            return 1 - self.vote(j, i)
        if (i, j) not in self._named:
            vote = self._named[i, j] = z3.Real(f"vote_{i + 1}_{j + 1}")
            wins = self.chance({i: 1, j: 0})
            differ = wins + self.chance({i: 0, j: 1})
            self.definitions.append(z3.If(differ == 0, vote == HALF, vote * differ == wins))
        return self._named[i, j]

    def risk(self, loss: Loss, output: Output) -> z3.ArithRef:
        if (loss, output) not in self._named:
            self._named[loss, output] = _sum(loss(y, output) * p for y, p in self.mass.items())
        return self._named[loss, output]


def _sum(terms: Iterable[z3.ArithRef]) -> z3.ArithRef:
    listed = list(terms)
    return listed[0] if len(listed) == 1 else z3.Sum(listed) if listed else z3.RealVal(0)

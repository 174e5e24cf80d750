"""Checking a claim about any real numbers, such as scores, or the masses of some classes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import Any

import z3

from proofcheck.model.statistics import Quantity
from proofcheck.smt import Truth, all_of, either

from .by_size import Implication, SizeUndecided, breaking, size_by_size
from .results import Counterexample, Finding
from .run import Run

Values = Mapping[tuple[str, int], Fraction]  # by name and place


class Unknowns:
    """It hands out Z3's variables or, once values have been found for those, the exact values."""

    def __init__(self, n: int, values: Values | None = None) -> None:
        self.n, self._values = n, values
        self.asked: dict[Any, Quantity] = {}
        self.assumed: list[Truth] = []

    def reals(self, name: str, count: int) -> list[Quantity]:
        for key in ((name, i) for i in range(count)):
            self.asked[key] = self._values[key] if self._values else z3.Real(f"{name}{key[1]}")
        return [self.asked[name, i] for i in range(count)]

    def masses(self) -> list[Quantity]:
        """Return a distribution over n classes."""
        p = self.reals("p", self.n)
        self.assumed += [sum(p) == 1, *(mass >= 0 for mass in p)]
        return p

    def __str__(self) -> str:
        by_name: dict[str, list[str]] = {}
        for (name, _), value in self.asked.items():
            by_name.setdefault(name, []).append(str(value))
        return " and ".join(f"{name} = ({', '.join(x)})" for name, x in by_name.items())


def for_all_numbers(
    run: Run, what: str, parts: Callable[[Unknowns], Iterable[Implication]]
) -> Finding:
    """Ask Z3 for numbers that break a part, and confirm them in exact arithmetic."""

    def broken(instance: tuple[int, Values]) -> Counterexample | None:
        listed = list(parts(exact := Unknowns(*instance)))
        failing = (part for part in listed if part.premise and not part.conclusion)
        if not all_of(exact.assumed) or not (part := next(failing, None)):
            return None
        return Counterexample(f"At {exact}: {part.about}", None, {"n": exact.n}, instance=instance)

    def flaw(n: int) -> Counterexample | None:
        listed = list(parts(unknown := Unknowns(n)))
        values: Any = breaking(run, listed, unknown.assumed, unknown.asked)
        if values is None:
            return None
        if not (found := broken((n, values))):  # a root was rounded
            raise SizeUndecided
        return found

    return replace(size_by_size(run, what, "smt", flaw), flaw=broken)


def largest(values: Iterable[Quantity]) -> Quantity:
    return reduce(lambda a, b: either(a >= b, a, b), values)


def absolute(value: Quantity) -> Quantity:
    return largest([value, -value])


def dot(masses: Iterable[Quantity], values: Iterable[Quantity]) -> Quantity:
    return sum(mass * value for mass, value in zip(masses, values, strict=True))

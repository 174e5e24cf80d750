"""Assumptions that narrow the distributions under study."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from proofcheck.errors import InputError, unknown_name

from .arithmetic import Level, as_level, level_at, tidy
from .distribution import Distribution
from .outputs import Labelling
from .registry import one_or_many
from .rule import Margin
from .statistics import Quantity, Statistics

Excesses = Iterator[tuple[str, Quantity]]

_SIDES = {"<=": {"<=": -1}, ">=": {">=": 1}, "==": {"<=": -1, ">=": 1}}


@dataclass(frozen=True)
class Assumption(ABC):
    """A condition on distributions. A case is averaged only if each is symmetric and convex."""

    word: ClassVar[str]
    symmetric: ClassVar[bool]  # it treats all labels alike
    convex: ClassVar[bool]  # within one case, mixtures of distributions that meet it meet it too
    has_choice: ClassVar[bool] = False  # it can hold in many ways, of which a case names one

    @abstractmethod
    def margins(self, P: Statistics, choice: Labelling) -> Iterator[Margin]:
        """Yield linear conditions, each >= 0. They express the whole assumption if it is convex."""

    def choice_for(self, P: Distribution) -> Labelling:
        """Return the choice under which the assumption holds on P, if there is one."""
        return ()


@dataclass(frozen=True)
class Bound(Assumption):
    """A quantity lies on one side of a level, or on both."""

    relation: str
    level: Level

    relations: ClassVar[Collection[str]] = _SIDES
    symmetric = True
    convex = True

    @abstractmethod
    def excesses(self, P: Statistics, sign: int, level: Fraction, choice: Labelling) -> Excesses:
        """Yield the names and values of the margins of sign·(quantity - level) >= 0."""

    def margins(self, P: Statistics, choice: Labelling) -> Iterator[Margin]:
        level = level_at(self.level, P.n)
        for side, sign in _SIDES[self.relation].items():
            for name, value in self.excesses(P, sign, level, choice):
                yield Margin(f"{name} {side} {level}", value)

    def __str__(self) -> str:
        return f"{self.word} {self.relation} {self.level}"


class EachMarginal(Bound):
    word = "marginal"

    def excesses(self, P: Statistics, sign: int, level: Fraction, choice: Labelling) -> Excesses:
        for i in P.labels():
            yield f"marginal {i + 1}", sign * (P.marginal(i) - level * P.one())


class Cardinality(Bound):
    """The expected number of relevant labels."""

    word = "cardinality"

    def excesses(self, P: Statistics, sign: int, level: Fraction, choice: Labelling) -> Excesses:
        yield self.word, sign * (P.total(P.marginal) - level * P.one())


class EachSize(Bound):
    """The number of relevant labels in every labelling that has mass."""

    word = "size"

    def excesses(self, P: Statistics, sign: int, level: Fraction, choice: Labelling) -> Excesses:
        outside = (size for size in range(P.n + 1) if sign * (size - level) < 0)
        yield self.word, -1 * sum(map(P.chance_of_size, outside), 0 * P.one())


class Gap(Bound):
    """The distance of each marginal from 1/2. The choice is each one's side."""

    word = "gap"
    relations = (">=",)
    has_choice = True

    def excesses(self, P: Statistics, sign: int, level: Fraction, choice: Labelling) -> Excesses:
        for i in P.labels():
            lead = P.marginal(i) - Fraction(1, 2) * P.one()
            yield f"gap {i + 1}", (lead if choice[i] else -1 * lead) - level * P.one()

    def choice_for(self, P: Distribution) -> Labelling:
        return tuple(int(2 * P.marginal(i) > 1) for i in range(P.n))


class HeavyMode(Bound):
    """The mass of the likeliest labelling. The choice is that labelling."""

    word = "mode"
    relations = (">=",)
    has_choice = True

    def excesses(self, P: Statistics, sign: int, level: Fraction, choice: Labelling) -> Excesses:
        yield self.word, P.chance(dict(enumerate(choice))) - level * P.one()

    def choice_for(self, P: Distribution) -> Labelling:
        return max(P.masses, key=P.prob)


class Independent(Assumption):
    word = "independent"
    symmetric = True
    convex = False

    def margins(self, P: Statistics, choice: Labelling) -> Iterator[Margin]:
        return iter(())

    def __str__(self) -> str:
        return self.word


INDEPENDENT = Independent()
BOUNDS = {kind.word: kind for kind in (EachMarginal, Cardinality, EachSize, Gap, HeavyMode)}

Given = str | Assumption | Iterable[str | Assumption]


def as_assumptions(given: Given) -> tuple[Assumption, ...]:
    return tuple(dict.fromkeys(map(as_assumption, one_or_many(given))))


def as_assumption(assumption: str | Assumption) -> Assumption:
    """Parse an assumption from text such as `marginal <= 1/2`."""
    if isinstance(assumption, Assumption):
        return assumption
    text = tidy(assumption)
    if text == INDEPENDENT.word:
        return INDEPENDENT
    match = re.fullmatch(r"([a-z_-]+) ?([<>=!]+) ?(.+)", text)
    if not match:
        raise InputError(f"cannot read the assumption {text!r}; write it like 'marginal <= 1/2'")
    word, relation, level = match.groups()
    if word not in BOUNDS:
        raise unknown_name("quantity", word, BOUNDS)
    relation = "==" if relation == "=" else relation
    if relation not in (relations := BOUNDS[word].relations):
        raise InputError(
            f"{word} is used with {' or '.join(relations)}; got {relation!r} in {text!r}"
        )
    return BOUNDS[word](relation, as_level(level))

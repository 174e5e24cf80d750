"""Distributions on groups of labels whose sizes, like ε, may be symbols."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from itertools import chain, product
from math import prod
from typing import NamedTuple

import sympy

from proofcheck.errors import InputError, LimitError
from proofcheck.model.distribution import Distribution
from proofcheck.model.outputs import Labelling, all_labellings

from .terms import Condition, Term, Values, epsilon, is_true, n, number, substituted, written

MAX_LISTED = 1 << 16  # labellings
_SHARES_OF_EPSILON = Fraction(1, 1000), Fraction(1)
_SHARES_OF_OTHERS = Fraction(0), Fraction(9, 10)


class Relevant(Enum):
    """Which of a group's labels are relevant. Where there is a choice, all are equally likely."""

    NONE = "none"
    ONE = "one"
    ALL_BUT_ONE = "all but one"
    ALL = "all"

    def count(self, size: Term) -> Term:
        return {"none": 0, "one": 1, "all but one": size - 1, "all": size}[self.value]


class Independently(NamedTuple):
    """Each label of the group is relevant with this chance."""

    chance: Term


Pattern = Relevant | Independently


class Component(NamedTuple):
    """With this mass in all, each group follows its pattern, independently of the others."""

    mass: Term
    patterns: tuple[Pattern, ...]


@dataclass(frozen=True)
class Construction:
    """A mixture of atoms, for the sizes that meet `conditions` and 0 < ε <= `epsilon_max`."""

    name: str
    groups: Mapping[str, Term]  # the name and size of each, in label order
    atoms: Sequence[Component]
    conditions: Sequence[Condition]
    epsilon_max: Term
    below: Sequence[tuple[Term, Term]] = ()  # further reals, each from 0 to under its bound

    @property
    def sizes(self) -> list[Term]:
        return list(map(sympy.sympify, self.groups.values()))

    @property
    def hypotheses(self) -> list[Condition]:
        further = ([symbol >= 0, symbol < bound] for symbol, bound in self.below)
        return [*self.conditions, epsilon > 0, epsilon <= self.epsilon_max, *chain(*further)]

    def symbols(self) -> set[Term]:
        masses = (atom.mass for atom in self.atoms)
        chances = (p.chance for a in self.atoms for p in a.patterns if isinstance(p, Independently))
        terms = [*self.sizes, *masses, *chances, *self.hypotheses]
        return set().union(*(sympy.sympify(term).free_symbols for term in terms))

    def conditions_on_n(self) -> list[Condition]:
        return [c for c in map(sympy.sympify, self.conditions) if c.free_symbols <= {n}]

    def conditions_on_parameters(self) -> list[Condition]:
        return [c for c in map(sympy.sympify, self.conditions) if not c.free_symbols <= {n}]

    def parameters_in_words(self) -> str:
        ranges = [*map(written, self.conditions_on_parameters())]
        ranges.append(f"0 < ε <= {written(self.epsilon_max)}")
        ranges += [f"0 <= {symbol} < {written(bound)}" for symbol, bound in self.below]
        return " and ".join(ranges)

    def in_words(self) -> str:
        patterns = dict(zip(self.groups, zip(*(atom.patterns for atom in self.atoms))))
        apart = {
            name: first
            for name, (first, *others) in patterns.items()
            if isinstance(first, Independently) and set(others) <= {first}
        }

        def relevant(atom: Component) -> str:
            parts = zip(self.groups, atom.patterns)
            named = [_in_words(g, p) for g, p in parts if p is not Relevant.NONE and g not in apart]
            return " with ".join(named) or "none of them"

        groups = [
            name if size == 1 else f"{name} ({written(size)})"
            for name, size in zip(self.groups, self.sizes)
        ]
        masses = "; ".join(f"{written(atom.mass)} to {relevant(atom)}" for atom in self.atoms)
        sentences = [
            f"{self.name} splits the labels into {', '.join(groups)}.",
            f"It gives {masses}.",
        ]
        sentences += [f"Independently, it adds {_in_words(*each)}." for each in apart.items()]
        return " ".join(sentences)

    def where(self, values: Values) -> "Construction":
        """Return this construction with some symbols replaced by numbers or by other terms."""

        def put(term: Term) -> Term:
            return substituted(term, values)

        def pattern(old: Pattern) -> Pattern:
            return Independently(put(old.chance)) if isinstance(old, Independently) else old

        return Construction(
            self.name,
            {name: put(size) for name, size in self.groups.items()},
            [Component(put(atom.mass), tuple(map(pattern, atom.patterns))) for atom in self.atoms],
            list(map(put, self.conditions)),
            put(self.epsilon_max),
            [(symbol, put(bound)) for symbol, bound in self.below if symbol not in values],
        )

    def up_to(self, epsilon_max: Term) -> "Construction":
        return replace(self, epsilon_max=epsilon_max)

    def samples(self, labels: int) -> Iterator[dict[Term, Fraction]]:
        """Return every valid size for this many labels, with ε and the other reals at both ends."""
        wholes = sorted(set().union(*(size.free_symbols for size in self.sizes)), key=str)
        for choice in product(*([labels] if s == n else range(labels + 1) for s in wholes)):
            sizes = dict(zip(wholes, map(Fraction, choice)))
            if not self._fits(sizes) or number(sum(self.sizes), sizes) != labels:
                continue
            for share, part in product(_SHARES_OF_EPSILON, _SHARES_OF_OTHERS):
                values = sizes | {epsilon: share * number(self.epsilon_max, sizes)}
                if self.below or not part:
                    yield values | {s: part * number(bound, values) for s, bound in self.below}

    def require_valid(self, values: Values) -> None:
        if not all(number(size, values).denominator == 1 for size in self.sizes):
            raise InputError(f"the groups of {self.name} need whole sizes: {self.sizes}")
        for hypothesis in self.hypotheses:
            if not is_true(hypothesis, values):
                raise InputError(f"{self.name} needs {written(hypothesis)}")

    def distribution(self, values: Values) -> Distribution:
        """Return the distribution at these values, with its labellings listed."""
        concrete, masses = self.where(values), dict[Labelling, Fraction]()
        for mass, patterns in concrete.atoms:
            parts = map(_listed, patterns, map(int, concrete.sizes))
            for choice in product(*(part.items() for part in parts)):
                y = tuple(chain(*(bits for bits, _ in choice)))
                masses[y] = masses.get(y, 0) + number(mass) * prod(share for _, share in choice)
        return Distribution(masses)

    def _fits(self, sizes: Values) -> bool:
        are_whole = all(number(size, sizes).denominator == 1 for size in self.sizes)
        return are_whole and all(is_true(condition, sizes) for condition in self.conditions)


def _in_words(group: str, pattern: Pattern) -> str:
    if isinstance(pattern, Independently):
        return f"each of {group} with the chance {written(pattern.chance)}"
    return group if pattern is Relevant.ALL else f"{pattern.value} of {group}"


def _listed(pattern: Pattern, size: int) -> dict[Labelling, Fraction]:
    if isinstance(pattern, Independently):
        if not (p := number(pattern.chance)):
            return _listed(Relevant.NONE, size)
        if 1 << size > MAX_LISTED:
            raise LimitError(
                f"listing {size} independent labels is past the limit of {MAX_LISTED:,} "
                "labellings; marginals, votes, predictions and risks need no list"
            )
        return {y: p ** sum(y) * (1 - p) ** (size - sum(y)) for y in all_labellings(size)}
    usual = int(pattern in (Relevant.ALL, Relevant.ALL_BUT_ONE))
    if pattern in (Relevant.NONE, Relevant.ALL):
        return {(usual,) * size: Fraction(1)}
    rows = (tuple(usual ^ (i == odd) for i in range(size)) for odd in range(size))
    return dict.fromkeys(rows, Fraction(1, size))

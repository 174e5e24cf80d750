"""The kinds of output that a rule can give: sets of labels, and rankings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product
from math import factorial
from typing import Any, ClassVar

from proofcheck.errors import InputError

Labelling = tuple[int, ...]  # bits, label 1 first
Ranking = tuple[int, ...]  # each label's rank; 1 is best
Output = tuple[int, ...]  # one entry for each label
Groups = tuple[tuple[int, ...], ...]  # a partition of the labels


@dataclass(frozen=True)
class Outputs(ABC):
    """One kind of output. It lists, parses and spells its outputs, and knows their symmetry."""

    singular: ClassVar[str]
    plural: ClassVar[str]
    form: ClassVar[str]  # what a user's function must return, given n
    sense: ClassVar[int]  # 1 if a larger entry favours its label, and -1 if a smaller one does
    has_groups: ClassVar[bool]  # if not, relabelling turns any output into any other

    @abstractmethod
    def every(self, n: int) -> Iterable[Output]:
        """Return all outputs, in lexicographic order."""

    @abstractmethod
    def count(self, n: int) -> int: ...

    @abstractmethod
    def parsed(self, entries: Sequence[Any]) -> Output | None:
        """Return the output that has these entries, or None if there is none of this kind."""

    def spelt(self, output: Output) -> str:
        return str(self.to_json(output))

    @abstractmethod
    def to_json(self, output: Output) -> str | list[int]: ...


class _Sets(Outputs):
    singular, plural, sense, has_groups = "a label set", "label sets", 1, True
    form = "{n} bits or booleans"

    def every(self, n: int) -> Iterator[Labelling]:
        return all_labellings(n)

    def count(self, n: int) -> int:
        return 1 << n

    def parsed(self, entries: Sequence[Any]) -> Labelling | None:
        are_bits = all(not getattr(x, "ndim", 0) and x in (0, 1, "0", "1") for x in entries)
        return tuple(int(x in (1, "1")) for x in entries) if are_bits else None

    def to_json(self, output: Labelling) -> str:
        return spelt(output)


class _Rankings(Outputs):
    singular, plural, sense, has_groups = "a ranking", "rankings", -1, False
    form = "each label's rank, from 1 to {n}"

    def every(self, n: int) -> Iterator[Ranking]:
        return permutations(range(1, n + 1))

    def count(self, n: int) -> int:
        return factorial(n)

    def parsed(self, entries: Sequence[Any]) -> Ranking | None:
        are_plain = not any(getattr(x, "ndim", 0) for x in entries)
        is_ranking = are_plain and all(rank in entries for rank in range(1, len(entries) + 1))
        return tuple(map(int, entries)) if is_ranking else None

    def spelt(self, output: Ranking) -> str:
        return str(output)

    def to_json(self, output: Ranking) -> list[int]:
        return list(output)


SETS, RANKINGS = _Sets(), _Rankings()


def outputs_having(entries: Sequence[Any]) -> Outputs:
    """Return the kind of a user's output where nothing else names it. The default is sets."""
    return next((kind for kind in (SETS, RANKINGS) if kind.parsed(entries)), SETS)


def singletons(n: int) -> Groups:
    return tuple((label,) for label in range(n))


def all_labellings(n: int) -> Iterator[Labelling]:
    """Yield all labellings, in lexicographic order."""
    return product((0, 1), repeat=n)


def as_labelling(value: str | Sequence[int]) -> Labelling:
    """Parse a labelling from `"011"`, or from a sequence of bits or booleans."""
    bits = {0: 0, 1: 1, "0": 0, "1": 1}
    try:
        return tuple(bits[bit] for bit in value)
    except (KeyError, TypeError):
        raise InputError(
            f"a labelling is made of 0s and 1s, such as '011'; got {value!r}"
        ) from None


def ranking_of(order: Sequence[int]) -> Ranking:
    """Return the ranking that places the labels in this order, best first."""
    rank = {label: place for place, label in enumerate(order, start=1)}
    return tuple(rank[label] for label in range(len(order)))


def order_of(ranking: Ranking) -> list[int]:
    """Return the labels, best first."""
    return sorted(range(len(ranking)), key=lambda label: ranking[label])


def spelt(labelling: Labelling) -> str:
    return "".join(map(str, labelling))


def outputs_stored_as(saved: str | list[int]) -> Outputs:
    """Return the outputs whose `to_json` wrote this: a string of bits, or a list of ranks."""
    return SETS if isinstance(saved, str) else RANKINGS


def possible_hits(n: int, relevant: int, predicted: int) -> range:
    """Return the numbers of labels that two labellings of these sizes can share."""
    return range(max(0, relevant + predicted - n), min(relevant, predicted) + 1)

"""The statistics that rules and assumptions are written in.

Each engine supplies them in its own numbers: fractions, linear forms, Z3 terms. An engine that
knows some labels to be interchangeable may list one of each kind, and weight them in `total`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from .losses import Loss, SetLoss
from .outputs import Labelling, Output, all_labellings

Quantity: TypeAlias = Any  # supports +, - and multiplication by a Fraction on the left
Event = Mapping[int, int]  # label -> bit


class Statistics(ABC):
    n: int

    @abstractmethod
    def chance(self, event: Event) -> Quantity:
        """The probability that each label in the event takes its bit."""

    @abstractmethod
    def chance_of_size(self, size: int) -> Quantity:
        """The probability that exactly this many labels are relevant."""

    @abstractmethod
    def vote(self, i: int, j: int) -> Quantity:
        """P(Yi = 1 | Yi != Yj), and 1/2 if the two never differ."""

    @abstractmethod
    def risk(self, loss: Loss, output: Output) -> Quantity:
        """The expected loss."""

    def one(self) -> Quantity:
        return self.chance({})

    def marginal(self, i: int) -> Quantity:
        return self.chance({i: 1})

    def labels(self) -> Sequence[int]:
        """At least one label of each kind."""
        return range(self.n)

    def total(self, term: Callable[[int], Quantity], without: int | None = None) -> Quantity:
        """The sum of a term over all labels, or all but one."""
        terms = [term(j) for j in range(self.n) if j != without]
        return sum(terms[1:], terms[0])

    def patterns(self, block: range) -> Iterable[Labelling]:
        """At least one of each kind of value that these labels can take together."""
        return all_labellings(len(block))

    def contenders(self, loss: SetLoss) -> Iterable[Labelling]:
        """Enough labellings to tell whether an output is the best for a loss, and the only best."""
        return self.patterns(range(self.n))


class Decidable(Statistics):
    """Statistics that are plain numbers, so that a rule can act on them."""

    @abstractmethod
    def optima(self, loss: SetLoss) -> Iterator[Labelling]:
        """All labellings of least risk, in lexicographic order."""

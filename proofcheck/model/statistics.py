"""The statistics that rules and assumptions are written in.

Each engine supplies those it can, in its own numbers: fractions, linear forms, SymPy or Z3 terms.
One that knows some labels to be interchangeable may list one of each kind, weighted in `total`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from proofcheck.errors import InternalError

from .losses import Loss
from .outputs import SETS, Labelling, Output, all_labellings

Quantity: TypeAlias = Any  # supports +, - and multiplication by a Fraction on the left
Event = Mapping[int, int]  # label -> bit


class Statistics:
    n: int

    def chance(self, event: Event) -> Quantity:
        """The probability that each label in the event takes its bit."""
        raise self._lacks("chances of labels")

    def chance_of_size(self, size: int) -> Quantity:
        """The probability that exactly this many labels are relevant."""
        raise self._lacks("chances of sizes")

    def vote(self, i: int, j: int) -> Quantity:
        """P(Yi = 1 | Yi != Yj), and 1/2 if the two never differ."""
        raise self._lacks("votes")

    def risk(self, loss: Loss, output: Output) -> Quantity:
        """The expected loss."""
        raise self._lacks("risks")

    def _lacks(self, what: str) -> InternalError:
        return InternalError(f"{type(self).__name__} does not supply {what}")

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

    def contenders(self, loss: Loss) -> Iterable[Output]:
        """Enough outputs to tell whether an output is the best for a loss, and the only best."""
        return self.patterns(range(self.n)) if loss.outputs == SETS else loss.outputs.every(self.n)


class Decidable(Statistics, ABC):
    """Statistics that are plain numbers, so that a rule can act on them."""

    @abstractmethod
    def optima(self, loss: Loss) -> Iterator[Output]:
        """All outputs of least risk, in lexicographic order."""

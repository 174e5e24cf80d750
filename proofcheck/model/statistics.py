"""The statistics that rules and assumptions are written in.

Each engine supplies those it can, in its own numbers: fractions, linear forms, SymPy or Z3 terms.
An engine may list just one of several interchangeable labels, and weight it in `total`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from proofcheck.errors import InternalError

from .loss import Loss
from .outputs import SETS, Labelling, Output, all_labellings

Quantity: TypeAlias = Any  # supports +, - and multiplication by a Fraction on the left
Event = Mapping[int, int]  # label -> bit


class Statistics:
    n: int

    def chance(self, event: Event) -> Quantity:
        """Return the probability that each label in the event takes its bit."""
        raise self._lacks("chances of labels")

    def chance_of_size(self, size: int) -> Quantity:
        """Return the probability that exactly this many labels are relevant."""
        raise self._lacks("chances of sizes")

    def vote(self, i: int, j: int) -> Quantity:
        """Return P(Yi = 1 | Yi != Yj), or 1/2 if the two labels never differ."""
        raise self._lacks("votes")

    def risk(self, loss: Loss, output: Output) -> Quantity:
        """Return the expected loss."""
        raise self._lacks("risks")

    def _lacks(self, what: str) -> InternalError:
        return InternalError(f"{type(self).__name__} does not supply {what}")

    def one(self) -> Quantity:
        return self.chance({})

    def marginal(self, i: int) -> Quantity:
        return self.chance({i: 1})

    def labels(self) -> Sequence[int]:
        """Return at least one label from each group of interchangeable labels."""
        return range(self.n)

    def total(self, term: Callable[[int], Quantity], without: int | None = None) -> Quantity:
        """Return the sum of a term over all labels, or all but one."""
        terms = [term(j) for j in range(self.n) if j != without]
        return sum(terms[1:], terms[0])

    def patterns(self, block: range) -> Iterable[Labelling]:
        """Return the values that these labels can take together, at least up to symmetry."""
        return all_labellings(len(block))

    def contenders(self, loss: Loss) -> Iterable[Output]:
        """Return enough outputs to tell whether a given one is best, and whether it alone is."""
        return self.patterns(range(self.n)) if loss.outputs == SETS else loss.outputs.every(self.n)


class Decidable(Statistics, ABC):
    """Statistics that are plain numbers, so that a rule can act on them."""

    @abstractmethod
    def optima(self, loss: Loss) -> Iterator[Output]:
        """Yield all outputs of least risk, in lexicographic order."""

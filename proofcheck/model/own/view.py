"""What a user's rule can ask of a distribution."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, NoReturn, TypeVar

from proofcheck.model.named_losses import written_loss
from proofcheck.model.outputs import Labelling, all_labellings, as_labelling
from proofcheck.model.statistics import Quantity, Statistics

from .number import largest

T = TypeVar("T")


class View:
    """What a user's rule sees of a distribution. Labels count from 0."""

    def __init__(self, statistics: Statistics, number: Callable[[Quantity], Any]) -> None:
        self._P, self._number, self.n = statistics, number, statistics.n

    def __deepcopy__(self, memo: Any) -> "View":
        return self  # it cannot be changed, and in a trace it has to stay attached

    def __reduce__(self) -> NoReturn:
        raise TypeError("P cannot be pickled")

    def __copy__(self) -> "View":
        return self

    def marginal(self, i: int) -> Any:
        """Return the probability that label i is relevant."""
        return self.chance({i: 1})

    def prob(self, labelling: str | Sequence[int]) -> Any:
        """Return the probability of one labelling."""
        y = as_labelling(labelling)
        if len(y) != self.n:
            raise ValueError(f"{labelling!r} does not have {self.n} labels")
        return self._number(self._P.chance(dict(enumerate(y))))

    def chance(self, event: Mapping[int, int]) -> Any:
        """Return the chance that these labels take these bits: `P.chance({0: 1, 2: 0})`."""
        for i in event:
            if not isinstance(i, Integral) or i not in range(self.n):
                raise IndexError(f"a label index runs from 0 to {self.n - 1}; got {i!r}")
        bits = as_labelling(list(event.values()))
        return self._number(self._P.chance(dict(zip(map(int, event), bits))))

    def risk(self, loss: str, labelling: str | Sequence[int]) -> Any:
        """Return the expected loss of a prediction, for a set loss."""
        if not isinstance(loss, str):
            raise ValueError('P.risk needs the name or the formula of a loss, such as "f1"')
        known, h = written_loss(loss), as_labelling(labelling)
        if not known.by_counts or len(h) != self.n:
            raise ValueError(f"P.risk needs a set loss and {self.n} bits")
        return self._number(self._P.risk(known, h))

    def labellings(self) -> list[Labelling]:
        """Return all 2^n labellings, in lexicographic order."""
        if self.n > 20:
            raise ValueError(f"P.labellings is limited to 20 labels; got {self.n}")
        return list(all_labellings(self.n))

    # Choosing. In a trace each of these forks once for each outcome, and not for each comparison.

    def best(self, options: Iterable[T], key: Callable[[T], Any]) -> T:
        """Return the option with the largest key. A tie goes to the earlier one, as with `max`."""
        if not (chosen := self.top(1, options, key)):
            raise ValueError("P.best needs at least one option")
        return chosen[0]

    def top(self, k: int, options: Iterable[T], key: Callable[[T], Any]) -> list[T]:
        """Return the k options with the largest keys, in the order in which they were given."""
        if not isinstance(k, Integral) or k < 0:
            raise ValueError(f"P.top needs a whole k, at least 0; got {k!r}")
        listed = list(options)
        return [listed[place] for place in largest(list(map(key, listed)), int(k))]

    def ranked(self, options: Iterable[T], key: Callable[[T], Any]) -> list[T]:
        """Return the options by falling key. Ties stay in the order in which they were given."""
        left, order = [(option, key(option)) for option in options], []
        while left:
            (place,) = largest([value for _, value in left], 1)
            order.append(left.pop(place)[0])
        return order

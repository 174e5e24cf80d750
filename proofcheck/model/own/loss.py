"""A user's loss: a Python function of a labelling and an output."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from proofcheck.model.conventions import TABLED
from proofcheck.model.distribution import Distribution
from proofcheck.model.loss import Loss
from proofcheck.model.outputs import Labelling, Output, Outputs, all_labellings

from .function import UserFunction


@dataclass(frozen=True)
class OwnLoss(Loss):
    """A loss given by a function. It is called once for each pair, so all uses see one table."""

    name: str
    outputs: Outputs
    function: UserFunction = field(compare=False)
    identity: object  # the text of its file, or else the function itself
    _table: dict[Any, Fraction] = field(default_factory=dict, compare=False, repr=False)
    _is_symmetric_at: dict[int, bool] = field(default_factory=dict, compare=False, repr=False)

    conventions = (TABLED,)
    is_tabled = True

    def __call__(self, y: Labelling, output: Output) -> Fraction:
        if (y, output) not in self._table:
            self._table[y, output] = self.function.loss_of(y, output)
        return self._table[y, output]

    @property
    def code(self) -> UserFunction:
        return self.function

    def learn(self, rows: Mapping[Output, Sequence[Fraction]]) -> None:
        """Take the losses from a certificate's table, so that the function need not be run."""
        for output, row in rows.items():
            self._table.update(((y, output), x) for y, x in zip(all_labellings(len(output)), row))

    def best(self, P: Distribution) -> Output:
        return next(self.optima(P))

    def is_symmetric(self, n: int) -> bool:
        def swapped(output: Output, i: int) -> Output:
            return (*output[:i], output[i + 1], output[i], *output[i + 2 :])

        if n not in self._is_symmetric_at:
            self._is_symmetric_at[n] = all(
                self(y, h) == self(swapped(y, i), swapped(h, i))
                for h in self.outputs.every(n)
                for y in all_labellings(n)
                for i in range(n - 1)
            )
        return self._is_symmetric_at[n]

    def tables(self, n: int) -> dict[str, Any]:
        rows = {h: [str(self(y, h)) for y in all_labellings(n)] for h in self.outputs.every(n)}
        return {self.name: {"".join(map(str, h)): row for h, row in rows.items()}}


def own_loss(loss: str | Callable[[Any, Any], Any], outputs: Outputs) -> Loss:
    function = UserFunction.load(loss) if isinstance(loss, str) else UserFunction.of(loss)
    identity = function.origin or function.call
    return OwnLoss(function.name, outputs, function, identity)

"""A user's rule."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofcheck.errors import InputError
from proofcheck.model.conventions import AS_WRITTEN, TRACED
from proofcheck.model.loss import Loss
from proofcheck.model.outputs import outputs_having
from proofcheck.model.own.function import UserFunction
from proofcheck.model.own.number import exact_number
from proofcheck.model.rule import Decision, Margin, Rule
from proofcheck.model.statistics import Decidable, Statistics


@dataclass(frozen=True)
class Own(Rule):
    """A Python function. It has no margins until it is traced."""

    function: UserFunction

    max_n = 7
    conventions = (AS_WRITTEN, TRACED)
    symmetric = False

    @property
    def code(self) -> UserFunction:
        return self.function

    def admits(self, P: Decidable, decision: Decision) -> bool:
        return next(self.decisions(P)).output == decision.output

    def margins(self, P: Statistics, decision: Decision) -> Iterator[Margin]:
        raise InputError(f"{self.name} is a Python function, and this needs a built-in rule")

    def decisions(self, P: Decidable) -> Iterator[Decision]:
        yield Decision(self.function.run(P, exact_number, self.outputs))

    def suited_to(self, loss: Loss) -> Rule:
        return replace(self, outputs=loss.outputs)

    def probed(self, P: Decidable) -> Rule:
        """Return this rule, with the kind of output that its function gives on P."""
        return replace(self, outputs=outputs_having(self.function.run(P, exact_number, None)))

"""Assumptions that narrow the distributions under study. Each treats all labels alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from proofcheck.errors import InputError, unknown_name

from .arithmetic import exact, tidy
from .rules import Margin
from .statistics import Statistics

QUANTITIES = ("marginal", "cardinality", "size")
_SIDES = {"<=": {"<=": -1}, ">=": {">=": 1}, "==": {"<=": -1, ">=": 1}}


@dataclass(frozen=True)
class Assumption:
    """A bound on each marginal, on the expected number of labels, or on every labelling's size."""

    quantity: str
    relation: str
    level: Fraction

    def margins(self, P: Statistics) -> Iterator[Margin]:
        """The assumption holds exactly when these are all >= 0."""
        level = self.level * P.one()
        for side, sign in _SIDES[self.relation].items():
            bound = f"{side} {self.level}"
            if self.quantity == "marginal":
                for i in P.labels():
                    yield Margin(f"marginal {i + 1} {bound}", sign * (P.marginal(i) - level))
            elif self.quantity == "cardinality":
                yield Margin(f"cardinality {bound}", sign * (P.total(P.marginal) - level))
            else:
                outside = (size for size in range(P.n + 1) if sign * (size - self.level) < 0)
                yield Margin(f"size {bound}", -1 * sum(map(P.chance_of_size, outside), 0 * level))

    def __str__(self) -> str:
        return f"{self.quantity} {self.relation} {self.level}"


def as_assumption(assumption: str | Assumption) -> Assumption:
    """An assumption from text such as `marginal <= 1/2`."""
    if isinstance(assumption, Assumption):
        return assumption
    text = tidy(assumption)
    if text == "independent":
        raise InputError("'independent' is not linear, so only `search` can assume it")
    match = re.fullmatch(r"([a-z_-]+) ?([<>=!]+) ?(.+)", text)
    if not match:
        raise InputError(f"cannot read the assumption {text!r}; write it like 'marginal <= 1/2'")
    quantity, relation, level = match.groups()
    if quantity not in QUANTITIES:
        raise unknown_name("quantity", quantity, QUANTITIES)
    relation = "==" if relation == "=" else relation
    if relation not in _SIDES:
        raise InputError(f"an assumption uses <=, >= or ==; got {relation!r} in {text!r}")
    return Assumption(quantity, relation, exact(level))

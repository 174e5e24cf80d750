"""Identities between two means. Each holds for every distribution if it does on every labelling."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import NamedTuple

from proofcheck.model.distribution import Distribution
from proofcheck.model.outputs import Labelling, all_labellings

from .by_size import exhaustively
from .results import Counterexample, Finding
from .run import Run


class Sides(NamedTuple):
    """The name of a quantity, its value by definition, and the value that the source states."""

    quantity: str
    true: Fraction | int
    stated: Fraction | int


def on_every_labelling(run: Run, sides: Callable[[Labelling], Iterable[Sides]]) -> Finding:
    def flaw(y: Labelling) -> Counterexample | None:
        for quantity, true, stated in sides(y):
            if true != stated:
                summary = f"{quantity} is {true}, and the formula gives {stated}."
                return Counterexample(summary, Distribution({y: 1}))
        return None

    return exhaustively(run, "every labelling", all_labellings, flaw)

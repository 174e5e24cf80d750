"""The one printer of formulas. A notation says how each operation is laid out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import NamedTuple

from proofcheck.kernel.expression import Call, Expression

from .trees import ZERO, call, negated, product


class Precedence(IntEnum):
    """How tightly a printed part holds together."""

    SUM = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


SUM, PRODUCT, POWER, ATOM = Precedence


class Layout(NamedTuple):
    """An argument gets brackets if its own level is below the one that its place needs."""

    fill: Callable[..., str]
    level: Precedence
    needs: tuple[Precedence, ...]


def layout(pattern: str, level: Precedence, *needs: Precedence) -> Layout:
    """Return the layout whose pattern has %s in the place of each argument."""
    return Layout(lambda *parts: pattern % parts, level, needs)


@dataclass(frozen=True)
class Notation:
    layouts: Mapping[str, Layout]  # by operation; "()" lays out brackets
    function: Callable[[str, int], Layout]  # for any other name, by its number of arguments
    leaf: Callable[[Fraction | str], tuple[str, Precedence]]
    prepared: Callable[[Expression], Expression]

    def __call__(self, formula: Expression) -> str:
        return self._part(self.prepared(formula), SUM)

    def _part(self, formula: Expression, needed: Precedence) -> str:
        if isinstance(formula, Call):
            name, arguments = formula
            fill, level, needs = self.layouts.get(name) or self.function(name, len(arguments))
            text = fill(*map(self._part, arguments, needs))
        else:
            text, level = self.leaf(formula)
        return text if level >= needed else self.layouts["()"].fill(text)


ARITHMETIC = {
    "()": layout("(%s)", ATOM, SUM),
    "+": layout("%s + %s", SUM, SUM, PRODUCT),
    "-": layout("%s - %s", SUM, SUM, PRODUCT),
}


def with_signs(formula: Expression) -> Expression:
    """Return a formula in natural numbers, whose signs stand in front of whole products.

    The operation "neg" is such a sign, and "^-" a power whose exponent has one.
    """
    if isinstance(formula, Fraction) and (formula < 0 or formula.denominator > 1):
        formula = product(formula)
    if not isinstance(formula, Call):
        return formula
    if (size := negated(formula)) is not None:
        return call("neg", with_signs(size))
    match formula.function, [with_signs(x) for x in formula.arguments]:
        case "+", [Fraction() as left, right] if left == ZERO:
            return right
        case ("*" | "/") as operator, [Call("neg", (left,)), right]:
            return call("neg", call(operator, left, right))
        case "^", [base, Call("neg", (exponent,))]:
            return call("^-", base, exponent)
        case function, arguments:
            return call(function, *arguments)


as_text = Notation(
    layouts={
        **ARITHMETIC,
        "neg": layout("-%s", SUM, PRODUCT),
        "*": layout("%s*%s", PRODUCT, PRODUCT, POWER),
        "/": layout("%s/%s", PRODUCT, PRODUCT, POWER),
        "^": layout("%s^%s", POWER, ATOM, ATOM),
        "^-": layout("%s^-%s", POWER, ATOM, ATOM),
    },
    function=lambda name, count: layout(
        f"{name}({', '.join(['%s'] * count)})", ATOM, *[SUM] * count
    ),
    leaf=lambda leaf: (str(leaf), ATOM),
    prepared=with_signs,
)
"""The notation that the parser reads."""

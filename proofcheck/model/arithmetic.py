"""Exact numbers and formulas from what a user types."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from typing import Any, cast

from proofcheck.errors import InputError, LimitError
from proofcheck.kernel import expression
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.expression import STRICT

Number = int | float | str | Fraction | Decimal

_TYPOGRAPHY = str.maketrans(
    {
        "\N{MINUS SIGN}": "-",
        "\N{MULTIPLICATION SIGN}": "*",
        "\N{MIDDLE DOT}": "*",
        "\N{LESS-THAN OR EQUAL TO}": "<=",
        "\N{GREATER-THAN OR EQUAL TO}": ">=",
    }
)


def tidy(text: str) -> str:
    """Return typed text in lower case, with plain symbols and single spaces."""
    if not isinstance(text, str):
        raise InputError(f"expected text, got {text!r}")
    return " ".join(text.translate(_TYPOGRAPHY).lower().split())


@dataclass(frozen=True)
class Formula:
    """An expression in named variables."""

    text: str
    tree: expression.Expression = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.text

    @classmethod
    def parse(cls, text: str, variables: Collection[str] = ()) -> "Formula":
        text = tidy(text)
        try:
            return cls(text, expression.parse(text, variables))
        except Rejected as error:
            raise InputError(f"cannot read {_excerpt(text)}: {error}") from None

    def evaluate(
        self, values: Mapping[str, Any], operations: expression.Operations = expression.EXACT
    ) -> Any:
        try:
            return expression.evaluate(self.tree, values, operations)
        except Rejected as error:
            where = f" at {named_values(values)}" if values else ""
            kind = LimitError if isinstance(error, TooLarge) else InputError
            raise kind(f"cannot evaluate {_excerpt(self.text)}{where}: {error}") from None


def named_values(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _excerpt(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")


def exact(number: Number) -> Fraction:
    """Return a number as it was written: 0.1, "0,1", "10%" and "1/10" are all 1/10."""
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, float | Decimal) and math.isfinite(number):
        return Fraction(str(number))
    if not isinstance(number, str):
        raise InputError(f"expected a finite number, got {number!r}")
    formula = Formula.parse(re.sub(r"^(\s*[+-]?\d+),(\d+)\s*(%?)\s*$", r"\1.\2\3", number))
    return Fraction(formula.evaluate({}, STRICT))


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """Return the fraction with the smallest denominator in [low, high], by continued fractions."""
    whole = math.floor(low)
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    return whole + 1 / simplest_between(1 / (high - whole), 1 / (low - whole))


@lru_cache(maxsize=1024)
def simplest_fraction(number: float) -> Fraction:
    """Return the simplest fraction that rounds to this float: 1/3 for `1 / 3`, 1/10 for `0.1`."""
    if number.is_integer():
        return Fraction(number)
    below, above = (Fraction(math.nextafter(number, side)) for side in (-math.inf, math.inf))
    simplest = simplest_between((below + Fraction(number)) / 2, (Fraction(number) + above) / 2)
    return simplest if float(simplest) == number else Fraction(number)


def bound_at(bound: Number, n: int) -> Fraction:
    """Return the value of a number, or of a formula in n."""
    if bound == "unbounded":
        return cast(Fraction, UNBOUNDED)
    if isinstance(bound, str) and re.search("[a-z]", bound.lower()):
        return Fraction(Formula.parse(bound, ["n"]).evaluate({"n": n}, STRICT))
    return exact(bound)


def formula_in_n(bound: Number) -> str:
    """Return a number or a formula in n, as a certificate spells it."""
    if isinstance(bound, str) and re.search("[a-z]", bound.lower()):
        return Formula.parse(bound, ["n"]).text
    return str(exact(bound))


Level = Fraction | Formula  # a number, or a formula in n


def as_level(text: str) -> Level:
    return Formula.parse(text, ["n"]) if "n" in tidy(text) else exact(text)


def level_at(level: Level, n: int) -> Fraction:
    return level if isinstance(level, Fraction) else bound_at(level.text, n)


class _Unbounded(float):
    def __str__(self) -> str:
        return "unbounded"

    def __format__(self, spec: str) -> str:
        return str(self)


UNBOUNDED: Any = _Unbounded("inf")  # a ratio's bound; it equals math.inf, and is only compared


def bound_from_text(text: str) -> Fraction:
    return UNBOUNDED if text == "unbounded" else Fraction(text)

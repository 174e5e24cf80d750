"""Arithmetic typed by a user, parsed by a whitelist and evaluated exactly.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("+" | "-") signed | atom [("^" | "**") signed]
atom    = number | variable | function "(" sum {"," sum} ")" | "(" sum ")"
"""

import math
import operator
import re
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from .errors import Rejected, TooLarge, quoted

MAX_LENGTH = 300
MAX_DEPTH = 30
MAX_BITS = 512  # of any numerator or denominator, so that no expression takes long

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]{1,3}(?![0-9]))?%?"
_TOKEN = re.compile(rf"{_NUMBER}|[a-z_][a-z_0-9]*|\*\*|[^ ]")
_ARGUMENTS = {"floor": (1, 1), "ceil": (1, 1), "abs": (1, 1), "min": (2, 99), "max": (2, 99)}


class Call(NamedTuple):
    function: str
    arguments: tuple["Expression", ...]


Expression = Fraction | str | Call  # a number, a variable, or an operation
Operations = Mapping[str, Callable[..., Any]]


def parse(text: str, variables: Collection[str] = ()) -> Expression:
    return _parsed(text, tuple(variables))


@lru_cache(maxsize=1024)
def _parsed(text: str, variables: tuple[str, ...]) -> Expression:
    if len(text) > MAX_LENGTH:
        raise Rejected(f"an expression may have {MAX_LENGTH} characters, not {len(text)}")
    parser = _Parser(text, variables)
    expression = parser.sum(depth=0)
    parser.expect("")
    return expression


class _Parser:
    def __init__(self, text: str, variables: Collection[str]) -> None:
        self.variables = variables
        self.tokens = [*_TOKEN.findall(text), ""]  # the empty token marks the end

    def take(self, *choices: str) -> str | None:
        return self.tokens.pop(0) if self.tokens[0] in choices else None

    def expect(self, token: str) -> None:
        if self.take(token) is None:
            found = self.tokens[0]
            hint = "; write * for a product" if found == "(" or found.isalnum() else ""
            raise Rejected(f"expected {_named(token)}, found {_named(found)}{hint}")

    def sum(self, depth: int) -> Expression:
        left = self.product(depth)
        while sign := self.take("+", "-"):
            left = Call(sign, (left, self.product(depth)))
        return left

    def product(self, depth: int) -> Expression:
        left = self.signed(depth)
        while sign := self.take("*", "/"):
            left = Call(sign, (left, self.signed(depth)))
        return left

    def signed(self, depth: int) -> Expression:
        if depth > MAX_DEPTH:
            raise Rejected(f"an expression may be nested {MAX_DEPTH} deep at most")
        if sign := self.take("+", "-"):
            return Call(sign, (Fraction(0), self.signed(depth + 1)))
        base = self.atom(depth)
        return Call("^", (base, self.signed(depth + 1))) if self.take("^", "**") else base

    def atom(self, depth: int) -> Expression:
        if self.take("("):
            inner = self.sum(depth + 1)
            self.expect(")")
            return inner
        if function := self.take(*_ARGUMENTS):
            return self.call(function, depth + 1)
        token: str = self.tokens.pop(0)
        if re.fullmatch(_NUMBER, token):
            return Fraction(token.removesuffix("%")) / (100 if token.endswith("%") else 1)
        if token not in self.variables:
            wanted = " or one of " + ", ".join(self.variables) if self.variables else ""
            raise Rejected(f"expected a number{wanted}, found {_named(token)}")
        return token

    def call(self, function: str, depth: int) -> Expression:
        self.expect("(")
        arguments = [self.sum(depth)]
        while self.take(","):
            arguments.append(self.sum(depth))
        self.expect(")")
        fewest, most = _ARGUMENTS[function]
        if not fewest <= len(arguments) <= most:
            raise Rejected(f"{function} cannot take {len(arguments)} argument(s)")
        return Call(function, tuple(arguments))


def _named(token: str) -> str:
    return quoted(token) if token else "the end"


def divide(top: Fraction, bottom: Fraction) -> Fraction:
    """Divide, and take 0/0 as 0."""
    if top and not bottom:
        raise Rejected("division by zero")
    return top / bottom if bottom else Fraction(0)


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1:
        raise Rejected(f"an exponent must be an integer, not {exponent}")
    if abs(exponent) > MAX_BITS and base not in (-1, 0, 1):
        raise TooLarge(f"an exponent may be {MAX_BITS} at most, not {exponent}")
    value = base ** abs(exponent.numerator)
    return value if exponent >= 0 else divide(Fraction(1), value)


EXACT: Operations = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
    "^": _power,
    "floor": lambda x: Fraction(math.floor(x)),
    "ceil": lambda x: Fraction(math.ceil(x)),
    "abs": abs,
    "min": min,
    "max": max,
}


def _divide_strictly(top: Fraction, bottom: Fraction) -> Fraction:
    return divide(Fraction(1), bottom) * top


STRICT: Operations = {**EXACT, "/": _divide_strictly}  # outside a loss, 0/0 has no meaning


def evaluate(
    expression: Expression, values: Mapping[str, Any], operations: Operations = EXACT
) -> Any:
    """Return the value of an expression. It is a Fraction, unless other operations are given."""
    if isinstance(expression, Call):
        arguments = [evaluate(argument, values, operations) for argument in expression.arguments]
        value = operations[expression.function](*arguments)
    else:
        value = values[expression] if isinstance(expression, str) else expression
    if isinstance(value, int):
        value = Fraction(value)
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) >> MAX_BITS:
        raise TooLarge(f"a value in the expression needs more than {MAX_BITS} bits")
    return value

"""The numbers that a user's rule computes with, both on one distribution and in a trace.

There is one class and one arithmetic for both, so the two cannot disagree about a float, a
rounding or a type. In a trace the number stands for a symbol, and is a fraction whose numerator
and denominator cannot be read. Whatever is not modelled here has to read them, and ends the trace.
"""

import math
import operator
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, NoReturn, Protocol

from proofcheck.model.arithmetic import simplest_fraction

ROUNDED: ContextVar[set[float]] = ContextVar("rounded")  # set while a user's rule runs


class Symbol(Protocol):
    """An unknown value. It supports `+`, `*`, `-x`, `x > 0`, and `1 / x` where x is positive."""

    def refuse(self, reason: str) -> NoReturn:
        """End the trace, whether or not the rule catches the exception."""

    def track(self, number: "Exact") -> None:
        """Take note of a number that stands for this symbol."""

    def pick(self, values: Sequence[Any], count: int) -> tuple[int, ...] | None:
        """Return the places of the largest values, if a single fork of the trace can tell."""


class Exact(Fraction):
    """A fraction that stays exact when it meets a float or a decimal."""

    __slots__ = ("__weakref__", "_symbol")
    _symbol: Any

    def __new__(cls, *arguments: Any) -> "Exact":
        number = super().__new__(cls, *arguments)
        number._symbol = None
        return number

    def __getattr__(self, name: str) -> Any:
        if name in ("_numerator", "_denominator"):
            self._symbol.refuse("it needs the digits of a probability")
        raise AttributeError(f"a probability has no attribute {name!r}")

    def __copy__(self) -> "Exact":
        return self

    def __deepcopy__(self, memo: Any) -> "Exact":
        return self


def exact_number(value: Any) -> Exact:
    """Return the number that a rule sees for a fraction or a symbol."""
    if isinstance(value, int | Fraction):
        return Exact(value)
    number = object.__new__(Exact)
    number._symbol = value
    value.track(number)
    return number


def settle(number: Exact, evaluate: Callable[[Any], Fraction]) -> None:
    """Give a symbolic number a plain value, because the rule has kept it past its run."""
    value = evaluate(number._symbol)
    for slot, content in ("_numerator", value.numerator), ("_denominator", value.denominator):
        setattr(number, slot, content)
    number._symbol = None


def _value(number: Any) -> Any:
    """Return a symbol or a fraction; a float if it is not finite; None if it is not real."""
    if isinstance(number, Exact) and number._symbol is not None:
        return number._symbol
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, Decimal):
        return Fraction(number) if number.is_finite() else float(number)
    if not isinstance(number, Real):
        return None
    if not math.isfinite(number):
        return float(number)
    if (meant := simplest_fraction(float(number))) != float(number):
        ROUNDED.get(set()).add(1)
    return meant


def largest(numbers: Sequence[Any], count: int) -> Sequence[int]:
    """Return the places of the `count` largest, in rising order. Ties go to the earlier place."""
    if not 0 < count < len(numbers):
        return range(len(numbers) if count else 0)
    values = list(map(_value, numbers))
    symbols = [x for x in values if not isinstance(x, Fraction | float | None)]
    are_exact = not any(isinstance(x, float | None) for x in values)
    if symbols and are_exact and (places := symbols[0].pick(values, count)):
        return tuple(places)
    return sorted(sorted(range(len(numbers)), key=numbers.__getitem__, reverse=True)[:count])


# The arithmetic, on fractions and symbols alike


def _divide(a: Any, b: Any) -> Any:
    if b > 0:
        return a * (1 / b)
    if -b > 0:
        return -a * (1 / -b)
    raise ZeroDivisionError("division by zero")


def _differ(a: Any, b: Any) -> bool:
    return bool(a + -b > 0 or b + -a > 0)


def _floor(a: Any) -> int:
    """Round down. A symbol is enclosed by doubling and then halving, to keep its tree shallow."""
    if isinstance(a, Fraction):
        return math.floor(a)
    low, high = 0, 1
    while -a + low > 0:
        low, high = 2 * low - 1, low
    while not -a + high > 0:
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if -a + middle > 0 else (middle, high)
    return low


def _truncate(a: Any) -> int:
    return -_floor(-a) if -a > 0 else _floor(a)


def _nearest(a: Any) -> int:
    """Round as Python does: a half goes to the even neighbour."""
    above = _floor(a + Fraction(1, 2))
    return above - 1 if above % 2 and not _differ(a, above - Fraction(1, 2)) else above


def _round(number: Exact, digits: int | None = None) -> int | Exact:
    if digits is None:
        return _nearest(_value(number))
    scale = Fraction(10) ** operator.index(digits)
    return Exact(_nearest(_value(number) * scale) / scale)


def _power(a: Any, b: Any) -> Any:
    if isinstance(a, Fraction) and isinstance(b, Fraction):
        power = a**b
        return Exact(power) if isinstance(power, Fraction) else power
    if not isinstance(b, Fraction) or b not in (-1, 0, 1):
        (b if isinstance(a, Fraction) else a).refuse("it takes a power of a probability")
    return exact_number(_divide(1, a) if b < 0 else a if b else 1)


def _divmod(a: Any, b: Any) -> tuple[int, Exact]:
    quotient = _floor(_divide(a, b))
    return quotient, exact_number(a + -b * quotient)


_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "add": lambda a, b: exact_number(a + b),
    "sub": lambda a, b: exact_number(a + -b),
    "mul": lambda a, b: exact_number(a * b),
    "truediv": lambda a, b: exact_number(_divide(a, b)),
    "floordiv": lambda a, b: _divmod(a, b)[0],
    "mod": lambda a, b: _divmod(a, b)[1],
    "divmod": _divmod,
    "pow": _power,
}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "gt": lambda a, b: a + -b > 0,
    "lt": lambda a, b: b + -a > 0,
    "ge": lambda a, b: not b + -a > 0,
    "le": lambda a, b: not a + -b > 0,
    "eq": lambda a, b: not _differ(a, b),
    "ne": _differ,
}
_UNARY: dict[str, Callable[[Any], Any]] = {
    "pos": exact_number,
    "neg": lambda a: exact_number(-a),
    "abs": lambda a: exact_number(-a if -a > 0 else a),
    "bool": lambda a: _differ(a, 0),
    "floor": _floor,
    "ceil": lambda a: -_floor(-a),
    "trunc": _truncate,
    "int": _truncate,
}
# These would be refused anyway. Naming them gives the user a better reason.
_NEED_DIGITS = {
    "float": "it turns a probability into a float",
    "hash": "it puts a probability into a set, or uses one as a key",
    "str": "it prints a probability, or turns one into text",
    "repr": "it prints a probability, or turns one into text",
}


# Python's operators, in terms of that arithmetic


def _arithmetic(name: str, prefix: str) -> Callable[[Exact, Any], Any]:
    def method(number: Exact, other: Any) -> Any:
        a, b = _value(number), _value(other)
        if b is None:
            return NotImplemented
        if isinstance(b, float):  # an infinity makes the result a float
            return getattr(float(number), f"__{prefix}{name}__")(b)
        return _ARITHMETIC[name](b, a) if prefix else _ARITHMETIC[name](a, b)

    return method


def _comparison(name: str) -> Callable[[Exact, Any], Any]:
    def method(number: Exact, other: Any) -> Any:
        a, b = _value(number), _value(other)
        if b is None:
            return NotImplemented
        if isinstance(b, float):  # all finite numbers compare alike with an infinity
            return getattr(operator, name)(0.0, b)
        return _COMPARISONS[name](a, b)

    return method


def _unary(name: str) -> Callable[[Exact], Any]:
    return lambda number: _UNARY[name](_value(number))


def _plain_only(name: str) -> Callable[[Exact], Any]:
    def method(number: Exact) -> Any:
        if number._symbol is not None:
            number._symbol.refuse(_NEED_DIGITS[name])
        return getattr(Fraction, f"__{name}__")(number)

    return method


for _name, _method in {
    **{name: _arithmetic(name, "") for name in _ARITHMETIC},
    **{f"r{name}": _arithmetic(name, "r") for name in _ARITHMETIC},
    **{name: _comparison(name) for name in _COMPARISONS},
    **{name: _unary(name) for name in _UNARY},
    **{name: _plain_only(name) for name in _NEED_DIGITS},
    "round": _round,
}.items():
    setattr(Exact, f"__{_name}__", _method)

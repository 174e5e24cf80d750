"""Ratios of polynomials, and the signs that their coefficients show.

A variable is a natural number, unless its name starts with τ: then it is a positive real number.
One more variable, ε, stands for every small enough positive number. If no coefficient of a
polynomial is negative, neither is any of its values. If it also has a term without a natural
variable, they are all positive. That is the only test.
"""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import reduce
from itertools import chain
from typing import Any

from .errors import Rejected
from .expression import Operations
from .limits import MAX_POLYNOMIAL_DEGREE, MAX_PRODUCTS, MAX_SCALE_BITS, require_at_most

EPSILON, REAL = "ε", "τ"

Monomial = tuple[str, ...]  # its variables in order, each as often as its power
Polynomial = frozenset[tuple[Monomial, int]]  # the terms whose coefficient is not 0


class Unsettled(Rejected):
    """A computation depends on a sign that the coefficients do not show."""

    def __init__(self, value: "Ratio") -> None:
        super().__init__("a leaf leaves open the sign of a condition or a divisor")
        self.value = value


def _collected(terms: Iterable[tuple[Monomial, int]]) -> Polynomial:
    totals: dict[Monomial, int] = defaultdict(int)
    for monomial, coefficient in terms:
        totals[monomial] += coefficient
    return frozenset((monomial, total) for monomial, total in totals.items() if total)


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    words = [sum(1 + c.bit_length() // 256 for _, c in side) for side in (left, right)]
    require_at_most(MAX_PRODUCTS, math.prod(words), "the size of a product of polynomials")
    degrees = [max((len(x) for x, _ in side), default=0) for side in (left, right)]
    require_at_most(MAX_POLYNOMIAL_DEGREE, sum(degrees), "the degree of a polynomial")
    return _collected((tuple(sorted(x + y)), a * b) for x, a in left for y, b in right)


def _expanded(coefficient: int, factors: Mapping[Polynomial, int]) -> Polynomial:
    repeated = [factor for factor, power in factors.items() for _ in range(power)]
    product = reduce(_product, sorted(repeated, key=len)) if repeated else [((), 1)]
    return frozenset((monomial, coefficient * c) for monomial, c in product if coefficient)


def _is_natural(variable: str) -> bool:
    return not variable.startswith((EPSILON, REAL))


def _signs(polynomial: Polynomial) -> set[int]:
    """Return every sign that it might take. The lowest power of ε that is not 0 decides."""
    possible: set[int] = set()
    for power in sorted({monomial.count(EPSILON) for monomial, _ in polynomial}):
        terms = {x: c for x, c in polynomial if x.count(EPSILON) == power}
        possible |= {1 if coefficient > 0 else -1 for coefficient in terms.values()}
        if len(possible) == 1 and not all(any(map(_is_natural, x)) for x in terms):
            return possible
    return possible | {0}


class Ratio:
    """A fraction times a product of powers of polynomials.

    A polynomial with a negative power is always positive, so it never affects a sign. Keeping the
    factors apart lets a sum use the least common denominator.
    """

    def __init__(self, scale: int | Fraction, factors: Mapping[Polynomial, int] = {}) -> None:
        top, bottom = scale.numerator, scale.denominator
        self.scale = top if bottom == 1 else scale  # whole numbers are many times quicker
        self.factors = {factor: power for factor, power in factors.items() if power and top}

    @staticmethod
    def of(value: "Number") -> "Ratio":
        return value if isinstance(value, Ratio) else Ratio(value)

    @staticmethod
    def polynomial(terms: Iterable[tuple[Monomial, int]]) -> "Ratio":
        collected = _collected(terms)
        if all(monomial == () for monomial, _ in collected):
            return Ratio(sum(coefficient for _, coefficient in collected))
        common = math.gcd(*(coefficient for _, coefficient in collected))
        return Ratio(common, {frozenset((x, c // common) for x, c in collected): 1})

    @staticmethod
    def variable(name: str) -> "Ratio":
        return Ratio.polynomial([((name,), 1)])

    def __mul__(self, other: "Number") -> "Ratio":
        other = Ratio.of(other)
        powers = {f: self.factors.get(f, 0) + power for f, power in other.factors.items()}
        return Ratio(self.scale * other.scale, self.factors | powers)

    def __add__(self, other: "Number") -> "Ratio":
        both = self, Ratio.of(other)
        if self.is_zero() or both[1].is_zero():
            return both[1] if self.is_zero() else self
        if not (self.has_divisor() or both[1].has_divisor()):
            return Ratio.polynomial(chain(self.numerator(), both[1].numerator()))
        depths = {f: max(-x.factors.get(f, 0) for x in both) for y in both for f in y.factors}
        below = {factor: depth for factor, depth in depths.items() if depth > 0}
        common = Ratio(math.lcm(*(x.scale.denominator for x in both)), below)
        total = Ratio.polynomial(term for x in both for term in (x * common).numerator())
        return total * common.reciprocal_of_positive()

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Ratio":
        return self * -1

    def __sub__(self, other: "Number") -> "Ratio":
        return self + -other

    def __rsub__(self, other: "Number") -> "Ratio":
        return -self + other

    def __truediv__(self, other: "Number") -> "Ratio":
        """Divide. 0/0 is 0, and any other division by zero is an error."""
        other = Ratio.of(other)
        if self.is_zero():
            return self
        if other.is_zero():
            raise Rejected("division by zero")
        quotient = self * Fraction(1, other.scale)
        for factor, power in other.factors.items():
            sign = Ratio(1, {factor: 1}).sign() if power > 0 else 1
            quotient *= Ratio(sign ** abs(power), {_expanded(sign, {factor: 1}): -power})
        return quotient

    def reciprocal_of_positive(self) -> "Ratio":
        """Return 1 over this ratio. The caller knows that every factor is positive."""
        return Ratio(Fraction(1, self.scale), {f: -power for f, power in self.factors.items()})

    def numerator(self) -> Polynomial:
        """Return a polynomial that has this ratio's sign."""
        return _expanded(self.scale.numerator, self.factors)

    def at(self, variable: str, value: "Ratio") -> "Ratio":
        """Return this ratio in one variable, at a value.

        The result speaks only of the points where the value is one that the variable can have.
        Its denominators are positive there. Elsewhere its sign means nothing, and is not used.
        """
        result = Ratio(self.scale)
        for factor, power in self.factors.items():
            part = Ratio.of(sum(c * value.power(x.count(variable)) for x, c in factor))
            result *= (part if power > 0 else part.reciprocal_of_positive()).power(abs(power))
        return result

    def power(self, exponent: int) -> "Ratio":
        highest = exponent * max(map(abs, self.factors.values()), default=1)
        require_at_most(MAX_POLYNOMIAL_DEGREE, highest, "an exponent")
        return Ratio(self.scale**exponent, {f: p * exponent for f, p in self.factors.items()})

    def positive_terms(self) -> "Ratio":
        """Return this ratio without its negative terms, which is at least it and at least 0."""
        if 1 not in self.signs():
            return Ratio(0)
        below = {factor: power for factor, power in self.factors.items() if power < 0}
        kept = Ratio.polynomial((x, c) for x, c in self.numerator() if c > 0)
        return kept * Ratio(Fraction(1, self.scale.denominator), below)

    def coefficients(self) -> dict[Monomial, Fraction] | None:
        """Return the coefficients of a polynomial, or None if this ratio has a denominator."""
        if any(power < 0 for power in self.factors.values()):
            return None
        return {x: Fraction(c, self.scale.denominator) for x, c in self.numerator()}

    def constant(self) -> Fraction | None:
        return None if self.factors else Fraction(self.scale)

    def has_divisor(self) -> bool:
        return self.scale.denominator > 1 or min(self.factors.values(), default=0) < 0

    def is_zero(self) -> bool:
        """Return whether this ratio is 0 everywhere."""
        return self.scale == 0

    def whole_terms(self) -> dict[Monomial, Fraction]:
        """Return the terms in natural variables alone, if this is a polynomial."""
        return {x: c for x, c in (self.coefficients() or {}).items() if all(map(_is_natural, x))}

    def is_whole(self) -> bool:
        terms = self.whole_terms()
        return terms == self.coefficients() and all(c.denominator == 1 for c in terms.values())

    def signs(self) -> set[int]:
        """Return every sign that this ratio might take."""
        possible = {(self.scale > 0) - (self.scale < 0)}
        for factor, power in self.factors.items():
            if power > 0:
                possible = {sign * other**power for sign in possible for other in _signs(factor)}
        return possible

    def sign(self) -> int:
        """Return the sign that this ratio has everywhere, or raise `Unsettled`."""
        if len(possible := self.signs()) > 1:
            raise Unsettled(self)
        return possible.pop()

    def is_negative(self) -> bool:
        """Return True if it is below 0 everywhere and False if nowhere, or raise `Unsettled`."""
        return -1 in self.signs() and self.sign() < 0


Number = Ratio | Fraction | int


def in_epsilon(coefficients: Iterable[Number]) -> Ratio:
    """Return the polynomial in ε that has these coefficients, lowest power first."""
    epsilon = Ratio.variable(EPSILON)
    return Ratio.of(sum(epsilon.power(power) * c for power, c in enumerate(coefficients)))


def falling(x: Ratio, k: int) -> Ratio:
    """Return x(x - 1)...(x - k + 1), which is 0 if x is a natural number below k."""
    return math.prod((x - i for i in range(k)), start=Ratio(1))


def _larger(a: Ratio, b: Ratio) -> Ratio:
    difference = a - b
    return b if 1 not in difference.signs() or difference.is_negative() else a


def _floor(x: Ratio) -> Ratio:
    """Take away whole multiples of the monomials. What is left must stay between two integers."""
    whole = Ratio.polynomial((m, math.floor(c)) for m, c in x.whole_terms().items())
    for guess in range(-2, 3):
        if not (x - whole - guess).is_negative() and (x - whole - guess - 1).is_negative():
            return whole + guess
    raise Rejected("a floor or a ceiling cannot be computed for all values at once")


def _power(base: Ratio, exponent: Ratio) -> Ratio:
    if base.constant() == -1 and exponent.is_whole():
        return 1 - 2 * (exponent - 2 * _floor(exponent / 2))
    if (k := exponent.constant()) is None or k.denominator != 1:
        raise Rejected("an exponent must be one whole number, unless the base is -1")
    return base.power(int(k)) if k >= 0 else Ratio(1) / base.power(int(-k))


def _on_ratios(operation: Callable[..., Ratio]) -> Callable[..., Any]:
    def capped(*arguments: Number) -> Ratio:
        value = operation(*map(Ratio.of, arguments))
        bits = (value.scale.numerator * value.scale.denominator).bit_length()
        require_at_most(MAX_SCALE_BITS, bits, "the size of a coefficient in bits")
        return value

    return capped


_OPERATIONS: Operations = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": _power,
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "abs": lambda x: _larger(x, -x),
    "max": lambda *xs: reduce(_larger, xs),
    "min": lambda *xs: -reduce(_larger, map(operator.neg, xs)),
}
SYMBOLIC: Operations = {name: _on_ratios(operation) for name, operation in _OPERATIONS.items()}

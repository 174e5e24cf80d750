"""Polynomials in ε, lowest power first, and their signs for all small ε > 0."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import zip_longest

Polynomial = Sequence[Fraction]


def add(*terms: Polynomial) -> Polynomial:
    return [sum(column, Fraction(0)) for column in zip_longest(*terms, fillvalue=Fraction(0))]


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    return add(*([Fraction(0)] * i + [a * b for b in right] for i, a in enumerate(left)))


def sign(polynomial: Polynomial) -> int:
    """For small ε the lowest non-zero term outweighs the rest."""
    lowest = next((coefficient for coefficient in polynomial if coefficient), 0)
    return (lowest > 0) - (lowest < 0)


def sign_of_sum(ratios: Iterable[tuple[Polynomial, Polynomial]]) -> int:
    """The sign of a sum of ratios whose denominators are positive for small ε."""
    top: Polynomial = [Fraction(0)]
    bottom: Polynomial = [Fraction(1)]
    for numerator, denominator in ratios:
        top = add(multiply(top, denominator), multiply(numerator, bottom))
        bottom = multiply(bottom, denominator)
    return sign(top)

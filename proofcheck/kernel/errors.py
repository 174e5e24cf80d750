"""The kernel's errors, and how untrusted values appear in their messages."""

from decimal import Context
from fractions import Fraction


class Rejected(Exception):
    """The input is malformed, or does not prove what it claims. The message says why."""


class TooLarge(Rejected):
    """The input may be right, but checking it would pass a cap on the work."""


def quoted(value: object) -> str:
    """Return a short excerpt in which control characters are escaped."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def shown(number: Fraction) -> str:
    """Return a computed number as text, which is exact if that fits on a line."""
    if number.numerator.bit_length() + number.denominator.bit_length() <= 200:
        return str(number)
    return f"about {Context(prec=15).divide(number.numerator, number.denominator)}"

"""The symbols on which a user's rule is traced: ratios of two linear forms in the masses.

A plain probability has the denominator 1, which is itself a form: the sum of all masses.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import NoReturn, Protocol

from proofcheck.kernel.one_n.forms import Form
from proofcheck.model.own.number import Exact


class Oracle(Protocol):
    one: Form

    def is_positive(self, form: Form) -> bool:
        """Answer a comparison on the path that is being followed."""

    def pick(self, forms: Sequence[Form], count: int) -> tuple[int, ...] | None:
        """Return the places of the largest forms on this path, unless the outcomes are too many."""

    def multiple(self, form: Form, of: Form) -> Fraction | None:
        """Return the c for which form = c·of on all distributions, if there is one."""

    def track(self, number: Exact) -> None: ...

    def refuse(self, reason: str) -> NoReturn: ...


class Quotient:
    """top/bottom, where bottom is positive on the path that is being followed."""

    def __init__(self, oracle: Oracle, top: Form, bottom: Form | None = None) -> None:
        self.oracle, self.top, self.bottom = oracle, top, bottom or oracle.one

    def __add__(self, other: "Quotient | Fraction | int") -> "Quotient":
        if not isinstance(other, Quotient):
            return Quotient(self.oracle, self.top + other * self.bottom, self.bottom)
        multiple = self.oracle.multiple
        for a, b in (self, other), (other, self):
            if factor := multiple(a.bottom, b.bottom):
                return Quotient(self.oracle, a.top + factor * b.top, a.bottom)
            if (value := multiple(b.top, b.bottom)) is not None:
                return a + value
        return self.refuse("it adds or compares ratios with different denominators")

    def __mul__(self, other: "Quotient | Fraction | int") -> "Quotient":
        if not isinstance(other, Quotient):
            return Quotient(self.oracle, other * self.top, self.bottom)
        multiple = self.oracle.multiple
        for a, b in (self, other), (other, self):
            if (value := multiple(b.top, b.bottom)) is not None:
                return a * value
            if (factor := multiple(b.top, a.bottom)) is not None:  # the two cancel
                return Quotient(self.oracle, factor * a.top, b.bottom)
        return self.refuse("it multiplies probabilities")

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Quotient":
        return self * -1

    def __rtruediv__(self, number: int) -> "Quotient":
        """Divide a number by this ratio, which the caller has made sure is positive."""
        return Quotient(self.oracle, number * self.bottom, self.top)

    def __gt__(self, number: int) -> bool:
        return self.oracle.is_positive((self + -number).top if number else self.top)

    def pick(self, values: Sequence["Quotient | Fraction"], count: int) -> tuple[int, ...] | None:
        """Pick the largest values by their numerators, if all can share this denominator."""
        tops = []
        for value in values:
            if not isinstance(value, Quotient):
                tops.append(value * self.bottom)
            elif factor := self.oracle.multiple(self.bottom, value.bottom):
                tops.append(factor * value.top)
            else:
                return None
        return self.oracle.pick(tops, count)

    def track(self, number: Exact) -> None:
        self.oracle.track(number)

    def refuse(self, reason: str) -> NoReturn:
        self.oracle.refuse(reason)

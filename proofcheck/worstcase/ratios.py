"""The numbers on which a user's rule is traced: ratios of two linear forms in the masses.

A plain probability has the denominator 1, which is itself a form: the sum of all masses.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn, Protocol

from proofcheck.kernel.forms import Form
from proofcheck.model.own_rule import constant


class Oracle(Protocol):
    one: Form

    def is_positive(self, form: Form) -> bool:
        """On the path that is being followed."""

    def multiple(self, form: Form, of: Form) -> Fraction | None:
        """The c for which form = c·of on all distributions, if there is one."""

    def give_up(self, reason: str) -> NoReturn: ...


def _binary(method: Callable[["Ratio", "Ratio"], Any]) -> Callable[["Ratio", Any], Any]:
    def with_any_number(self: "Ratio", other: Any) -> Any:
        if not isinstance(other, Ratio):
            if not isinstance(other := constant(other), Fraction):
                return NotImplemented
            other = Ratio(self.oracle, other * self.oracle.one)
        return method(self, other)

    return with_any_number


def _comparison(holds: Callable[["Ratio"], bool], of_infinity: Callable[[float], bool]) -> Any:
    """A search for a maximum often starts from minus infinity."""
    finite = _binary(lambda left, right: holds(left - right))

    def method(self: "Ratio", other: Any) -> Any:
        is_infinite = isinstance(other, float) and not math.isfinite(other)
        return of_infinity(other) if is_infinite else finite(self, other)

    return method


class Ratio:
    """top/bottom, where bottom is positive on the path that is being followed."""

    def __init__(self, oracle: Oracle, top: Form, bottom: Form | None = None) -> None:
        self.oracle, self.top, self.bottom = oracle, top, bottom or oracle.one

    @_binary
    def __add__(self, other: "Ratio") -> "Ratio":
        multiple = self.oracle.multiple
        for a, b in (self, other), (other, self):
            if factor := multiple(a.bottom, b.bottom):
                return Ratio(self.oracle, a.top + factor * b.top, a.bottom)
            if (value := multiple(b.top, b.bottom)) is not None:
                return Ratio(self.oracle, a.top + value * a.bottom, a.bottom)
        return self.oracle.give_up("it adds or compares ratios with different denominators")

    @_binary
    def __mul__(self, other: "Ratio") -> "Ratio":
        multiple = self.oracle.multiple
        for a, b in (self, other), (other, self):
            if (value := multiple(b.top, b.bottom)) is not None:
                return Ratio(self.oracle, value * a.top, a.bottom)
            if (factor := multiple(b.top, a.bottom)) is not None:  # the two cancel
                return Ratio(self.oracle, factor * a.top, b.bottom)
        return self.oracle.give_up("it multiplies probabilities")

    def _inverse(self) -> "Ratio":
        if self > 0:
            return Ratio(self.oracle, self.bottom, self.top)
        if self < 0:
            return Ratio(self.oracle, -1 * self.bottom, -1 * self.top)
        raise ZeroDivisionError

    def __neg__(self) -> "Ratio":
        return Ratio(self.oracle, -1 * self.top, self.bottom)

    def __pos__(self) -> "Ratio":
        return self

    def __abs__(self) -> "Ratio":
        return -self if self < 0 else self

    def __pow__(self, exponent: Any) -> Any:
        if isinstance(exponent, Ratio) or exponent not in (-1, 0, 1):
            self.oracle.give_up("it takes a power of a probability")
        return [1, self, None][int(exponent)] if exponent >= 0 else self._inverse()

    __radd__, __rmul__ = __add__, __mul__
    __sub__ = _binary(lambda a, b: a + -b)
    __rsub__ = _binary(lambda a, b: b + -a)
    __truediv__ = _binary(lambda a, b: a * b._inverse())
    __rtruediv__ = _binary(lambda a, b: b * a._inverse())

    def _is_positive(self) -> bool:
        return self.oracle.is_positive(self.top)

    def __bool__(self) -> bool:
        return self._is_positive() or (-self)._is_positive()

    __gt__ = _comparison(lambda d: d._is_positive(), lambda x: x < 0)
    __lt__ = _comparison(lambda d: (-d)._is_positive(), lambda x: x > 0)
    __le__ = _comparison(lambda d: not d._is_positive(), lambda x: x > 0)
    __ge__ = _comparison(lambda d: not (-d)._is_positive(), lambda x: x < 0)
    __eq__ = _comparison(lambda d: not d, lambda x: False)
    __ne__ = _comparison(bool, lambda x: True)

    def __floor__(self) -> int:
        whole = 0
        while self < whole:
            whole -= 1
        while self >= whole + 1:
            whole += 1
        return whole

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __int__(self) -> int:
        return math.ceil(self) if self < 0 else math.floor(self)

    def __round__(self, digits: int | None = None) -> Any:
        if digits is not None:
            scale = Fraction(10) ** digits
            return Ratio(self.oracle, round(self * scale) / scale * self.oracle.one)
        above = math.floor(self + Fraction(1, 2))
        return above - 1 if above % 2 and self == above - Fraction(1, 2) else above

    def __float__(self) -> float:
        self.oracle.give_up("it turns a probability into a float")

    def __hash__(self) -> int:
        self.oracle.give_up("it puts a probability into a set, or uses one as a key")

    def __repr__(self) -> str:
        return "<a traced probability>"

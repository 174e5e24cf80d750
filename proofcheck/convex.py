"""The pieces from which a user's surrogate is built. They have CVXPY's names, and keep it convex.

    from proofcheck import convex as cp

    def hinge(y, u):
        return cp.sum(cp.pos(1 - cp.multiply(2 * y - 1, u)))

`y` is an array of bits, and `u` an array of scores. Each piece works on arrays, entry by entry.
"""

import builtins
import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product
from numbers import Rational, Real
from typing import Any, NoReturn

import numpy as np

from proofcheck.errors import InputError
from proofcheck.kernel.surrogates.certificate import Affine, Term

__all__ = [
    *("abs", "exp", "log_sum_exp", "logistic", "max", "maximum", "mean", "multiply", "neg"),
    *("pos", "square", "sum", "sum_squares"),
]

MAX_PIECES = 256  # of one maximum, once the maxima inside it are multiplied out


class NotConvex(InputError):
    """An expression is not convex by the way in which it is built."""


def _number(x: Any) -> Fraction:
    if isinstance(x, Rational):
        return Fraction(int(x.numerator), int(x.denominator))
    if not isinstance(x, Real | np.bool_) or not math.isfinite(x):
        raise InputError(f"a surrogate is built from finite numbers and scores; got {x!r:.60}")
    simple = Fraction(float(x)).limit_denominator(10**6)
    return simple if math.isclose(simple, x, rel_tol=1e-14) else Fraction(str(float(x)))


@dataclass(frozen=True, eq=False)
class Convex:
    """An affine function of the scores, plus some convex terms."""

    linear: Affine
    terms: tuple[Term, ...] = ()

    # A link may compare affine functions. It is then told which way each comparison goes.
    is_positive: Callable[[Affine], bool] | None = None

    def like(self, other: Any) -> "Convex":
        if isinstance(other, Convex):
            return other
        return Convex((*(0 * x for x in self.linear[:-1]), _number(other)), (), self.is_positive)

    def __add__(self, other: Any) -> "Convex":
        if isinstance(other, np.ndarray):
            return NotImplemented
        linear = tuple(a + b for a, b in zip(self.linear, self.like(other).linear))
        return Convex(linear, self.terms + self.like(other).terms, self.is_positive)

    def __mul__(self, other: Any) -> "Convex":
        if isinstance(other, np.ndarray):
            return NotImplemented
        if isinstance(other, Convex):
            raise NotConvex("a product of two expressions in the scores need not be convex")
        if (factor := _number(other)) < 0 and self.terms:
            raise NotConvex(
                "a convex piece is subtracted or has a negative factor, so it is concave"
            )
        terms = tuple(x._replace(weight=factor * x.weight) for x in self.terms if factor)
        return Convex(tuple(factor * x for x in self.linear), terms, self.is_positive)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Convex":
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + other * -1

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> "Convex":
        if isinstance(other, Convex):
            other.__rtruediv__(self)
        return self * (1 / _number(other))

    def __rtruediv__(self, other: Any) -> NoReturn:
        raise NotConvex("a division by an expression in the scores need not be convex")

    def __pow__(self, exponent: Any) -> "Convex":
        if exponent not in (1, 2):
            raise NotConvex(f"the only power is the square; got the exponent {exponent!r}")
        return self if exponent == 1 else _square(self)

    def __abs__(self) -> "Convex":
        if self.is_positive:
            return self if self > 0 else -self
        return self.like(_maximum(self, -self))

    def __gt__(self, other: Any) -> bool:
        if not self.is_positive:
            raise NotConvex("it compares scores, which need not keep it convex; use pos or maximum")
        if self.terms or self.like(other).terms:
            raise InputError("a link may only compare linear functions of the scores")
        return self.is_positive((self - other).linear)

    def __lt__(self, other: Any) -> bool:
        return self.like(other) > self

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __eq__(self, other: object) -> bool:
        return self >= other and self <= other

    def __bool__(self) -> bool:
        return not self == 0  # noqa: SIM201

    def __float__(self) -> NoReturn:
        raise NotConvex("a score is used as a float; use the pieces in proofcheck.convex")

    __hash__ = None  # type: ignore[assignment]

    def pieces(self) -> list[Affine]:
        """Return affine functions of which this is the largest."""
        if any(term.kind != "max" for term in self.terms):
            raise InputError("a smooth piece inside another piece is not supported")
        if math.prod(len(term.parts) for term in self.terms) > MAX_PIECES:
            raise InputError(f"a maximum of sums of maxima is limited to {MAX_PIECES} pieces")
        scaled = ([[x.weight * a for a in part] for part in x.parts] for x in self.terms)
        return [tuple(map(builtins.sum, zip(self.linear, *parts))) for parts in product(*scaled)]  # type: ignore[arg-type]

    def affine(self) -> Affine:
        if self.terms:
            raise InputError("a smooth piece takes an affine function of the scores")
        return self.linear


def _term(kind: str, like: Convex, parts: list[Affine]) -> Convex:
    return Convex(like.like(0).linear, (Term(kind, Fraction(1), tuple(parts)),), like.is_positive)


def _maximum(*xs: Any) -> Any:
    if (like := next((x for x in xs if isinstance(x, Convex)), None)) is None or like.is_positive:
        return builtins.max(xs)
    pieces = dict.fromkeys(piece for x in xs for piece in like.like(x).pieces())
    return _term("max", like, sorted(pieces, key=any))


def _square(x: Any) -> Any:
    if not isinstance(x, Convex):
        return x * x
    pieces = sorted(x.pieces(), key=any)
    if len(pieces) == 2 and not any(a + b for a, b in zip(*pieces)):  # the square of abs
        pieces.pop()
    if len(pieces) > 2 or (len(pieces) == 2 and any(pieces[0])):
        raise NotConvex("a square is of an affine function, or of its abs or pos")
    return _term("square", x, pieces)


def _smooth(kind: str, *xs: Any) -> Convex:
    if (like := next((x for x in xs if isinstance(x, Convex)), None)) is None:
        raise InputError(f"{kind} of a constant is not rational; leave that constant out")
    return _term(kind, like, [like.like(x).affine() for x in xs])


def _entries(x: Any) -> list[Any]:
    return list(
        np.asarray(
            x if hasattr(x, "__len__") or not hasattr(x, "__iter__") else list(x), dtype=object
        ).ravel()
    )


def _each(function: Callable[..., Any], *xs: Any) -> Any:
    return np.frompyfunc(function, len(xs), 1)(*xs)


def maximum(*xs: Any) -> Any:
    """Return the largest of the arguments, entry by entry."""
    return _each(_maximum, *xs)


def max(x: Any) -> Any:
    """Return the largest entry."""
    return _maximum(*_entries(x))


def pos(x: Any) -> Any:
    return maximum(x, 0)


def neg(x: Any) -> Any:
    return pos(multiply(x, -1))


def abs(x: Any) -> Any:
    return _each(builtins.abs, x)


def multiply(x: Any, y: Any) -> Any:
    return _each(lambda a, b: a * b, x, y)


def sum(x: Any) -> Any:
    return reduce(lambda a, b: a + b, _entries(x), 0)


def mean(x: Any) -> Any:
    return sum(entries := _entries(x)) * Fraction(1, len(entries))


def square(x: Any) -> Any:
    return _each(_square, x)


def sum_squares(x: Any) -> Any:
    return sum(square(x))


def exp(x: Any) -> Any:
    return _each(lambda a: _smooth("exp", a), x)


def logistic(x: Any) -> Any:
    """Return log(1 + exp(x))."""
    return _each(lambda a: _smooth("log-sum-exp", 0, a), x)


def log_sum_exp(x: Any) -> Any:
    return _smooth("log-sum-exp", *_entries(x))

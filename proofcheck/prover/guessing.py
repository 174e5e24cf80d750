"""Guessing a closed form in n from a run of exact values."""

import math
import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import gcd

from flint import fmpz_mat, fmpz_poly

from proofcheck.formulas import trees
from proofcheck.formulas.printing import as_text
from proofcheck.formulas.trees import filled, from_sympy, total
from proofcheck.kernel.expression import STRICT, Expression, parse
from proofcheck.model.arithmetic import Formula, Number, bound_at, exact

MAX_DEGREE = 4
BoundsBySize = Mapping[int, tuple[Fraction, Fraction | None]]
Points = Sequence[tuple[int, Fraction]]


def guess_formula(values: Mapping[int, Number], *, exceptions: bool = False) -> str | None:
    """Return a formula that gives each value at its n, spelt as `bound` takes it, or None.

    It is a ratio of polynomials, perhaps with a term in 2^-n, or one such for each parity. It is
    fitted to the first values alone, and at least two further ones must agree; one is enough if
    all its coefficients are single digits. With `exceptions` it may miss the smallest n.
    """
    points = sorted((n, exact(value)) for n, value in values.items())
    found = guess_with_exceptions({n: (value, value) for n, value in points})
    return found[0] if found and (exceptions or found[1] == points[0][0]) else None


def _guessed(points: Points) -> str | None:
    if formula := _fitted(points, spare=2) or _fitted(points, spare=1, largest=9, fewest=3):
        return formula
    even, odd = (_fitted([p for p in points if p[0] % 2 == r], spare=1, largest=99) for r in (0, 1))
    return by_remainder([even, odd]) if even and odd else None


def fit_ratio(points: Points) -> str:
    """Fit a ratio of polynomials to the points with two to spare, or raise `ValueError`."""
    if formula := _fitted(points, spare=2, largest=10**12, halving=False):
        return formula
    raise ValueError("no ratio of polynomials fits")


def by_remainder(formulas: Sequence[str]) -> str:
    """Return one formula that equals formulas[r] where n has the remainder r."""
    period = len(formulas)
    if len(set(formulas)) == 1:
        return formulas[0]
    if rounded := _with_floor(formulas):
        return rounded
    terms = (
        filled(_indicator(r, period) + "*x", x=parse(x, ["n"])) for r, x in enumerate(formulas)
    )
    return as_text(total(terms))


def _indicator(r: int, period: int) -> str:
    """Return a formula that is 1 where n has the remainder r, and 0 elsewhere."""
    if period == 2:
        return "(1 - (-1)^n)/2" if r else "(1 + (-1)^n)/2"
    return f"(floor((n - {r})/{period}) - floor((n - {r + 1})/{period}))"


def _with_floor(formulas: Sequence[str]) -> str | None:
    """Return floor(p(n))/q(n), if the formulas over q(n) differ only by constants."""
    import sympy

    n, operations = sympy.Symbol("n"), {**STRICT, "/": operator.truediv, "^": operator.pow}
    values = [
        sympy.sympify(Formula.parse(x, ["n"]).evaluate({"n": n}, operations)) for x in formulas
    ]
    if not all(value.is_rational_function(n) for value in values):
        return None
    gaps = [sympy.factor(value - values[0]) for value in values]
    below = sympy.denom(next(filter(None, gaps), sympy.S.One)).as_content_primitive()[1]
    for scale in range(1, 13):
        tops = [sympy.cancel(value * scale * below) for value in values]
        if all(top.is_polynomial(n) and sympy.expand(top - tops[0]).is_Number for top in tops):
            largest = max(tops, key=lambda top: top.subs(n, 0))
            sizes = range(12 * len(tops))
            if all(
                sympy.floor(largest.subs(n, k)) == tops[k % len(tops)].subs(n, k) for k in sizes
            ):
                top, bottom = (from_sympy(sympy.factor(x)) for x in (largest, scale * below))
                return as_text(filled("floor(top)/bottom", top=top, bottom=bottom))
    return None


def guess_with_exceptions(bounds: BoundsBySize) -> tuple[str, int] | None:
    """Return a guess and the n from which it fits. It may miss the smaller half of the sizes."""
    sizes = sorted(bounds)
    for first in sizes[: len(sizes) // 2 + 1]:
        if formula := guess_within({n: bounds[n] for n in sizes if n >= first}):
            return formula, first
    return None


def guess_within(bounds: BoundsBySize) -> str | None:
    """Return a guess that fits the exact values, and lies within the bounds at every other n."""
    if any(math.inf in pair for pair in bounds.values()):
        return None
    formula = _guessed(sorted((n, low) for n, (low, high) in bounds.items() if low == high))
    for n, (lower, upper) in bounds.items() if formula else ():
        if (value := bound_at(str(formula), n)) < lower or (upper is not None and value > upper):
            return None
    return formula


def _fitted(
    points: Points, spare: int, largest: int = 10**6, fewest: int = 1, halving: bool = True
) -> str | None:
    """Return the simplest (p(n) + r(n)·2^-n)/q(n) that fits. A shape counts each one's terms."""
    lengths = range(MAX_DEGREE + (2 if halving else 4))
    shapes = sorted(
        product(lengths[1:], lengths[: 3 if halving else 1], lengths[1:]),
        key=lambda s: (sum(s), s[1]),
    )
    for shape in shapes:
        if not fewest <= (unknowns := sum(shape) - 1) <= len(points) - spare:
            continue
        rows = [_equation(n, value, shape) for n, value in points]
        basis, dimension = fmpz_mat(rows[:unknowns]).nullspace()
        solution = [int(basis[k, 0]) for k in range(sum(shape))]
        if dimension != 1 or any(sum(a * x for a, x in zip(row, solution)) for row in rows):
            continue
        common = gcd(*solution)
        terms = (x // common for x in solution)
        p, r, q = (fmpz_poly([next(terms) for _ in range(length)]) for length in shape)
        has_pole = q == 0 or any(root >= min(points[0][0], 20) for root, _ in q.roots())
        if not has_pole and max(map(abs, solution)) <= largest * common:
            return as_text(total([_ratio(p, q), _ratio(r, q, filled("2^-n"))]))
    return None


def _equation(n: int, value: Fraction, shape: tuple[int, ...]) -> list[int]:
    scales = value.denominator << n, value.denominator, -value.numerator << n
    return [scale * n**power for scale, length in zip(scales, shape) for power in range(length)]


def _ratio(top: fmpz_poly, bottom: fmpz_poly, *times: Expression) -> Expression:
    """Return a ratio of polynomials in lowest terms, with both of them in factors."""
    if top == 0:
        return trees.ZERO
    common = top.gcd(bottom)
    (a, above), (b, below) = (top // common).factor(), (bottom // common).factor()
    return trees.product(Fraction(int(a), int(b)), [*_factors(above), *times], _factors(below))


def _factors(factors: list[tuple[fmpz_poly, int]]) -> list[Expression]:
    written = (trees.power(trees.polynomial(list(map(int, p))), k) for p, k in factors)
    return sorted(written, key=lambda factor: len(as_text(factor)))

"""Guessing a closed form in n from a run of exact values."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import gcd

from flint import fmpz_mat, fmpz_poly

from proofcheck.model.arithmetic import Number, bound_at, exact

MAX_DEGREE = 4
Points = Sequence[tuple[int, Fraction]]


def guess_formula(values: Mapping[int, Number]) -> str | None:
    """A conjecture that gives each value at its n, in the spelling of `bound`; or None.

    It is a ratio of polynomials, perhaps with a term in 2^-n, or one such for each parity. It is
    fitted to the first values alone, and at least two further ones must agree; one is enough if
    all its coefficients are single digits.
    """
    points = sorted((n, exact(value)) for n, value in values.items())
    if formula := _fitted(points, spare=2) or _fitted(points, spare=1, largest=9, fewest=3):
        return formula
    even, odd = (_fitted([p for p in points if p[0] % 2 == r], spare=1, largest=99) for r in (0, 1))
    if even and odd:
        return f"(1 + (-1)^n)/2 * ({even}) + (1 - (-1)^n)/2 * ({odd})"
    return None


def guess_within(bounds: Mapping[int, tuple[Fraction, Fraction | None]]) -> str | None:
    """From the values that are exact. It must also lie within the bounds at every other n."""
    formula = guess_formula({n: lower for n, (lower, upper) in bounds.items() if lower == upper})
    for n, (lower, upper) in bounds.items() if formula else ():
        if (value := bound_at(str(formula), n)) < lower or (upper is not None and value > upper):
            return None
    return formula


def _fitted(points: Points, spare: int, largest: int = 10**6, fewest: int = 1) -> str | None:
    """The simplest value·q(n) = p(n) + r(n)·2^-n. A shape is the numbers of terms of p, r and q."""
    lengths = range(MAX_DEGREE + 2)
    shapes = sorted(product(lengths[1:], lengths[:3], lengths[1:]), key=lambda s: (sum(s), s[1]))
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
        has_pole = q == 0 or any(root >= 2 for root, _ in q.roots())
        if not has_pole and max(map(abs, solution)) <= largest * common:
            return _written(p, r, q)
    return None


def _equation(n: int, value: Fraction, shape: tuple[int, ...]) -> list[int]:
    scales = value.denominator << n, value.denominator, -value.numerator << n
    return [scale * n**power for scale, length in zip(scales, shape) for power in range(length)]


def _written(p: fmpz_poly, r: fmpz_poly, q: fmpz_poly) -> str:
    if r == 0:
        return _ratio(p, q)
    factor = _ratio(r, q)
    halving = f"{factor.removeprefix('-')} * 2^-n".removeprefix("1 * ")
    return f"{_ratio(p, q)} {'-' if factor[0] == '-' else '+'} {halving}".removeprefix("0 + ")


def _ratio(top: fmpz_poly, bottom: fmpz_poly) -> str:
    if top == 0:
        return "0"
    common = top.gcd(bottom)
    (a, above), (b, below) = (top // common).factor(), (bottom // common).factor()
    scale = Fraction(int(a), int(b))
    numerator, denominator = (
        _factors(abs(scale.numerator), above),
        _factors(scale.denominator, below),
    )
    text = "-" * (scale < 0) + ("*".join(numerator) or "1")
    if len(denominator) > 1:
        return f"{text}/({'*'.join(denominator)})"
    return "/".join([text, *denominator])


def _factors(number: int, factors: list[tuple[fmpz_poly, int]]) -> list[str]:
    def one(polynomial: fmpz_poly, power: int) -> str:
        text = str(polynomial).replace("x", "n")
        text = re.sub(r"\+ \(-(\d+)\)", r"- \1", text).replace(" 1*n", " n")
        return (text if text == "n" else f"({text})") + f"^{power}" * (power > 1)

    ordered = sorted(factors, key=lambda factor: len(str(factor[0])))
    return [str(number)] * (number > 1) + [one(*factor) for factor in ordered]

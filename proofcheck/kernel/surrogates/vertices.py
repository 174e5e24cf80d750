"""The finitely many scores that stand for all, if a surrogate is piecewise linear.

Some planes cut the scores into cells, on each of which the surrogate is affine and the link does
not change. If the planes have any vertex, then every cell is spanned by vertices and rays. The
surrogate must not fall along a ray. So under any distribution, and within any region of the link,
its least risk is reached at a vertex. Vertices and rays are found by intersecting all the planes.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from math import gcd

from ..errors import Rejected
from ..limits import MAX_INTERSECTIONS, common_denominator, require_at_most
from .certificate import Affine, Region, Term, Vector
from .definitions import affine

Equation = tuple[int, ...]  # without a common divisor, and with a positive first entry
Flat = tuple[Equation, ...]  # an intersection of planes, in reduced echelon form


def dot(left: Iterable[Fraction], right: Iterable[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(left, right) if a and b), Fraction(0))


def value_at(terms: Iterable[Term], point: Vector) -> Fraction:
    """Return the value at some scores and then 1. With 0 for the 1, it is the slope along a ray."""
    return sum((x.weight * max(dot(a, point) for a in x.parts) for x in terms), Fraction(0))


def vertices(
    surrogate: Sequence[Sequence[Term]], link: Sequence[Region], count: int
) -> list[Vector]:
    """Return every vertex, with a 1 after its scores. If there is none, planes uᵢ = 0 are added."""
    kinks = (pair for terms in surrogate for term in terms for pair in combinations(term.parts, 2))
    planes = {tuple(a - b for a, b in zip(*pair)) for pair in kinks}
    planes |= {margin for region in link for margin in region.margins}
    spanned: Flat = ()
    for plane in planes:
        spanned = _with(spanned, _whole((*plane[:-1], Fraction(0))))
    planes |= {affine(count, [(i, 1)]) for i in set(range(count)) - set(map(_pivot, spanned))}
    equations = frozenset(_whole(x) for x in [*planes, affine(count, constant=1)] if any(x))
    points = _lines(equations, count)
    for ray in (point for point in points if not point[-1]):
        for direction in ray, tuple(-x for x in ray):
            if any(value_at(terms, direction) < 0 for terms in surrogate):
                raise Rejected("the surrogate is not bounded below")
    return sorted(point for point in points if point[-1])


@lru_cache(maxsize=8)
def _lines(equations: frozenset[Equation], count: int) -> list[Vector]:
    """Return a point of each line in which some planes meet, with the constant as one more axis."""
    flats: set[Flat] = {()}
    for rank in range(1, count + 1):
        require_at_most(MAX_INTERSECTIONS, len(flats) * len(equations), "intersections of planes")
        smaller = (_with(flat, equation) for flat in flats for equation in equations)
        flats = {flat for flat in smaller if len(flat) == rank}
    points = []
    for flat in flats:
        (free,) = set(range(count + 1)) - set(map(_pivot, flat))
        solved = {_pivot(row): Fraction(-row[free], row[_pivot(row)]) for row in flat} | {
            free: Fraction(1)
        }
        points.append(tuple(solved[i] for i in range(count + 1)))
    return points


def _pivot(row: Equation) -> int:
    return next(i for i, x in enumerate(row) if x)


def _whole(plane: Affine) -> Equation:
    scale = common_denominator(x.denominator for x in plane)
    return _reduced([int(x * scale) for x in plane])


def _reduced(row: list[int]) -> Equation:
    divisor = gcd(*row) if row > [0] * len(row) else -gcd(*row) or 1
    return tuple(x // divisor for x in row)


def _with(flat: Flat, equation: Equation) -> Flat:
    for row in flat:
        equation = _cleared(equation, row)
    if not any(equation):
        return flat
    return tuple(sorted([equation, *(_cleared(row, equation) for row in flat)]))


def _cleared(row: Equation, other: Equation) -> Equation:
    """Return a combination of the two that is 0 at the other's pivot."""
    factor, scale = row[pivot := _pivot(other)], other[pivot]
    return _reduced([scale * a - factor * b for a, b in zip(row, other)]) if factor else row

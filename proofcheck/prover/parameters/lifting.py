"""Finding a witness for a range: the worst case at one point, written as formulas.

The point is in general position. So the sizes and counts there tell which formulas they stand for,
and the margins that are 0 there are equations for the masses.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from proofcheck.errors import InputError
from proofcheck.kernel.all_n.definitions import Group, Groups
from proofcheck.model.question import Question
from proofcheck.progress import Clock
from proofcheck.prover.families import (
    COLUMNS,
    FEW,
    LARGE,
    Line,
    Shape,
    best_masses,
    best_shape,
    fixed_line,
    generalised,
)
from proofcheck.prover.ranges import Point, Range
from proofcheck.worstcase.lp.approach import Approach

from .reading import setting_at
from .witnesses import RangedWitness

# At n = 24, these keep k, 2k, n - k and n - 2k apart, from each other and from small numbers.
GENERIC_COUNTS = (7, 17, 5, 4)
GENERIC_SHARES = [Fraction(x, 1009) for x in (241, 811, 523)]


def generic_points(span: Range) -> list[Point]:
    """Return a few points of a range, at `LARGE` labels if it has such."""
    known = {int(point["n"]) for point in span.points}
    for n in [LARGE, *sorted((n for n in known if n < 4 * LARGE), key=lambda n: abs(n - LARGE))]:
        for fixed_counts in [*(dict(zip(span.wholes, GENERIC_COUNTS[k:])) for k in range(4)), {}]:
            points = span.points_at(n, fixed_counts, GENERIC_SHARES) if n >= span.start else []
            if points:
                return points[:: len(points) // 4 or 1][:5]
    return []


def witness_near(span: Range, point: Point, clock: Clock) -> RangedWitness | None:
    """Return the best witness at a point, if it can be written for the values around it."""
    try:
        question = setting_at(span, point).at(int(point["n"]))
    except InputError:
        return None
    lifting = _Lifting(span, point)
    best = best_shape(question.on_top_sets() or question, lifting.shapes(question), clock)
    return best and lifting.witness(*best, clock)


class _Lifting:
    def __init__(self, span: Range, point: Point) -> None:
        self.span, self.subject, self.n = span, span.subject, int(point["n"])
        self.at = {span.term(name): value for name, value in point.items()}
        self.absent: list[Any] = []  # the sizes of the groups that are left out, with both signs
        patterns = ["{0}", "n - {0}", "n - 2*{0}", "2*{0}", "2*{0} - n", "2*n - 2*{0}"]
        self.counted = [span.term(x.format(name)) for name in span.wholes for x in patterns]

    def number(self, term: Any) -> Any:
        return (self.span.term("0") + term).subs(self.at)

    def shapes(self, question: Question) -> Iterator[Shape]:
        """Yield shapes whose groups are small or near a parameter, but for one that takes the rest.

        Those come first in which the labels that are left make no difference between the outputs.
        """
        near = {int(self.number(x)) + step for x in self.counted for step in (-1, 0, 1)}
        count, cutoff = (
            x and self.number(x) for x in (self.subject.rule.count, self.subject.cutoff)
        )
        near |= {int(count) - less for less in range(3)} if count else set()
        most = 2 if self.subject.rule.minimises and not self.subject.rule.is_mode else FEW
        choices = sorted({*range(most + 1), *(k for k in near if 0 <= k <= self.n)})
        shapes = []
        for others, place in product(product(choices, repeat=3), reversed(range(4))):
            b, e, m, _ = sizes = [*others[:place], self.n - sum(others), *others[place:]]
            large = sum(k > most for k in others)
            is_simple = large <= (2 if count else 1) and sum(k for k in others if k <= most) <= most
            if min(sizes) >= 0 and count in (None, b + e) and cutoff in (None, b + m) and is_simple:
                lines = list(map(fixed_line, sizes))
                lines[place] = Line(Fraction(1), Fraction(-sum(others)))
                shapes.append(
                    (
                        place in (1, 2),
                        sum(map(bool, sizes)),
                        sum(others),
                        tuple(sizes),
                        tuple(lines),
                    )
                )
        return iter({sizes: lines for *_, sizes, lines in sorted(shapes)}.values())

    def lifted(self, count: int, whole: Any) -> Any:
        """Return the simplest formula for a number of labels, which are some of `whole`."""
        forms = [self.span.term("0"), whole, *self.counted]
        nearest = min(forms, key=lambda form: abs(count - self.number(form)))
        return nearest + count - self.number(nearest)

    def witness(self, shape: Shape, found: Approach, clock: Clock) -> RangedWitness | None:
        n, present = self.span.term("n"), [g for g in range(4) if shape[g].at(self.n)]
        sizes = [self.lifted(size.at(self.n), n) for size in shape]
        if (count := self.subject.rule.count) is not None:
            part = int(sizes[0] == 0 or (sizes[1] != 0 and not sizes[1].is_number))
            sizes[part] = count - sizes[1 - part]
        last = max(
            (g for g in present if count is None or g > 1), key=lambda g: shape[g].slope, default=3
        )
        if self.subject.cutoff is not None:
            sizes[2], last = sizes[1], 3
        sizes[last] += n - sum(sizes)
        self.absent = [sign * sizes[g] for g in range(4) if g not in present for sign in (1, -1)]
        columns, kept = tuple(COLUMNS[g] for g in present), tuple(sizes[g] for g in present)
        if found.region.question.rule.uses_votes or self.subject.rule.minimises:
            return self._with_masses_in_n(shape, found, columns, kept, clock)
        used: dict[Any, Fraction] = {}
        for atoms in self._supports(found, [shape[g].at(self.n) for g in present]):
            masses = best_masses(found.region, [tuple(map(fixed_line, x)) for x in atoms], [])
            lifted = {tuple(map(self.lifted, x, kept)): p for x, p in zip(atoms, masses) if p}
            offsets = (count.as_coeff_Add()[0] for counts in lifted for count in counts)
            if lifted and max(map(abs, offsets)) <= FEW:  # a larger count is a share of its group
                used = lifted
                if masses[-1] == found.region.question.measure(*found.region.risks(found.limit)):
                    break
        return self._with_solved_masses(columns, kept, used) if used else None

    def _supports(self, found: Approach, sizes: list[int]) -> Iterator[list[tuple[int, ...]]]:
        """Yield ever richer lists of atoms. The first have all or none of each group."""
        corners = list(product(*((0, size) for size in sizes)))
        yield corners
        edges = (
            (*x[:g], abs(x[g] - 1), *x[g + 1 :]) for x, g in product(corners, range(len(sizes)))
        )
        yield list(dict.fromkeys([*corners, *edges]))
        yield [found.region.space.cells.counts[cell] for cell in found.limit]

    def _with_masses_in_n(
        self, shape: Shape, found: Approach, columns: Any, sizes: Any, clock: Clock
    ) -> RangedWitness | None:
        """Return a witness whose masses do not depend on the parameters."""
        if not (family := generalised(shape, found, 1, clock)):
            return None
        term = self.span.term
        atoms = family.variants[0]["atoms"]
        masses = {tuple(map(term, atom["relevant"])): term(atom["mass"][0]) for atom in atoms}
        return self._completed(columns, sizes, masses, [])

    def _with_solved_masses(
        self, columns: Any, sizes: Any, numbers: Mapping[Any, Fraction]
    ) -> RangedWitness | None:
        import sympy

        unknown = {counts: sympy.Dummy() for counts in numbers}
        here = {unknown[counts]: mass for counts, mass in numbers.items()}
        margins: list[Any] = []
        for counts, mass in unknown.items():
            groups = _groups(columns, sizes, counts)
            found = self.subject.rule.margins(groups, int) | self.subject.assumption_margins(groups)
            values = [mass * margin() for margin in found.values()]
            margins = [x + y for x, y in zip(values, margins)] if margins else values
        tight = [x for x in margins if self.number(x).subs(here) == 0]
        solutions = sympy.linsolve([sum(here) - 1, *tight], list(here))
        if not solutions:
            return None
        solved = dict(zip(here, (x.subs(here) for x in next(iter(solutions)))))
        masses = {counts: sympy.factor(solved[mass]) for counts, mass in unknown.items()}
        return self._completed(columns, sizes, masses, [x.subs(solved) for x in margins])

    def _completed(
        self, columns: Any, sizes: Any, masses: Mapping[Any, Any], margins: list[Any]
    ) -> RangedWitness:
        import sympy

        atoms = [(_groups(columns, sizes, counts), mass) for counts, mass in masses.items()]
        chosen = ([str(g) for g, x in enumerate(columns) if x[side]] for side in (0, 1))
        risk, least = (sum(p * self.subject.loss.of(x, h) for x, p in atoms) for h in chosen)
        value = self.span.text(risk - least)
        if self.subject.ratio:
            value = "unbounded" if self.number(least) == 0 else self.span.text(risk / least)
        counts = [k for groups, _ in atoms for group in groups.values() for k in group[:2]]
        counts += [x for groups, _ in atoms for x in self.subject.size_margins(groups)]
        needed = dict.fromkeys([*sizes, *self.absent, *counts, *masses.values(), *margins])
        limits = dict.fromkeys(
            self.span.text(x) for x in map(sympy.factor, needed) if not x.is_number
        )
        below = [sympy.denom(sympy.factor(x)) for x in [*masses.values(), risk - least]]
        factors = (x for bottom in below for x, _ in sympy.factor_list(bottom)[1])
        divisors = dict.fromkeys(self.span.text(x if self.number(x) > 0 else -x) for x in factors)
        return RangedWitness(
            columns, sizes, tuple(masses.items()), value, tuple(limits), tuple(divisors)
        )


def _groups(columns: Sequence[Any], sizes: Sequence[Any], counts: Sequence[Any]) -> Groups:
    parts = enumerate(zip(columns, sizes, counts))
    return {str(g): Group(k, size - k, bool(h)) for g, ((h, _), size, k) in parts}

"""Finding witnesses for every n: the worst case at one large n, written as formulas in n.

The groups keep their shape as n grows, and each atom keeps its few relevant, or few irrelevant,
labels in each group. The best masses on those atoms are computed for a run of n, and guessed.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

from proofcheck.formulas import trees
from proofcheck.formulas.printing import as_text
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.expression import parse
from proofcheck.kernel.one_n.forms import Form, combination
from proofcheck.model.arithmetic import UNBOUNDED, level_at
from proofcheck.model.assumptions import Cardinality, EachSize, Gap
from proofcheck.model.question import Question
from proofcheck.model.rule import Case, Decision
from proofcheck.model.rules.labelwise import Threshold
from proofcheck.progress import Clock
from proofcheck.worstcase.lp.approach import Approach, simplified
from proofcheck.worstcase.lp.best_found import BestFound
from proofcheck.worstcase.lp.program import Program, clearly_above
from proofcheck.worstcase.lp.region import Region
from proofcheck.worstcase.lp.space import Point

from .guessing import by_remainder, fit_ratio

LARGE = 24  # the n at which shapes are compared; every period divides it
FEW = 3  # labels; a larger count in an atom may well be a share of n
MAX_POINTS = 16  # values of n from which a mass is guessed
SHARES = [Fraction(1, 2), Fraction(1, 3), Fraction(2, 3), Fraction(1, 4), Fraction(3, 4)]
COLUMNS = [(1, 1), (1, 0), (0, 1), (0, 0)]  # b, e, m and z: in the prediction, and in the rival


class Line(NamedTuple):
    """slope·n + offset: a number of labels."""

    slope: Fraction
    offset: Fraction

    def at(self, n: int) -> int:
        return int(self.slope * n + self.offset)

    def __str__(self) -> str:
        scale = math.lcm(self.slope.denominator, self.offset.denominator)
        top = trees.polynomial([self.offset * scale, self.slope * scale])
        return as_text(trees.product(Fraction(1, scale), [top]))


def fixed_line(count: int) -> Line:
    return Line(Fraction(0), Fraction(count))


Shape = tuple[Line, ...]  # the sizes of b, e, m and z
RelevantCounts = tuple[Line, ...]  # of the relevant labels in each group that is not empty


class Candidates(NamedTuple):
    """These families, in the kernel's format, may serve the large n of one remainder.

    They all tend to one limit, whose regret is `value`. Each breaks its ties in another way.
    """

    remainder: int
    step: int
    variants: list[dict[str, Any]]
    value: str


def _atoms(limit: dict[tuple[str, ...], str], nudge: dict[tuple[str, ...], str]) -> Iterator[Any]:
    for counts in limit | nudge:
        mass = limit.get(counts, "0")
        end, start = (parse(x, ["n"]) for x in (nudge.get(counts, "0"), mass))
        slope = as_text(end if mass == "0" else trees.call("-", end, start))
        yield {"relevant": list(counts), "mass": [mass, slope] if nudge else [mass]}


def find_families(question: Question, clock: Clock) -> tuple[list[Candidates], str] | None:
    """Return a family for each remainder of n, and one formula for their regret."""
    subject = Subject(**question.names)
    if not (
        best := best_shape(replace(question, n=LARGE), _shapes(question, subject, LARGE), clock)
    ):
        return None
    slopes = [size.slope for size in best[0]]
    step, families = max(slope.denominator for slope in slopes), []
    for n in range(LARGE, LARGE + step):
        alike = (s for s in _shapes(question, subject, n) if [x.slope for x in s] == slopes)
        found = best if n == LARGE else best_shape(replace(question, n=n), alike, clock)
        if not found or not (family := generalised(*found, step, clock)):
            return None
        families.append(family)
    return families, by_remainder([family.value for family in families])


def _shapes(question: Question, subject: Subject, n: int) -> Iterator[Shape]:
    """Yield shapes in which one or two groups grow with n, those with few other labels first."""
    count, minimises = subject.rule.count, subject.rule.minimises and not subject.rule.is_mode
    levels = [
        math.ceil(level_at(a.level, n))
        for a in question.given
        if isinstance(a, Cardinality | EachSize)
    ]
    most = (2 if minimises else 3) + (count or 0) * 2 + min(max(levels, default=0), 3)
    shapes = []
    for others in product(range(min(most, LARGE // 2) + 1), repeat=3):
        for place in range(4) if sum(others) <= most else ():
            sizes = list(map(fixed_line, others))
            shapes.append(
                (*sizes[:place], Line(Fraction(1), Fraction(-sum(others))), *sizes[place:])
            )
    # A threshold of p/q is worst on a block of q labels, of which p are relevant.
    for (block, growing), size in product(permutations(range(4), 2), _denominators(question, most)):
        parts = {block: fixed_line(size), growing: Line(Fraction(1), Fraction(-size))}
        shapes.append(tuple(parts.get(place, fixed_line(0)) for place in range(4)))
    for pair, share, more in (
        product(combinations(range(4), 2), SHARES, (0, 1)) if not subject.rule.minimises else ()
    ):
        if more and (share * n).denominator == 1:
            continue
        offset = math.floor(share * n) + more - share * n
        parts = dict(zip(pair, [Line(share, offset), Line(1 - share, -offset)]))
        shapes.append(tuple(parts.get(place, fixed_line(0)) for place in range(4)))
    shapes.sort(
        key=lambda shape: (
            sum(x.slope > 0 for x in shape),
            sum(x.offset for x in shape if not x.slope),
        )
    )

    def has_size(count: int | None, *parts: Line) -> bool:
        return count is None or (
            not any(x.slope for x in parts) and sum(x.offset for x in parts) == count
        )

    return (
        s for s in shapes if has_size(count, s[0], s[1]) and has_size(subject.cutoff, s[0], s[2])
    )


def _denominators(question: Question, most: int) -> list[int]:
    """Return the block sizes that a threshold, its error and a gap suggest, if above `most`."""
    if not isinstance(question.rule, Threshold):
        return []
    level = level_at(question.rule.level, LARGE)
    levels = [level - question.tolerance, level + question.tolerance]
    levels += [
        Fraction(1, 2) - level_at(a.level, LARGE) for a in question.given if isinstance(a, Gap)
    ]
    return sorted({x.denominator for x in levels if most < x.denominator < LARGE})


def _region(question: Question, shape: Shape, ways: Sequence[int]) -> Region:
    """Return a shape's region. A gap or mode is at the prediction (way 0) or the rival (way 1)."""
    columns = [column for column, size in zip(COLUMNS, shape) for _ in range(size.at(question.n))]
    outputs = list(zip(*columns))
    case = Case(Decision(outputs[0]), outputs[1], tuple(outputs[way] for way in ways))
    return Region(question, case, "average")


def best_shape(
    question: Question, shapes: Iterable[Shape], clock: Clock
) -> tuple[Shape, Approach] | None:
    if not question.ratio:
        return _best_at_rate(question, shapes, clock)
    best, rate, shapes = None, Fraction(0), list(shapes)
    while rate != UNBOUNDED:  # Dinkelbach's method, as at one n
        found = _best_at_rate(replace(question, rate=rate), shapes, clock)
        if not found or found[1].value <= 0:
            break
        best, rate = found, question.measure(*found[1].region.risks(found[1].limit))
    return best


def _best_at_rate(
    question: Question, shapes: Iterable[Shape], clock: Clock
) -> tuple[Shape, Approach] | None:
    """Return the first shape that has the highest `_merit` at this n, with its witness."""
    best: tuple[Shape, Approach] | None = None
    choices = product(shapes, product((0, 1), repeat=len(question.disjunctions)))
    for shape, ways in clock.each(list(choices), "comparing witnesses"):
        region, best_found, floor = _region(question, shape, ways), BestFound(), Fraction(-1)
        if best:  # an equal regret is of interest as long as the best has a flaw
            floor = best[1].value - (0 if all(_merit(best[1])[1:]) else Fraction(1, 10**6))
        if region.space.compare_maximum(region.objective, floor) <= 0:
            continue
        program = region.program()
        if not clearly_above(program.estimate.value, floor):
            continue
        if question.rule.uses_votes or program.solution[0].bound is not None:
            best_found.learn_from(region, program)
        if best_found.best and best_found.best.value > floor:
            found = simplified(best_found.best)
            best = (shape, found) if not best or _merit(found) > _merit(best[1]) else best
    return best


def _merit(found: Approach) -> tuple[Fraction, bool, bool]:
    """Return what a witness is ranked by: its regret, then simple atoms, then having no tie.

    An atom is simple if it has few or nearly all of the labels of each group.
    """
    space = found.region.space
    sides = (
        min(k, len(g) - k)
        for cell in found.limit
        for g, k in zip(space.groups, space.cells.counts[cell])
    )
    return found.value, max(sides) <= FEW, found.tie_free


def generalised(shape: Shape, found: Approach, step: int, clock: Clock) -> Candidates | None:
    question = found.region.question
    sizes = [size for size in shape if size.at(question.n)]

    def lifted(cell: int) -> RelevantCounts:
        return tuple(
            fixed_line(count)
            if 2 * count <= size.at(question.n)
            else Line(size.slope, size.offset + count - size.at(question.n))
            for size, count in zip(sizes, found.region.space.cells.counts[cell])
        )

    atoms, votes = list(map(lifted, found.limit)), list(found.votes.values())
    ways = [int(x != found.region.case.decision.output) for x in found.region.case.choices]
    runs: list[list[tuple[int, Fraction]]] = [[] for _ in range(len(atoms) + 1)]
    for n in clock.each(range(question.n, question.n + step * MAX_POINTS, step), "guessing masses"):
        if not (numbers := best_masses(_region(replace(question, n=n), shape, ways), atoms, votes)):
            return None
        for run, number in zip(runs, numbers):
            run.append((n, number))
        with suppress(ValueError):
            masses = list(map(fit_ratio, runs[:-1]))
            value = "unbounded" if numbers[-1] == UNBOUNDED else fit_ratio(runs[-1])
            groups = [
                {"size": str(size), "predicted": bool(h), "rival": bool(g)}
                for size, (h, g) in zip(shape, COLUMNS)
                if size.at(n)
            ]
            limit = {
                tuple(map(str, atom)): mass for atom, mass in zip(atoms, masses) if mass != "0"
            }
            nudge = {tuple(map(str, lifted(cell))): str(mass) for cell, mass in found.nudge.items()}
            prediction = tuple(
                str(group["size"]) if group["predicted"] else "0" for group in groups
            )
            nudges = [{}, {prediction: "1"}, nudge]
            variants = [{"groups": groups, "atoms": list(_atoms(limit, x))} for x in nudges]
            return Candidates(question.n % step, step, variants, value)
    return None


def best_masses(
    region: Region, atoms: Sequence[RelevantCounts], votes: list[Fraction]
) -> list[Fraction]:
    """Return the best masses on these atoms, followed by their regret or ratio."""
    question = region.question
    best, rate = list[Fraction](), Fraction(0 if question.ratio else 1)
    while rate != UNBOUNDED:
        at_rate = Region(replace(question, rate=rate), region.case, region.symmetry)
        if not (found := _masses_at_rate(at_rate, atoms, votes)):
            return best
        masses, point = found
        if question.ratio and region.space.value(at_rate.objective, point) <= 0:
            return best
        best = [*masses, rate := question.measure(*region.risks(point))]
        if not question.ratio:
            break
    return best


def _masses_at_rate(
    region: Region, atoms: Sequence[RelevantCounts], votes: list[Fraction]
) -> tuple[list[Fraction], Point] | None:
    """Return the best masses on these atoms, and their point. Earlier atoms get most in a tie."""
    space, n = region.space, region.question.n
    cells = [space.cells.counts.index(tuple(count.at(n) for count in atom)) for atom in atoms]
    masses: list[Form] = [
        space.cells.size(cell) * space.chance(dict(enumerate(space.cells.representatives[cell])))
        for cell in cells
    ]
    constraints = dict(region.with_fixed_votes(dict(zip(region.pairs, votes))).constraints)
    constraints["support"] = combination((1, mass) for mass in masses) - space.one()
    value = Program(space, region.objective, constraints).solution[0].bound
    if value is None:
        return None
    constraints["regret"] = region.objective - value * space.one()
    preference = combination((Fraction(1, 1000**k), mass) for k, mass in enumerate(masses))
    point = Program(space, preference, constraints).solution[1]
    return [point.get(cell, Fraction(0)) for cell in cells], point

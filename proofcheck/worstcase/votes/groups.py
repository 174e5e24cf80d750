"""A search for witnesses over three groups of like labels, whose cost does not grow with 2^n.

Each labelling has all or none of each group. With the votes between the groups fixed, the best
masses solve a small linear program. So the search moves the votes, and the sizes of the groups.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, combinations, islice, pairwise, permutations, product, takewhile
from typing import Any, NamedTuple

import numpy as np

from proofcheck.model.outputs import Output, ranking_of
from proofcheck.model.question import Question
from proofcheck.model.rule import Case, Decision
from proofcheck.progress import Clock
from proofcheck.worstcase.lp.best_found import BestFound
from proofcheck.worstcase.lp.highs import propose
from proofcheck.worstcase.lp.region import Region, contest
from proofcheck.worstcase.lp.space import CornerSpace

GROUPS = 3
IMPOSSIBLE = 1e9  # the shortfall of votes that no distribution casts
GRID = (0.0, 0.3, 0.5, 0.7, 1.0)  # of each vote, from which a local search starts
TRIED, CLIMBED = 8, 3  # of the cases that are suggested; of the best shapes, to move their sizes


class Shape(NamedTuple):
    """For each group, its size and its column: its bit or place in each output of a case."""

    sizes: tuple[int, ...]
    columns: tuple[tuple[int, ...], ...]

    def moved(self, step: int) -> Iterator["Shape"]:
        """Yield the shapes in which so many labels have changed their group."""
        for source, target in permutations(range(len(self.sizes)), 2):
            sizes = list(self.sizes)
            sizes[source], sizes[target] = sizes[source] - step, sizes[target] + step
            if sizes[source] >= 0 and sizes[target] < sum(sizes):
                yield self._replace(sizes=tuple(sizes))

    def region(self, question: Question) -> Region:
        ends = pairwise([0, *accumulate(self.sizes)])
        groups = tuple(tuple(range(start, end)) for start, end in ends if start < end)
        prediction, rival, *choices = zip(
            *(column for column, size in zip(self.columns, self.sizes) for _ in range(size))
        )
        if not question.rule.outputs.has_groups:
            prediction, rival = map(_ranking_by, (prediction, rival))
        case = Case(Decision(prediction), rival, tuple(choices))
        return Region(question, case, "average", CornerSpace(groups))


def search_groups(
    question: Question, best: BestFound, clock: Clock, *, near: Sequence[Case] | None = None
) -> None:
    """Offer the best distributions that are found. They start from the cases in `near`, if any."""
    task = f"n = {question.n}: searching over groups"
    values: dict[Shape, tuple[float, Any]] = {}
    region_of = cache(lambda shape: shape.region(question))

    def ranked(shapes: Iterable[Shape]) -> list[Shape]:
        listed = list(dict.fromkeys(shapes))
        new = [shape for shape in listed if shape not in values]
        for shape in clock.each(new, task):
            values[shape] = _best_votes(region_of(shape))
        return sorted(values.keys() & listed, key=lambda shape: (-values[shape][0], shape))

    def offer(shape: Shape) -> None:
        region = region_of(shape)
        best.try_votes(region, dict(zip(region.pairs, values[shape][1])))

    starts = list(_starts(question) if near is None else islice(_shapes_of(near), TRIED))
    # Some witness is found even if there is no time, so that there is something to show.
    for shape in takewhile(lambda _: not best.best, starts):
        values[shape] = _best_votes(region_of(shape))
        offer(shape)
    for shape in ranked(starts)[:CLIMBED]:
        step = max(1, question.n // 8)
        while step:
            better = ranked([shape, *shape.moved(step)])[0]
            is_gain = values[better][0] > values[shape][0] + 1e-7
            shape, step = (better, step) if is_gain else (shape, step // 2)
        offer(shape)


def _starts(question: Question) -> Iterator[Shape]:
    """Yield each choice of columns, with one small group or with equal sizes."""
    n, sides = question.n, list(product((1, 0), repeat=len(question.disjunctions)))
    kinds: Iterable[Iterable[tuple[int, ...]]]
    if question.rule.outputs.has_groups:
        kinds = combinations(product((1, 0), repeat=2), GROUPS)
    else:
        kinds = (enumerate(order) for order in islice(permutations(range(GROUPS)), 1, None))
    uneven = [1, (n - 1) // 2, n // 2]
    all_sizes = [(*uneven[k:], *uneven[:k]) for k in range(GROUPS)]
    all_sizes.append(tuple((n + k) // GROUPS for k in range(GROUPS)))
    for sizes, kind, chosen in product(all_sizes, map(list, kinds), product(sides, repeat=GROUPS)):
        yield Shape(sizes, tuple((*outputs, *side) for outputs, side in zip(kind, chosen)))


def _shapes_of(cases: Iterable[Case]) -> Iterator[Shape]:
    for case in cases:
        if 1 < len(columns := Counter(case.columns())) <= GROUPS:
            yield Shape(tuple(columns.values()), tuple(columns))


def _ranking_by(places: Sequence[int]) -> Output:
    return ranking_of(sorted(range(len(places)), key=places.__getitem__))


def _best_votes(region: Region) -> tuple[float, Any]:
    """Return the largest regret that is found, in floats, and the votes that give it."""
    from scipy.optimize import minimize

    space, corners = region.space, region.space.cells.corners
    forms = (region.margins | region.assumptions).values()
    rows = np.unique([space.approximate(form) for form in forms], axis=0)
    on_votes = rows[:, [space.column_of[pair] for pair in region.pairs]]
    contests = [[space.approximate(x)[corners] for x in contest(space, y)] for y in region.pairs]
    wins, differ = np.array(contests).swapaxes(0, 1)
    objective = space.approximate(region.objective)[corners]

    def shortfall(votes: Any) -> float:
        cast = wins - votes[:, None] * differ
        A = np.vstack([rows[:, corners] + (on_votes @ votes)[:, None], cast, -cast])
        estimate = propose(objective, A, len(corners), corners).estimate
        return -max(estimate.value, -IMPOSSIBLE) if estimate else IMPOSSIBLE

    start = min(map(np.array, product(GRID, repeat=len(region.pairs))), key=shortfall)
    options = {"maxfev": 120, "xatol": 1e-4, "fatol": 1e-7}
    end = minimize(
        shortfall, start, method="Nelder-Mead", bounds=[(0, 1)] * len(start), options=options
    )
    return -float(end.fun), end.x

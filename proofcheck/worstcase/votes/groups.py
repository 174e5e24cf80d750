"""A search for witnesses over three groups of like labels, whose cost does not grow with n.

Each labelling has all or none of each group. With the votes between the groups fixed, the best
masses solve a small linear program. So the search moves the votes, and the sizes of the groups.
"""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import permutations, product
from typing import Any

import numpy as np

from proofcheck.model.question import Question
from proofcheck.model.rule import Case
from proofcheck.progress import Clock
from proofcheck.worstcase.lp.best_found import BestFound
from proofcheck.worstcase.lp.highs import propose
from proofcheck.worstcase.lp.region import Region, contest

GRID = (0.0, 0.3, 0.5, 0.7, 1.0)  # of each vote, from which a local search starts
STARTS = 2  # of the climb over the sizes
MAX_STEPS = 8

Sizes = tuple[int, ...]  # of the labels in both outputs, in each one alone, and in neither
_COLUMNS = [(1, 1), (1, 0), (0, 1), (0, 0)]


def search_groups(
    question: Question, cases: Collection[Case], best: BestFound, clock: Clock
) -> None:
    """Offer the best distribution that is found in these cases, which may beat the known one."""
    counted = {tuple(map([x[:2] for x in case.columns()].count, _COLUMNS)): case for case in cases}
    by_sizes = {sizes: case for sizes, case in counted.items() if sizes.count(0) == 1}
    task = f"n = {question.n}: searching over groups"

    @cache
    def found(sizes: Sizes) -> tuple[float, Any, Region]:
        region = Region(question, by_sizes[sizes], "average")
        return *_best_votes(region), region

    def ranked(choices: Iterator[Sizes]) -> list[Sizes]:
        known = clock.each([x for x in dict.fromkeys(choices) if x in by_sizes], task)
        return [sizes for _, sizes in sorted(((found(x)[0], x) for x in known), reverse=True)]

    half = (question.n - 1) // 2
    for sizes in ranked(permutations([0, 1, half, question.n - 1 - half]))[:STARTS]:
        for _ in range(MAX_STEPS):
            if (better := next(iter(ranked(_near(sizes))), sizes)) == sizes:
                break
            sizes = better
        _, votes, region = found(sizes)
        best.try_votes(region, dict(zip(region.pairs, votes)))


def _near(sizes: Sizes) -> Iterator[Sizes]:
    yield sizes
    for source, target in permutations(range(len(sizes)), 2):
        yield tuple(size - (k == source) + (k == target) for k, size in enumerate(sizes))


def _best_votes(region: Region) -> tuple[float, Any]:
    from scipy.optimize import minimize

    space, corners = region.space, region.space.cells.corners
    rows = np.array([space.approximate(x) for x in (region.margins | region.assumptions).values()])
    on_votes = rows[:, [space.column_of[pair] for pair in region.pairs]]
    contests = [[space.approximate(x)[corners] for x in contest(space, y)] for y in region.pairs]
    wins, differ = np.array(contests).swapaxes(0, 1)
    objective, every = space.approximate(region.objective)[corners], np.arange(len(corners))

    def shortfall(votes: Any) -> float:
        cast = wins - votes[:, None] * differ
        A = np.vstack([rows[:, corners] + (on_votes @ votes)[:, None], cast, -cast])
        estimate = propose(objective, A, len(corners), every).estimate
        return -max(estimate.value, -1.0) if estimate else 1.0

    start = min(map(np.array, product(GRID, repeat=len(region.pairs))), key=shortfall)
    options = {"maxfev": 120, "xatol": 1e-4, "fatol": 1e-7}
    end = minimize(
        shortfall, start, method="Nelder-Mead", bounds=[(0, 1)] * len(start), options=options
    )
    return -float(end.fun), end.x

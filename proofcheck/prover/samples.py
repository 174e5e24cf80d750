"""The kernel's inequality in floating point, on many sizes of the groups and many labellings.

This only proposes weights. A row is a choice of the sizes b, e, m and z and of any parameters. A
column is a way to make some labels of each group relevant.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofcheck.formulas.floats import in_floats
from proofcheck.kernel.all_n.certificate import SIZES, in_evidence
from proofcheck.kernel.all_n.definitions import (
    Group,
    Groups,
    Margins,
    Subject,
)
from proofcheck.kernel.all_n.upper import PREDICTED, RIVAL
from proofcheck.kernel.expression import evaluate, parse
from proofcheck.model.arithmetic import bound_at

Floats = NDArray[np.float64]
Share = tuple[float, int]  # of a group's labels that are relevant, and a few more or fewer

ALL_UP_TO = 7  # every choice of sizes with at most this many labels is a row
FEW_ROWS = 120  # so few that all their margins may as well be computed, and shared
LARGE = (6, 12, 36, 300, 30_000)
CORNERS = list(product([(0.0, 0), (1.0, 0)], repeat=len(SIZES)))
_INSIDE = [(0.0, 1), (0.0, 2), (1.0, -1), (1.0, -2), *((k / 12, 0) for k in (1, 3, 4, 6, 8, 9, 11))]


FLOATING = in_floats(over_zero=0)


@cache
def usual_sizes() -> NDArray[np.int64]:
    """Return all small sizes, then large ones in which some groups stay small."""
    rng = random.Random(0)
    rows = {s for s in product(range(ALL_UP_TO + 1), repeat=4) if sum(s) <= ALL_UP_TO}
    for pattern in product([0, 1, 2, None], repeat=4):
        for scale in LARGE if None in pattern else ():
            even = scale in LARGE[-2:] and rng.random() < 0.5
            grown = (scale * (1 if even else rng.choice([1, 1, 2, 3, 10])) for _ in pattern)
            rows.add(
                tuple(
                    large + rng.choice([0, 0, 1]) if small is None else small
                    for small, large in zip(pattern, grown)
                )
            )
    return np.array(sorted(rows, key=lambda sizes: (sum(sizes), sizes)))


@cache
def usual_shares() -> tuple[tuple[Share, ...], ...]:
    """Return the corners, then shares that split one group, then shares that split several."""
    rng = random.Random(0)
    edges = (
        (*corner[:g], share, *corner[g + 1 :])
        for corner in CORNERS
        for g in range(4)
        for share in _INSIDE
    )
    choices = [*_INSIDE, *[(0.0, 0), (1.0, 0)] * 4, *[(0.0, 1), (1.0, -1)] * 2]
    others = (tuple(rng.choices(choices, k=4)) for _ in range(80))
    return tuple(dict.fromkeys([*CORNERS, *edges, *others]))


@lru_cache(maxsize=4096)
def _bound_at(bound: str, n: int) -> float:
    return float(bound_at(bound, n))


@dataclass(frozen=True)
class Samples:
    names: Mapping[str, Any]
    bound: str
    sizes: NDArray[np.int64]
    parameters: Mapping[str, Floats] | None = None  # for each row, if the levels may be formulas
    shares: tuple[tuple[Share, ...], ...] = field(default_factory=usual_shares)
    distance: int | None = None  # labellings this close to the rival are left out

    def __len__(self) -> int:
        return len(self.sizes)

    def rows(self, chosen: Any) -> "Samples":
        values = self.parameters and {name: x[chosen] for name, x in self.parameters.items()}
        part = replace(self, sizes=self.sizes[chosen], parameters=values)
        if len(self) <= FEW_ROWS:
            margins = {name: lambda m=margin: m()[chosen] for name, margin in self.margins.items()}
            vars(part).update(slack=self.slack[chosen], margins=margins)
        return part

    def thinned(self, count: int) -> "Samples":
        return self.rows(np.unique(np.linspace(0, len(self) - 1, count).astype(int)))

    def including(
        self, relevant: Sequence[int], sizes: Sequence[int], points: Sequence[Mapping[str, Any]]
    ) -> "Samples":
        """Return these samples with one more labelling, and a row for it at each of the points."""
        shares = tuple((count / (size or 1), 0) for count, size in zip(relevant, sizes))
        values = self.parameters and {
            name: np.append(x, [float(point[name]) for point in points])
            for name, x in self.parameters.items()
        }
        rows = np.vstack([self.sizes, *[sizes] * len(points)])
        return replace(self, sizes=rows, parameters=values, shares=(*self.shares, shares))

    @cached_property
    def subject(self) -> Subject:
        columns = {} if self.parameters is None else {"n": self.n, **self.parameters}
        values = {name: x.astype(float)[:, None] for name, x in columns.items()}
        return Subject(**self.names, operations=FLOATING, values=values)

    def value(self, formula: str) -> Floats:
        """Return the value of a formula in the sizes, for each row."""
        values = dict(zip(SIZES, self.sizes.T.astype(float))) | {"n": self.n.astype(float)}
        values |= {in_evidence(name): x for name, x in (self.parameters or {}).items()}
        value = evaluate(parse(formula, values), values, FLOATING)
        return np.asarray(FLOATING["+"](value, np.zeros(len(self))))

    @cached_property
    def n(self) -> NDArray[np.int64]:
        return np.asarray(self.sizes.sum(axis=1))

    @cached_property
    def groups(self) -> Groups:
        groups = {}
        for name, size, shares in zip(
            SIZES, self.sizes.T[..., None], np.array(self.shares).swapaxes(0, 1)
        ):
            relevant = np.clip(np.round(size * shares[:, 0]) + shares[:, 1], 0, size)
            groups[name] = Group(relevant, size - relevant, name in PREDICTED)
        return groups

    @cached_property
    def slack(self) -> Floats:
        """Before any weights. It is infinite for a labelling that need not be checked."""
        groups, loss = self.groups, self.subject.loss
        if self.parameters is None:
            bounds = np.array([_bound_at(self.bound, n) for n in self.n.tolist()])[:, None]
        else:
            bounds = self.subject.value(parse(self.bound, self.subject.values))
        room = self.subject.room(bounds, loss.of(groups, PREDICTED), loss.of(groups, RIVAL))
        slack = np.zeros_like(groups["b"].relevant) + room
        for margin in self.subject.size_margins(groups):
            slack[margin < 0] = np.inf
        if self.distance is not None:
            flipped = sum(x.irrelevant if g in RIVAL else x.relevant for g, x in groups.items())
            slack[flipped <= self.distance] = np.inf
        return np.asarray(slack)

    @cached_property
    def scale(self) -> Floats:
        """The size of each row's slacks, by which errors are judged."""
        return np.asarray(
            1 + np.where(np.isfinite(self.slack), abs(self.slack), 0).max(axis=1, keepdims=True)
        )

    @cached_property
    def margins(self) -> Margins:
        margins = self.subject.margins(self.groups)

        def cleaned(margin: Callable[[], Any]) -> Floats:
            values = np.zeros_like(self.slack) + margin()
            return np.where(abs(values) < 1e-15 * (1 + self.n[:, None]), 0, values)

        return {name: cache(partial(cleaned, margin)) for name, margin in margins.items()}

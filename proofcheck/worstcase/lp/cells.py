"""The labellings, sorted into cells by how many relevant labels they have in each group.

A distribution that treats the labels within each group alike is a mixture of the uniform
distributions on cells, so it is enough to know each statistic's mean on each cell.
"""

from collections.abc import Hashable, Iterator
from functools import cache, cached_property, lru_cache, reduce
from itertools import chain, combinations, product
from math import comb, lcm, perm, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from proofcheck.kernel.one_n.forms import Event, Risk, Size
from proofcheck.model.loss import SetLoss
from proofcheck.model.outputs import Groups, Labelling, possible_hits


class Means(NamedTuple):
    """A statistic's mean on each cell, 0 outside `columns`. Numerators are floats or integers."""

    columns: slice
    numerators: NDArray[Any]
    denominator: int
    peak: float = 1.0  # no mean is larger in size


class Cells:
    def __init__(self, groups: Groups) -> None:
        self.groups, self.n = groups, sum(map(len, groups))
        self._shape = tuple(len(group) + 1 for group in groups)
        self.count = prod(self._shape)

    @cached_property
    def counts(self) -> list[tuple[int, ...]]:
        return list(product(*map(range, self._shape)))

    @cached_property
    def representatives(self) -> list[Labelling]:
        """From each cell, the labelling whose relevant labels come first in their groups."""
        counts, bits = np.array(self.counts), np.zeros((self.count, self.n), dtype=int)
        for g, group in enumerate(self.groups):
            bits[:, group] = np.arange(len(group)) < counts[:, [g]]
        return list(map(tuple, bits.tolist()))

    @cached_property
    def corners(self) -> NDArray[np.intp]:
        """The cells that hold a single labelling."""
        ends = np.array(list(product(*((0, len(group)) for group in self.groups))))
        return np.asarray(np.ravel_multi_index(tuple(ends.T), self._shape))

    def size(self, cell: int) -> int:
        return prod(comb(len(group), k) for group, k in zip(self.groups, self.counts[cell]))

    def members(self, cell: int) -> Iterator[Labelling]:
        choices = product(*map(combinations, self.groups, self.counts[cell]))
        for relevant in (set(chain(*chosen)) for chosen in choices):
            yield tuple(int(label in relevant) for label in range(self.n))

    def means(self, statistic: Hashable, kind: type) -> Means:
        """Return a statistic's mean on each cell. `kind` is `float`, or `object` for integers."""
        everywhere = slice(self.count)
        if isinstance(statistic, Event):
            return self._event(statistic.pattern, kind)
        if isinstance(statistic, Size):
            sizes = np.sum(self.counts, axis=1)
            return Means(everywhere, (sizes == statistic.relevant).astype(int).astype(kind), 1)
        assert isinstance(statistic, Risk)
        if not statistic.loss.by_counts:  # then each cell is one labelling
            losses = [statistic.loss(y, statistic.output) for y in self.representatives]
            return Means(everywhere, *_converted(losses, kind))
        return self._set_risk(statistic.loss, statistic.output, kind)

    def _event(self, pattern: str, kind: type) -> Means:
        named = [[pattern[label] for label in group] for group in self.groups]
        if "." not in pattern:  # the mode asks this of every cell, so it has a short cut
            cell = reduce(lambda cell, bits: cell * (len(bits) + 1) + bits.count("1"), named, 0)
            return on_one_column(cell, self.size(cell), kind)
        draws = [_draws(len(bits), bits.count("1"), bits.count("0"), kind) for bits in named]
        numerators = reduce(np.multiply.outer, (ways for ways, _ in draws)).ravel()
        return Means(slice(self.count), numerators, prod(out_of for _, out_of in draws))

    def _set_risk(self, loss: SetLoss, output: Labelling, kind: type) -> Means:
        """Sum over every way to share the relevant labels and the hits among the groups."""
        cells, places, ways = np.zeros(1, int), np.zeros(1, int), np.ones(1, int)
        out_of = 1
        for group in self.groups:
            m, predicted = len(group), sum(output[label] for label in group)
            relevant, hits, group_ways = _overlaps(m, predicted)
            cells = np.add.outer(cells * (m + 1), relevant).ravel()
            places = np.add.outer(places, relevant * (self.n + 1) + hits).ravel()
            ways = np.multiply.outer(ways, group_ways).ravel()
            out_of *= comb(m, predicted)
        table, denominator, peak = _loss_table(loss, self.n, sum(output), kind)
        numerators: NDArray[Any] = np.zeros(self.count, dtype=kind)
        np.add.at(numerators, cells, table[places] * ways)
        return Means(slice(self.count), numerators, denominator * out_of, peak)


class CornerCells(Cells):
    """Only the labellings that have all or none of each group, so that a large n costs little."""

    def __init__(self, groups: Groups) -> None:
        super().__init__(groups)
        self.counts = list(product(*((0, len(group)) for group in groups)))
        self.count = len(self.counts)
        self.corners = np.arange(self.count)

    def means(self, statistic: Hashable, kind: type) -> Means:
        if isinstance(statistic, Event):
            named = [(i, int(bit)) for i, bit in enumerate(statistic.pattern) if bit != "."]
            values = [all(y[i] == bit for i, bit in named) for y in self.representatives]
        elif isinstance(statistic, Size):
            values = [sum(counts) == statistic.relevant for counts in self.counts]
        else:
            assert isinstance(statistic, Risk)
            values = [statistic.loss(y, statistic.output) for y in self.representatives]
        return Means(slice(self.count), *_converted(values, kind))


def on_one_column(column: int, denominator: int, kind: type) -> Means:
    return Means(slice(column, column + 1), np.ones(1, dtype=kind), denominator)


@cache
def _draws(m: int, ones: int, zeros: int, kind: type) -> tuple[NDArray[Any], int]:
    """Return, for each k of m, the chance that given labels are `ones` 1s and `zeros` 0s."""
    ways = [perm(k, ones) * perm(m - k, zeros) for k in range(m + 1)]
    return np.array(ways, dtype=kind), perm(m, ones + zeros)


@cache
def _overlaps(m: int, predicted: int) -> NDArray[np.int64]:
    """Return rows k, t, and how many predictions in m labels hit t of k relevant ones."""
    overlaps = [
        (k, t, comb(k, t) * comb(m - k, predicted - t))
        for k in range(m + 1)
        for t in possible_hits(m, k, predicted)
    ]
    return np.array(overlaps).T


@lru_cache(maxsize=256)
def _loss_table(
    loss: SetLoss, n: int, predicted: int, kind: type
) -> tuple[NDArray[Any], int, float]:
    """Return the losses as a flat table, indexed by relevant·(n + 1) + hits."""
    return _converted(list(chain(*loss.table(n, predicted))), kind)


def _converted(losses: list[Any], kind: type) -> tuple[NDArray[Any], int, float]:
    """Return the losses' numerators, their common denominator, and the largest absolute loss."""
    floats = np.array([loss.numerator / loss.denominator for loss in losses])
    peak = float(abs(floats).max())
    if kind is float:
        return floats, 1, peak
    denominator = lcm(*(loss.denominator for loss in losses))
    numerators = [loss.numerator * (denominator // loss.denominator) for loss in losses]
    return np.array(numerators, dtype=object), denominator, peak

"""What the name of a loss means at one n."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from itertools import product

from ..errors import Rejected, quoted
from ..expression import divide, evaluate
from ..limits import common_denominator
from ..names import COUNTS, OWN, cutoff_parts, set_loss_formula
from .forms import Form, Risk, Scalar
from .outputs import RANKINGS, SETS, Output

Table = Mapping[Output, list[Fraction]]  # each output's loss on the labellings, in their order


class SetLoss:
    """A loss of the counts alone: table[predicted][relevant][tp] / denominator."""

    outputs, by_counts, symmetric = SETS, True, True

    def __init__(self, name: str, n: int) -> None:
        formula = set_loss_formula(name)
        exact = {
            (tp + fp, tp + fn, tp): evaluate(formula, dict(zip(COUNTS, (tp, fp, fn, tn, n))))
            for tp, fp, fn in product(range(n + 1), repeat=3)
            if (tn := n - tp - fp - fn) >= 0
        }
        self.is_ever_negative = min(exact.values()) < 0
        self.denominator = common_denominator(loss.denominator for loss in exact.values())
        self.table: list[list[dict[int, int]]] = [[{} for _ in range(n + 1)] for _ in range(n + 1)]
        for (predicted, relevant, tp), loss in exact.items():
            self.table[predicted][relevant][tp] = int(loss * self.denominator)


class RankingLoss:
    """A loss of the ranks that the relevant labels have, given in rising order, and of n."""

    outputs, by_counts, symmetric, is_ever_negative = RANKINGS, False, True, False

    def __init__(self, of_ranks: Callable[[list[int], int], Scalar]) -> None:
        self._of_ranks = of_ranks

    def of(self, y: Output, z: Output) -> Scalar:
        return self._of_ranks(sorted(rank for bit, rank in zip(y, z) if bit), len(y))


class TableLoss:
    """A user's loss. It is symmetric only if no swap of two neighbouring labels changes it."""

    by_counts = False

    def __init__(self, table: Table, n: int) -> None:
        labellings = list(SETS.every(n))
        self.outputs = SETS if labellings[0] in table else RANKINGS
        if any(len(table.get(output, ())) != len(labellings) for output in self.outputs.every(n)):
            raise Rejected("a table needs a loss for each output and labelling")
        self._loss = {(y, h): x for h, row in table.items() for y, x in zip(labellings, row)}
        common_denominator(loss.denominator for loss in self._loss.values())
        self.is_ever_negative = min(self._loss.values()) < 0
        self.symmetric = all(
            self._loss.get((_swapped(y, i), _swapped(h, i))) == loss
            for (y, h), loss in self._loss.items()
            for i in range(1, n)
        )

    def of(self, y: Output, output: Output) -> Scalar:
        return self._loss[y, output]


Loss = SetLoss | RankingLoss | TableLoss


def _swapped(output: Output, i: int) -> Output:
    return output[: i - 1] + output[i - 1 : i + 1][::-1] + output[i + 1 :]


def _ratio(top: Scalar, bottom: Scalar) -> Fraction:
    return divide(Fraction(top), Fraction(bottom))


def _misordered(ranks: list[int], n: int) -> int:
    return sum(other < rank for rank in ranks for other in range(1, n + 1) if other not in ranks)


def _imprecision(ranks: list[int], n: int) -> Fraction:
    """Return 1 less the mean, over the relevant labels, of the precision down to each."""
    return _ratio(sum(1 - Fraction(k, rank) for k, rank in enumerate(ranks, start=1)), len(ranks))


def _at_cutoff(count: int, formula: str, ranks: list[int], n: int) -> Fraction:
    tp = sum(rank <= count for rank in ranks)
    counts = {"tp": tp, "fp": count - tp, "fn": len(ranks) - tp}
    return Fraction(evaluate(set_loss_formula(formula), counts))


_RANKING_LOSSES: dict[str, Callable[[list[int], int], Scalar]] = {
    "rank": _misordered,
    "rank-normalized": lambda r, n: _ratio(_misordered(r, n), len(r) * (n - len(r))),
    "coverage": lambda ranks, n: ranks[-1] if ranks else 0,
    "search-length": lambda ranks, n: ranks[0] if ranks else 0,
    "average-precision": _imprecision,
    "reciprocal-rank": lambda ranks, n: 1 - Fraction(1, ranks[0]) if ranks else 0,
}
MAX_N_TABLE = 7


def loss_named(name: str, n: int, tables: Mapping[str, Table]) -> Loss:
    if re.fullmatch(OWN, name):
        if name not in tables or n > MAX_N_TABLE:
            raise Rejected(f"{quoted(name)} needs its table, and n <= {MAX_N_TABLE}")
        return TableLoss(tables[name], n)
    if cutoff := cutoff_parts(name):
        if cutoff[0] > n:
            raise Rejected(f"{quoted(name)} needs more than n = {n} labels")
        return RankingLoss(partial(_at_cutoff, *cutoff))
    return RankingLoss(_RANKING_LOSSES[name]) if name in _RANKING_LOSSES else SetLoss(name, n)


def risk(loss: Loss, output: Output) -> Form:
    return Form({Risk(loss, output): 1})

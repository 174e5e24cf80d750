"""Losses of a labelling (set losses) and of a ranking."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any

from proofcheck.errors import InputError, unknown_name
from proofcheck.kernel.expression import EXACT, divide

from .arithmetic import Formula, exact, named_values, tidy
from .outputs import Labelling, Ranking

COUNTS = ("tp", "fp", "fn", "tn", "n")


@dataclass(frozen=True)
class SetLoss:
    """A formula in the counts, in which 0/0 is 0."""

    name: str
    formula: Formula = field(compare=False, repr=False)

    def __call__(self, y: Labelling, h: Labelling) -> Fraction:
        return self.at(len(y), sum(y), sum(h), sum(a & b for a, b in zip(y, h)))

    def at(self, n: int, relevant: int, predicted: int, tp: int) -> Fraction:
        return _value(self.formula, n, relevant, predicted, tp)

    def zero_over_zero(self, n: int) -> list[dict[str, int]]:
        """The counts at which the formula meets 0/0. Raises if it has no value at some counts."""
        found = []
        for tp, fp, fn in product(range(n + 1), repeat=3):
            if tp + fp + fn <= n:
                counts = counts_of(n, tp + fn, tp + fp, tp)
                if _meets_zero_divisor(self.formula, counts):
                    found.append(counts)
        return found


def counts_of(n: int, relevant: int, predicted: int, tp: int) -> dict[str, int]:
    fp, fn = predicted - tp, relevant - tp
    return dict(zip(COUNTS, (tp, fp, fn, n - tp - fp - fn, n)))


def possible_hits(n: int, relevant: int, predicted: int) -> range:
    return range(max(0, relevant + predicted - n), min(relevant, predicted) + 1)


@lru_cache(maxsize=1 << 16)
def _value(formula: Formula, n: int, relevant: int, predicted: int, tp: int) -> Fraction:
    return Fraction(formula.evaluate(counts_of(n, relevant, predicted, tp)))


def _meets_zero_divisor(formula: Formula, counts: dict[str, int]) -> bool:
    divisors = []

    def watched(top: Fraction, bottom: Fraction) -> Fraction:
        divisors.append(bottom)
        return divide(top, bottom)

    formula.evaluate(counts, {**EXACT, "/": watched})
    return 0 in divisors


@dataclass(frozen=True)
class RankingLoss:
    """A charge for each relevant label, summed and divided by a scale (0/0 is 0).

    `charge` takes the label's rank, the number of relevant labels above it, and the number of
    relevant labels in all. `scale` takes that last number and n.
    """

    name: str
    charge: Callable[[Any, Any, Any], Any] = field(compare=False, repr=False)
    scale: Callable[[Any, Any], Any] = field(default=lambda s, n: 1, compare=False, repr=False)

    def __call__(self, y: Labelling, z: Ranking) -> Fraction:
        ranks = sorted(rank for rank, bit in zip(z, y) if bit)
        charges = sum(self.charge(rank, above, len(ranks)) for above, rank in enumerate(ranks))
        return Fraction(charges, self.scale(len(ranks), len(y)) or 1)


Loss = SetLoss | RankingLoss


def _irrelevant_above(rank: int, above: int, relevant: int) -> int:
    return rank - 1 - above


def _rank_if_last(rank: int, above: int, relevant: int) -> int:
    return rank if above == relevant - 1 else 0


def _rank_if_first(rank: int, above: int, relevant: int) -> int:
    return rank if above == 0 else 0


def _set_loss(name: str, text: str) -> SetLoss:
    return SetLoss(name, Formula.parse(text, COUNTS))


HAMMING = _set_loss("hamming", "(fp + fn) / n")
SUBSET = _set_loss("subset", "(fp + fn) / (fp + fn)")
F1 = _set_loss("f1", "(fp + fn) / (2*tp + fp + fn)")
JACCARD = _set_loss("jaccard", "(fp + fn) / (tp + fp + fn)")
RANK = RankingLoss("rank", _irrelevant_above)
RANK_NORMALIZED = RankingLoss("rank-normalized", _irrelevant_above, lambda s, n: s * (n - s))
COVERAGE = RankingLoss("coverage", _rank_if_last)
SEARCH_LENGTH = RankingLoss("search-length", _rank_if_first)

_BUILT_IN: list[Loss] = [
    HAMMING,
    SUBSET,
    F1,
    JACCARD,
    RANK,
    RANK_NORMALIZED,
    COVERAGE,
    SEARCH_LENGTH,
]
LOSSES = {loss.name: loss for loss in _BUILT_IN}


def as_loss(loss: str | Loss) -> Loss:
    """A loss from its command-line spelling."""
    if isinstance(loss, SetLoss | RankingLoss):
        return loss
    text = tidy(loss)
    if text in LOSSES:
        return LOSSES[text]
    family, _, argument = text.partition(":")
    if family == "fbeta":
        if not argument or (beta := exact(argument)) <= 0:
            raise InputError(f"fbeta:B needs a positive B, such as fbeta:2; got {loss!r}")
        errors = f"{beta**2}*fn + fp"
        return _set_loss(f"fbeta:{beta}", f"({errors}) / ({1 + beta**2}*tp + {errors})")
    looks_like_a_name = re.fullmatch(r"[a-z][a-z0-9_/-]*", family)
    if looks_like_a_name and not set(re.split("[/-]", family)) & set(COUNTS):
        raise unknown_name("loss", text, [*LOSSES, "fbeta:B"])
    return _set_loss(text, text)


def is_typed(loss: SetLoss) -> bool:
    """Whether the loss is a user's own expression."""
    return loss.name == loss.formula.text


def warn_of_zero_over_zero(loss: Loss | None, n: int) -> None:
    """Raises if a user's expression has no value at some counts."""
    if isinstance(loss, SetLoss) and is_typed(loss) and (found := loss.zero_over_zero(n)):
        others = f" and at {len(found) - 1} other counts" if len(found) > 1 else ""
        message = f"{loss.name} meets 0/0, taken as 0, at {named_values(found[0])}{others}"
        warnings.warn(message, stacklevel=4)

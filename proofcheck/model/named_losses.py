"""The losses that need no code of a user: those with a name, and formulas in the counts."""

import re
from fractions import Fraction

from proofcheck.errors import InputError

from . import best_ranking, optimum
from .arithmetic import Formula, exact, tidy
from .conventions import (
    AT_K,
    EMPTY_SETS,
    FROM_ONE,
    MISORDERED,
    NO_PAIRS,
    NONE_RELEVANT,
    ZERO_OVER_ZERO,
)
from .loss import (
    COUNTS,
    Loss,
    RankingLoss,
    SetLoss,
)
from .registry import Registry, WithArgument


def _irrelevant_above(rank: int, above: int, relevant: int) -> int:
    return rank - 1 - above


def _rank_if_last(rank: int, above: int, relevant: int) -> int:
    return rank if above == relevant - 1 else 0


def _rank_if_first(rank: int, above: int, relevant: int) -> int:
    return rank if above == 0 else 0


def _imprecision(rank: int, above: int, relevant: int) -> Fraction:
    return 1 - Fraction(above + 1, rank)


def _imprecision_if_first(rank: int, above: int, relevant: int) -> Fraction:
    return Fraction(0) if above else _imprecision(rank, above, relevant)


def _relevant(relevant: int, n: int) -> int:
    return relevant


def _pairs(relevant: int, n: int) -> int:
    return relevant * (n - relevant)


def _counted(text: str) -> Formula:
    return Formula.parse(text, COUNTS)


HAMMING = SetLoss("hamming", _counted("(fp + fn) / n"), optimum.by_marginals)
SUBSET = SetLoss("subset", _counted("(fp + fn) / (fp + fn)"), optimum.by_mass)
F1 = SetLoss("f1", _counted("(fp + fn) / (2*tp + fp + fn)"), optimum.by_f_measure, (EMPTY_SETS,))
JACCARD = SetLoss(
    "jaccard", _counted("(fp + fn) / (tp + fp + fn)"), optimum.by_counts, (EMPTY_SETS,)
)
RANK = RankingLoss("rank", _irrelevant_above, best_ranking.by_sorting, (MISORDERED,))
RANK_NORMALIZED = RankingLoss(
    "rank-normalized", _irrelevant_above, best_ranking.by_sorting, (MISORDERED, NO_PAIRS), _pairs
)
COVERAGE = RankingLoss("coverage", _rank_if_last, best_ranking.for_coverage, (FROM_ONE,))
SEARCH_LENGTH = RankingLoss(
    "search-length", _rank_if_first, best_ranking.for_search_length, (FROM_ONE,)
)


def _fbeta(argument: str) -> SetLoss:
    if (beta := exact(argument)) <= 0:
        raise InputError(f"fbeta:B needs a positive B, such as fbeta:2; got {beta}")
    errors = f"{beta**2}*fn + fp"
    formula = _counted(f"({errors}) / ({1 + beta**2}*tp + {errors})")
    return SetLoss(f"fbeta:{beta}", formula, optimum.by_counts, (EMPTY_SETS,))


def _top_set(name: str, count: int, formula: str, conventions: tuple[str, ...]) -> SetLoss:
    return SetLoss(name, _counted(formula), optimum.of_one_size, conventions, count)


def _precision(name: str, count: int) -> RankingLoss:
    return RankingLoss(
        name,
        lambda rank, above, relevant: -int(rank <= count),
        best_ranking.by_top_set,
        (AT_K,),
        scale=lambda relevant, n: count,
        base=1,
        top_set=_top_set(name, count, f"fp/{count}", (AT_K,)),
    )


def _recall(name: str, count: int) -> RankingLoss:
    return RankingLoss(
        name,
        lambda rank, above, relevant: int(rank > count),
        best_ranking.by_top_set,
        (AT_K, NONE_RELEVANT),
        scale=_relevant,
        top_set=_top_set(name, count, "fn/(tp + fn)", (AT_K, NONE_RELEVANT)),
    )


LOSSES = Registry[Loss](
    "loss",
    [
        *(HAMMING, SUBSET, F1, JACCARD, RANK, RANK_NORMALIZED, COVERAGE, SEARCH_LENGTH),
        _precision("one-error", 1),
        RankingLoss(
            "average-precision", _imprecision, best_ranking.by_subsets, (NONE_RELEVANT,), _relevant
        ),
        RankingLoss(
            "reciprocal-rank", _imprecision_if_first, best_ranking.by_subsets, (NONE_RELEVANT,)
        ),
    ],
    [
        WithArgument("fbeta", ":", "2", _fbeta),
        WithArgument.counted("precision", "@", _precision),
        WithArgument.counted("recall", "@", _recall),
    ],
)


def written_loss(loss: str) -> Loss:
    """Return the loss for a name, or for a formula in the counts."""
    text = tidy(loss)
    if text.endswith((".csv", ".tsv")) or text.startswith("abstain:"):
        raise InputError(
            f"{loss} has other outputs than sets or rankings. The commands regret, transfer and "
            "consistency take it, and so do the functions transfer and consistency"
        )
    head = re.split("[:@]", text)[0].strip()
    if re.fullmatch(r"[a-z][a-z0-9_/-]*", head) and not set(re.split("[/-]", head)) & set(COUNTS):
        return LOSSES.named(text)
    return SetLoss(text, _counted(text), optimum.by_counts, (ZERO_OVER_ZERO,))

"""An objective is the measure that predictions are made for, and what it is averaged over."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum
from fractions import Fraction

from proofcheck.errors import InputError, unknown_name
from proofcheck.model.loss import SetLoss
from proofcheck.model.losses import as_loss, as_set_loss
from proofcheck.model.named_losses import F1, HAMMING, JACCARD, SUBSET


class Over(Enum):
    """The loss is worked out for each of these units, and then averaged."""

    ROWS = "rows"
    LABELS = "labels"
    MATRIX = "the whole matrix"


@dataclass(frozen=True)
class Objective:
    """`size` is the K of a loss at K, which every prediction then has."""

    name: str
    loss: SetLoss
    over: Over = Over.ROWS
    size: int | None = None

    @property
    def is_precision(self) -> bool:
        return self.size is not None and not self.name.startswith("recall")

    @property
    def recall_weight(self) -> float | None:
        """Return w if the measure is hits / (w * relevant + (1 - w) * predicted), or else None."""
        if self.loss.name.startswith("fbeta:"):
            square = Fraction(self.loss.name.partition(":")[2]) ** 2
            return min(float(square / (1 + square)), 1 - 1e-16)  # at 1 it would be recall
        if self.size and not self.is_precision:
            return 1.0
        return 0.5 if self.loss == F1 else None

    @property
    def promise(self) -> str:
        """Return the sentences that say what is optimised, and under which assumption."""
        goal, independent = f"Each row's set has the least expected {self.name} loss", "a row"
        if self.over is Over.LABELS:
            goal = "The predictions maximise the expected mean of the labels' F1 over these rows"
            independent = "different rows"
        elif self.over is Over.MATRIX:
            goal = "The predictions maximise the expected F1 of all these rows' cells together"
            independent = "all rows"
        elif self.size:
            goal = f"Each row's {self.size} likeliest labels maximise its expected {self.name}"
        if self.loss == HAMMING or self.is_precision:
            return f"{goal}, whether or not its labels are independent."
        return (
            f"{goal}. Only marginal probabilities are known, so the labels of {independent} are "
            "assumed to be independent."
        )


_NAMED = {
    objective.name: objective
    for objective in (
        *(Objective(loss.name, loss) for loss in (HAMMING, SUBSET, F1, JACCARD)),
        Objective("dice", F1),
        Objective("iou", JACCARD),
        Objective("micro-f1", F1, Over.MATRIX),
        Objective("macro-f1", F1, Over.LABELS),
    )
}


def as_objective(loss: str) -> Objective:
    """Return the objective of a name or a formula. scikit-learn's `f1_micro` is `micro-f1`."""
    name = re.sub(r"^(?:f1[_-](m[ia]cro)|(m[ia]cro)[_ ]f1)$", r"\1\2-f1", str(loss).strip().lower())
    if name in _NAMED:
        return _NAMED[name]
    try:
        known = as_loss(loss)
    except InputError:
        if get_close_matches(name, _NAMED, cutoff=0.7):
            raise unknown_name("loss", name, _NAMED) from None
        raise
    if top_set := known.on_top_set():
        return Objective(known.name, top_set, size=top_set.size)
    return Objective(known.name, as_set_loss(known, "decoding"))


def allowed_sizes(objective: Objective, n: int, least: int | None, most: int | None) -> range:
    """Return the numbers of labels that a row's prediction may have."""
    for option, bound in ("--min-labels", least), ("--max-labels", most):
        if bound is not None and not (hasattr(bound, "__index__") and bound >= 0):
            raise InputError(f"{option} must be a whole number, at least 0; got {bound!r}")
    if least is not None and most is not None and least > most:
        raise InputError(f"--min-labels {least} is above --max-labels {most}")
    if (needed := max(least or 0, objective.size or 0)) > n:
        asker = objective.name if needed == objective.size else f"--min-labels {least}"
        raise InputError(f"{asker} needs {needed:,} labels, and the probabilities have {n:,}")
    sizes = range(least or 0, (n if most is None else min(most, n)) + 1)
    if objective.over is Over.LABELS and len(sizes) <= n:
        raise InputError(
            "macro-f1 decides each label by itself, so it cannot bound the labels of a row; "
            "micro-f1 and f1 can"
        )
    if objective.size and objective.size not in sizes:
        raise InputError(
            f"{objective.name} predicts exactly {objective.size} labels, which --min-labels and "
            "--max-labels do not allow"
        )
    return range(objective.size, objective.size + 1) if objective.size else sizes

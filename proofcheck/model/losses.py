"""Finding the loss that an argument means: a name, a formula, or a function of the user."""

import warnings
from collections.abc import Callable
from typing import Any

from proofcheck.errors import InputError

from .arithmetic import named_values
from .loss import Loss, SetLoss
from .named_losses import (
    written_loss,
)
from .outputs import SETS, Outputs
from .own.loss import own_loss
from .registry import is_own

LossLike = str | Loss | Callable[[Any, Any], Any]


def as_loss(loss: LossLike, outputs: Outputs = SETS) -> Loss:
    """Return the loss for a name, a formula in the counts, or a function that judges `outputs`."""
    if isinstance(loss, Loss):
        return loss
    if callable(loss) or (isinstance(loss, str) and is_own(loss)):
        return own_loss(loss, outputs)
    return written_loss(loss)


def as_set_loss(loss: LossLike, user: str) -> SetLoss:
    """Return a loss that is a formula in the counts. `user` names the caller in the error."""
    if not isinstance(known := as_loss(loss), SetLoss):
        kind = "a Python function" if known.is_tabled else f"a loss for {known.outputs.plural}"
        raise InputError(f"{user} needs a set loss such as f1, and {known.name} is {kind}")
    return known


def warn_of_zero_over_zero(loss: Loss, n: int) -> None:
    """Warn where a user's formula meets 0/0. Raises if it has no value at some counts."""
    if not isinstance(loss, SetLoss) or not loss.is_typed:
        return
    if found := loss.zero_over_zero(n):
        others = f" and at {len(found) - 1} other counts" if len(found) > 1 else ""
        message = f"{loss.name} meets 0/0, taken as 0, at {named_values(found[0])}{others}"
        warnings.warn(message, stacklevel=4)

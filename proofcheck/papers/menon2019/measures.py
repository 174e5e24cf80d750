"""The paper's measures and scores."""

from collections.abc import Callable
from fractions import Fraction

from proofcheck.checking import (
    Labelling,
    Quantity,
    SetLoss,
    Statistics,
    all_labellings,
    as_loss,
    mean,
)

Score = Callable[[Statistics, int], Quantity]

NEVER_EMPTY = "As in the paper, some label is always relevant."
ONE_INSTANCE = "It is checked at one instance; the paper takes the mean over instances."
SHARE = "A label's share is E[Yi / number of relevant labels], the paper's P(y'i = 1)."


def marginal(P: Statistics, i: int) -> Quantity:
    return P.marginal(i)


def share(P: Statistics, i: int) -> Quantity:
    return mean(P, lambda y: y[i] and Fraction(1, sum(y)))


def at_k(measure: str, k: int) -> SetLoss:
    """Return the loss that is 1 less the precision or the recall of a set of k labels."""
    loss = as_loss(f"{measure}@{k}").on_top_set()
    assert loss
    return loss


def top_sets(n: int) -> list[Labelling]:
    return [h for h in all_labellings(n) if any(h)]

"""The paper's notions. Here the classes count from 0."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate

from proofcheck.checking import Quantity, absolute, dot, either, largest

Margin = Callable[[Quantity], Quantity]

SCORES = (
    "There are n classes, and n - 1 scores that never fall. Each negative score raises the "
    "predicted class by one."
)
UP_TO = "u(i) is the chance of the first i classes."


def hinge(t: Quantity) -> Quantity:
    return largest([0 * t, 1 - t])


def squared(t: Quantity) -> Quantity:
    return (1 - t) * (1 - t)


def up_to(p: Sequence[Quantity]) -> list[Quantity]:
    return list(accumulate(p[:-1]))


def risk(p: Sequence[Quantity], scores: Sequence[Quantity], power: int = 1) -> Quantity:
    """Return the mean absolute error of the predicted class, or its mean squared error."""
    predicted, classes = sum(either(score < 0, 1, 0) for score in scores), range(len(p))
    risks = (dot(p, [abs(y - r) ** power for y in classes]) for r in classes)
    return sum(either(predicted == r, value, 0) for r, value in enumerate(risks))


def least_risk(p: Sequence[Quantity], power: int = 1) -> Quantity:
    classes = range(len(p))
    return -largest(-dot(p, [abs(y - r) ** power for y in classes]) for r in classes)


def all_thresholds(phi: Margin, p: Sequence[Quantity], scores: Sequence[Quantity]) -> Quantity:
    """Return the risk under Equation 10."""
    losses = (sum(phi(-a if i < y else a) for i, a in enumerate(scores)) for y in range(len(p)))
    return dot(p, losses)


def least_hinge(p: Sequence[Quantity]) -> Quantity:
    return sum(1 - absolute(2 * u - 1) for u in up_to(p))


def rounding(x: Quantity, n: int, half: Fraction = Fraction(1, 2)) -> list[Quantity]:
    """Return the scores that round a number to a class."""
    return [i + half - x for i in range(n - 1)]

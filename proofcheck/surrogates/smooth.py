"""Smooth surrogates: the rule that their minimisers follow, or a stationary point that errs."""

import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from proofcheck.kernel.surrogates.certificate import Vector, Witness
from proofcheck.kernel.surrogates.definitions import number_in
from proofcheck.kernel.surrogates.problem import Problem
from proofcheck.model.distribution import Distribution
from proofcheck.model.loss import Loss
from proofcheck.progress import Clock

from .piecewise import is_tied
from .programs import Constraints
from .question import SurrogateQuestion

POWERS = [
    Fraction(x) for x in ("1/8", "1/3", "2/3", "9/10", "1", "10/9", "3/2", "3", "8")
]  # exp(u)
SCORES = [Fraction(x) for x in ("-1", "-1/2", "-1/4", "-1/20", "0", "1/20", "1/4", "1/2", "1")]
MAX_POINTS = 800
LABEL_BY_LABEL = ("logistic", "exponential", "squared")
MINIMISERS = {
    "logistic": "log(W·p/(1 - p)), where p is its label's marginal and W is any weight",
    "exponential": "log(p/(1 - p))/2, where p is its label's marginal",
    "squared": "2p - 1, where p is its label's marginal",
    "softmax": "the logarithm of its label's marginal, up to a common shift",
    "normalized-softmax": "the logarithm of its label's mean share, up to a shift",
}


def rule_of_minimisers(question: SurrogateQuestion) -> str | None:
    """Return the rule whose outputs the link gives for the minimisers, if there is one."""
    family, _, weight = question.claim["surrogate"].partition(":")
    link, _, level = question.claim["link"].partition(":")
    if family not in MINIMISERS or not isinstance(question.target, Loss):
        return None
    if link == "sort":
        return "pick-one-label" if family == "normalized-softmax" else "marginals"
    if link not in ("sign", "threshold") or family not in LABEL_BY_LABEL:
        return None
    if family == "squared":
        return f"threshold:{(1 + t) / 2}" if -1 < (t := number_in(level or "0")) < 1 else None
    return None if number_in(level or "0") else f"threshold:{1 / (1 + number_in(weight or '1'))}"


def minimiser_on(surrogate: str, P: Distribution) -> tuple[str, ...]:
    """Return the scores of least risk. An infinite one is approached, and not reached."""
    family, _, weight = surrogate.partition(":")
    marginals = [P.marginal(i) for i in range(P.n)]
    if family == "squared":
        return tuple(str(2 * p - 1) for p in marginals)
    if family == "normalized-softmax":
        shares = ((x * y[i] / sum(y) for y, x in P.masses.items() if y[i]) for i in range(P.n))
        return tuple(logarithm(Fraction(sum(x))) for x in shares)
    if family == "softmax":
        return tuple(map(logarithm, marginals))
    odds = (
        logarithm(number_in(weight or "1") * p / (1 - p)) if p < 1 else "inf" for p in marginals
    )
    return tuple(f"{x}/2" if family == "exponential" and "log" in x else x for x in odds)


def logarithm(x: Fraction) -> str:
    return "-inf" if x == 0 else "0" if x == 1 else f"log({x})"


class _Found(NamedTuple):
    needs_no_tie: bool
    regret: float
    scores: Vector
    prediction: str
    rival: str
    way: int


def stationary_point(question: SurrogateQuestion, clock: Clock) -> Witness | None:
    """Return the worst distribution that is found on which some scores have the gradient 0.

    For fixed scores that is linear in the distribution. A witness that needs no tie is preferred.
    """
    problem, task = question.problem, f"n = {question.n}: trying scores"
    found = [x for scores in clock.each(_grid(question), task) for x in _errors_at(problem, scores)]
    for _, _, scores, prediction, rival, way in sorted(found, reverse=True)[:20]:
        best = _stationary(problem, scores, way).maximum(_excess(problem, prediction, rival))
        if best.value and best.value > 0:
            masses = {y: x for y, x in zip(problem.outcomes, best.point) if x}
            return Witness(masses, scores, prediction, rival)
    return None


def _grid(question: SurrogateQuestion) -> list[Vector]:
    """Return the scores to try. If all labels are alike, sorted scores are enough."""
    values, count = POWERS if question.problem.is_logarithmic else SCORES, question.problem.count
    are_alike = not any(question.claim.get(part) for part in ("terms", "regions", "tables"))
    every = (
        combinations_with_replacement(values, count) if are_alike else product(values, repeat=count)
    )
    points = list(every)
    return points if len(points) <= MAX_POINTS else random.Random(0).sample(points, MAX_POINTS)


def _stationary(problem: Problem, scores: Vector, way: int) -> Constraints:
    gradients = problem.gradients(scores)
    rows = [*gradients, *(tuple(-x for x in row) for row in gradients), *problem.ways[way]]
    return Constraints(rows, len(problem.outcomes))


def _excess(problem: Problem, prediction: str, rival: str) -> Vector:
    return tuple(a - b for a, b in zip(problem.losses[prediction], problem.losses[rival]))


def _errors_at(problem: Problem, scores: Vector) -> Iterator[_Found]:
    rivals = {row: output for output, row in problem.losses.items()}.values()
    for way in range(len(problem.ways)):
        constraints = _stationary(problem, scores, way)
        for prediction, rival in product(problem.outputs_at(scores)[:6], rivals):
            estimate = constraints.estimate(_excess(problem, prediction, rival)).estimate
            if not estimate or estimate.value == float("-inf"):
                break
            if estimate.value > 1e-7:
                is_clear = not is_tied(problem, scores, prediction)
                yield _Found(is_clear, estimate.value, scores, prediction, rival, way)

"""`evaluate`: what each rule predicts on a user's labels, and how far that is from the best."""

import heapq
import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import combinations
from typing import Any

from proofcheck.data.labelled import Labelled, LabelSpec
from proofcheck.data.sources import read_labels
from proofcheck.errors import InputError, LimitError
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import Prediction, bayes_optimum, fits, predict, risk
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.losses import (
    COVERAGE,
    F1,
    JACCARD,
    SEARCH_LENGTH,
    SUBSET,
    Loss,
    as_loss,
    warn_of_zero_over_zero,
)
from proofcheck.model.rules import CLR, MARGINALS, MODE, Own, Rule, RuleLike, Threshold, as_rule
from proofcheck.progress import Clock, Progress
from proofcheck.worstcase.problem import Problem
from proofcheck.worstcase.supremum import certify

from .results import POOLED, Dependence, Evaluation, Outcome

RULES = ("br", "mode", "cc", "dbr", "gfm", "optimal:jaccard", "clr", "marginals", "rpc")
LOSSES = (
    *("hamming", "subset", "f1", "jaccard"),
    *("rank", "rank-normalized", "coverage", "search-length"),
)
MAX_N_PAIRS = 600  # for anything that looks at every pair of labels


def evaluate(
    data: Any,
    labels: LabelSpec = None,
    *,
    normalize: bool = False,
    rules: Iterable[RuleLike] = RULES,
    losses: Iterable[str | Loss] = LOSSES,
    progress: Progress | None = None,
) -> Evaluation:
    """`data` is a file, a dict of masses, an array, a sparse matrix or a data frame.

    `labels` chooses columns: by name, as "first:6" or "last:6", or for ARFF by an XML file.
    """
    known = list(map(as_rule, [rules] if isinstance(rules, str) or callable(rules) else rules))
    judged = list(map(as_loss, [losses] if isinstance(losses, str) else losses))
    fitting = {r: [loss for loss in judged if fits(r, loss)] for r in known}
    if not any(fitting.values()):
        raise InputError(
            "no rule fits any of the losses: sets go with sets, rankings with rankings"
        )
    labelled, clock = read_labels(data, labels, normalize=normalize), Clock(None, progress)
    P, notes = labelled.distribution, [] if labelled.rows is None else [POOLED]
    for loss in judged:
        warn_of_zero_over_zero(loss, P.n)

    predictions = {r: _prediction(r, P) for r in clock.each(known, "predicting") if fitting[r]}
    least = {}
    for loss in clock.each(judged, "finding the best outputs"):
        made = [
            p for r, p in predictions.items() if loss in fitting[r] and isinstance(p, Prediction)
        ]
        try:
            least[loss] = (risk(loss, P, bayes_optimum(loss, P)),) * 2
        except LimitError as error:
            notes.append(f"Regrets under {loss.name} loss are not exact: {error}.")
            if made and (floor := _floor(loss, P)) is not None:
                least[loss] = floor, min(risk(loss, P, prediction.output) for prediction in made)
    return Evaluation(
        labels=labelled.names,
        rows=labelled.rows,
        labelsets=len(P.masses),
        cardinality=_cardinality(P),
        distribution=P,
        dependencies=_strongest(labelled) if P.n <= MAX_N_PAIRS else (),
        rules={
            rule.name: _outcome(rule, predictions[rule], fitting[rule], least, P)
            for rule in clock.each(list(predictions), "computing regrets")
        },
        notes=tuple(notes),
    )


def _prediction(rule: Rule, P: Distribution) -> Prediction | str:
    """Or the reason why there is none."""
    if rule.uses_votes and P.n > MAX_N_PAIRS:
        return f"voting on every pair is limited to {MAX_N_PAIRS} labels"
    try:
        return predict(rule, P)
    except LimitError as error:
        return str(error)


def _cardinality(P: Distribution) -> Fraction:
    return sum((mass * sum(y) for y, mass in P.masses.items()), Fraction(0))


def _floor(loss: Loss, P: Distribution) -> Fraction | None:
    """No output risks less than this."""
    if loss == JACCARD:  # it is never below the F loss
        return risk(F1, P, bayes_optimum(F1, P))
    if loss == SEARCH_LENGTH:  # the first k labels are relevant no more often than the top k are
        some, missed = 1 - P.prob((0,) * P.n), Fraction(0)
        for p in sorted(map(P.marginal, range(P.n)), reverse=True):
            missed, some = missed + max(some, Fraction(0)), some - p
        return missed
    return _cardinality(P) if loss == COVERAGE else None


def _outcome(
    rule: Rule,
    prediction: Prediction | str,
    losses: list[Loss],
    least: Mapping[Loss, tuple[Fraction, ...]],
    P: Distribution,
) -> Outcome:
    unknown: dict[str, Fraction | None] = dict.fromkeys(loss.name for loss in losses)
    if isinstance(prediction, str):
        return Outcome(None, None, unknown, unknown, note=prediction)
    risks = {loss: risk(loss, P, prediction.output) for loss in losses}
    bounds = {
        loss.name: (risks[loss] - least[loss][1], risks[loss] - least[loss][0])
        for loss in losses
        if loss in least
    }
    return Outcome(
        prediction.output,
        prediction.tied,
        {loss.name: value for loss, value in risks.items()},
        unknown | {name: low for name, (low, high) in bounds.items() if low == high},
        {name: (low, high) for name, (low, high) in bounds.items() if low != high},
        {
            loss.name: worst.lower
            for loss in losses
            if P.n <= _cheap_up_to(rule, loss)
            and (worst := certify(Problem(rule, loss, P.n), Clock(), splits=0)).lower == worst.upper
        },
    )


def _cheap_up_to(rule: Rule, loss: Loss) -> int:
    """Where a worst case takes about a tenth of a second."""
    if isinstance(rule, Own) or (rule.ranks and rule != MARGINALS):
        return 0
    if isinstance(rule, Threshold) or rule == MODE or (rule == CLR and loss in (SUBSET, JACCARD)):
        return 8
    return 6 if rule.symmetric and not (rule.ranks or rule.two_stages) else 4


def _strongest(labelled: Labelled, count: int = 5) -> tuple[Dependence, ...]:
    P, found = ExactStatistics(labelled.distribution), []
    p = [P.marginal(i) for i in range(P.n)]
    varying = [i for i in range(P.n) if 0 < p[i] < 1]
    for i, j in combinations(varying, 2):
        if covariance := P.chance({i: 1, j: 1}) - p[i] * p[j]:
            squared = covariance**2 / (p[i] * (1 - p[i]) * p[j] * (1 - p[j]))
            found.append((-squared, i, j, covariance))
    return tuple(
        Dependence((labelled.names[i], labelled.names[j]), c, math.copysign(math.sqrt(-key), c))
        for key, i, j, c in heapq.nsmallest(count, found)
    )

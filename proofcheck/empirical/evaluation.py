"""`evaluate`: what each rule predicts on a user's labels, and how far that is from the best."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

from proofcheck.data.options import LabelSpec
from proofcheck.data.sources import read_labels
from proofcheck.errors import InputError, LimitError
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import (
    Prediction,
    bayes_optimum,
    fits,
    prediction_on,
    require_labels_for,
)
from proofcheck.model.loss import Loss
from proofcheck.model.losses import as_loss, warn_of_zero_over_zero
from proofcheck.model.named_losses import COVERAGE, F1, JACCARD, SEARCH_LENGTH, SUBSET
from proofcheck.model.own.running import stopping_users_code
from proofcheck.model.question import Question
from proofcheck.model.registry import one_or_many
from proofcheck.model.rule import Rule
from proofcheck.model.rules import CLR, MARGINALS, MODE, RuleLike, as_rule
from proofcheck.model.rules.labelwise import Threshold
from proofcheck.progress import Clock, Progress
from proofcheck.worstcase.supremum import certify

from .dependence import strongest_dependencies
from .results import POOLED, Evaluation, RuleResult
from .timing import OUT_OF_TIME, TimedStatistics, TimeIsUp

RULES = ("br", "mode", "cc", "dbr", "gfm", "optimal:jaccard", "clr", "marginals", "rpc")
LOSSES = (
    *("hamming", "subset", "f1", "jaccard"),
    *("rank", "rank-normalized", "coverage", "search-length"),
)
MAX_N_VOTES = 600
MAX_N_DEPENDENCIES = 2000


def evaluate(
    data: Any,
    labels: LabelSpec = None,
    *,
    normalize: bool = False,
    by: str | None = None,
    header: bool | None = None,
    blank_is_zero: bool = False,
    ignore: str | Sequence[str] = (),
    encoding: str | None = None,
    rules: Iterable[RuleLike] = RULES,
    losses: Iterable[str | Loss] = LOSSES,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Evaluate rules on a file, a dict of masses, an array, a sparse matrix or a data frame.

    `labels` chooses columns: by name, as "first:6" or "last:6", or for ARFF by an XML file.
    `by` names the ids of a long table, and `header` says whether the first row is one. After
    `timeout` seconds no further rule or optimum is worked out.
    """
    known = list(map(as_rule, one_or_many(rules)))
    judged = list(map(as_loss, one_or_many(losses)))
    fitting = {r: [loss for loss in judged if fits(r, loss)] for r in known}
    if not any(fitting.values()):
        raise InputError(
            "no rule fits any of the losses: sets go with sets, rankings with rankings"
        )
    clock = Clock(timeout, progress)
    layout = {"by": by, "header": header, "blank_is_zero": blank_is_zero, "ignore": ignore}
    labelled = read_labels(data, labels, normalize=normalize, encoding=encoding, **layout)
    P, notes = labelled.distribution, [] if labelled.rows is None else [POOLED]
    for loss in judged:
        require_labels_for(loss, P.n)
        warn_of_zero_over_zero(loss, P.n)

    statistics = TimedStatistics(P, clock)
    predictions: dict[Rule, Prediction | str] = {r: OUT_OF_TIME for r in known if fitting[r]}
    with stopping_users_code(timeout):
        for rule in clock.each(list(predictions), "predicting"):
            predictions[rule] = _prediction(rule, statistics)

    @cache
    def least_risk(loss: Loss) -> Fraction:
        return statistics.risk(loss, bayes_optimum(loss, P))

    least = {}
    for loss in clock.each(judged, "finding the best outputs"):
        made = [
            p for r, p in predictions.items() if loss in fitting[r] and isinstance(p, Prediction)
        ]
        try:
            least[loss] = least_risk(loss), least_risk(loss)
        except LimitError as error:
            notes.append(f"Regrets under {loss.name} loss are not exact: {error}.")
            if made and (floor := _floor(loss, P, least_risk)) is not None:
                least[loss] = (
                    floor,
                    min(statistics.risk(loss, prediction.output) for prediction in made),
                )
    outcomes = {
        rule.name: _outcome(rule, prediction, fitting[rule], least, statistics, clock)
        for rule, prediction in predictions.items()
    }
    if clock.cuts:
        notes.append(f"Stopped after {timeout:g} s: what was not reached is left out.")
    if P.n > MAX_N_DEPENDENCIES:
        notes.append(f"Dependencies are looked for up to {MAX_N_DEPENDENCIES:,} labels.")
    return Evaluation(
        labels=labelled.names,
        rows=labelled.rows,
        labelsets=len(P.masses),
        cardinality=_cardinality(P),
        distribution=P,
        dependencies=strongest_dependencies(statistics, labelled.names)
        if P.n <= MAX_N_DEPENDENCIES
        else (),
        rules=outcomes,
        notes=tuple(notes),
        reading=labelled.reading,
        timed_out=clock.cuts > 0,
    )


def _prediction(rule: Rule, statistics: TimedStatistics) -> Prediction | str:
    """Return the rule's prediction, or the reason why there is none."""
    if rule.uses_votes and statistics.n > MAX_N_VOTES:
        return f"voting on every pair is limited to {MAX_N_VOTES} labels"
    rule.require_size(statistics.n)
    try:
        return prediction_on(rule, statistics)
    except (LimitError, TimeIsUp) as error:
        return str(error)


def _cardinality(P: Distribution) -> Fraction:
    return Fraction(sum(P.support().label_weights), P.support().scale)


def _floor(loss: Loss, P: Distribution, least_risk: Callable[[Loss], Fraction]) -> Fraction | None:
    """Return a lower bound on the risk of every output, if one is known for this loss."""
    if loss == JACCARD:  # it is never below the F loss
        return least_risk(F1)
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
    statistics: TimedStatistics,
    clock: Clock,
) -> RuleResult:
    unknown: dict[str, Fraction | None] = dict.fromkeys(loss.name for loss in losses)
    if isinstance(prediction, str):
        return RuleResult(None, None, unknown, unknown, note=prediction)
    risks = {loss: statistics.risk(loss, prediction.output) for loss in losses}
    bounds = {
        loss.name: (risks[loss] - least[loss][1], risks[loss] - least[loss][0])
        for loss in losses
        if loss in least
    }
    return RuleResult(
        prediction.output,
        prediction.tied,
        {loss.name: value for loss, value in risks.items()},
        unknown | {name: low for name, (low, high) in bounds.items() if low == high},
        {name: (low, high) for name, (low, high) in bounds.items() if low != high},
        _cheap_worst_cases(rule, losses, statistics.n, clock),
        outputs=rule.outputs,
    )


def _cheap_worst_cases(rule: Rule, losses: list[Loss], n: int, clock: Clock) -> dict[str, Fraction]:
    cheap = [loss for loss in losses if n <= _cheap_up_to(rule, loss)]
    questions = (Question(rule, loss, n=n) for loss in clock.each(cheap, "worst cases"))
    solved = (certify(question, Clock(), splits=0) for question in questions)
    return {worst.loss: worst.lower for worst in solved if worst.lower == worst.upper}


def _cheap_up_to(rule: Rule, loss: Loss) -> int:
    """Return the largest n at which a worst case takes about a tenth of a second."""
    if rule.code or loss.is_tabled or not (rule.outputs.has_groups or rule == MARGINALS):
        return 0
    if isinstance(rule, Threshold) or rule == MODE or (rule == CLR and loss in (SUBSET, JACCARD)):
        return 8
    return 6 if rule.symmetric and rule.outputs.has_groups and not rule.two_stages else 4

"""Concrete distributions that a reader can check by the plain definitions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice
from typing import Any

from counterexamples.shrinking import shrink
from proofcheck.model.arithmetic import UNBOUNDED, bound_from_text
from proofcheck.model.distribution import Distribution
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.outputs import (
    RANKINGS,
    SETS,
    Labelling,
    Output,
    Outputs,
    outputs_stored_as,
    ranking_of,
)
from proofcheck.model.question import Question
from proofcheck.model.rules.sorting import Sorting
from proofcheck.notebook import ShownInNotebook
from proofcheck.worstcase.grouped import GroupedWitness

CLOSENESS = Fraction(1, 1000)  # of a witness's own regret to the value that it approaches
MAX_TIES = 64  # outputs that are tried when a rule has a choice
MAX_SHRUNK = 12  # labellings, and labels


@dataclass(frozen=True)
class Witness(ShownInNotebook):
    """On `distribution` the rule may output `prediction`, which risks `regret` more than `best`.

    If `tied`, the rule may output something else too. The distribution is
    (1 - epsilon)·limit + epsilon·nudge; a value that is attained has no nudge. Under an error
    the rule sees `estimate` instead: a distribution, or each label's score. `ratio` is that of the
    two risks, if it was asked for.
    """

    _page = "distributions.witness_page"

    distribution: Distribution
    prediction: Output
    best: Output
    regret: Fraction
    tied: bool
    limit: Distribution
    nudge: Distribution | None
    epsilon: Fraction
    estimate: Distribution | tuple[Fraction, ...] | None = None
    ratio: Fraction | None = None
    outputs: Outputs = field(default=SETS, repr=False, compare=False)

    @property
    def value(self) -> Fraction:
        """The ratio if one was asked for, and otherwise the regret."""
        return self.regret if self.ratio is None else self.ratio

    @property
    def is_zero_over_zero(self) -> bool:
        """Whether both risks are 0, so that the witness has no ratio to show."""
        return self.ratio == 0

    def to_json(self) -> dict[str, Any]:
        return {
            "distribution": self.distribution.to_json(),
            "prediction": self.outputs.to_json(self.prediction),
            "best": self.outputs.to_json(self.best),
            "regret": str(self.regret),
            "tied": self.tied,
            "limit": self.limit.to_json(),
            "nudge": self.nudge.to_json() if self.nudge else None,
            "epsilon": str(self.epsilon),
            **({"estimate": _estimate_json(self.estimate)} if self.estimate else {}),
            **({} if self.ratio is None else {"ratio": str(self.ratio)}),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> "Witness":
        return cls(
            Distribution(saved["distribution"]),
            tuple(map(int, saved["prediction"])),
            tuple(map(int, saved["best"])),
            Fraction(saved["regret"]),
            bool(saved["tied"]),
            Distribution(saved["limit"]),
            Distribution(saved["nudge"]) if saved["nudge"] else None,
            Fraction(saved["epsilon"]),
            _estimate_from(saved["estimate"]) if "estimate" in saved else None,
            bound_from_text(saved["ratio"]) if "ratio" in saved else None,
            outputs_stored_as(saved["prediction"]),
        )


AnyWitness = Witness | GroupedWitness


def _estimate_json(estimate: Distribution | tuple[Fraction, ...]) -> Any:
    return estimate.to_json() if isinstance(estimate, Distribution) else list(map(str, estimate))


def _estimate_from(saved: Any) -> Distribution | tuple[Fraction, ...]:
    return Distribution(saved) if isinstance(saved, dict) else tuple(map(Fraction, saved))


def witness_for(question: Question, P: Distribution, prediction: Output, tied: bool) -> Witness:
    """Return a witness whose best output and values come from the plain definitions."""
    best, (risk, least) = question.risks(P, prediction)
    ratio = question.measure(risk, least) if question.ratio else None
    plain = Witness(P, prediction, best, risk - least, tied, P, None, Fraction(0))
    return replace(plain, ratio=ratio, outputs=question.loss.outputs)


def witness_at(question: Question, P: Distribution) -> Witness:
    """Return the worst that the rule may do on one distribution, seen without any error."""
    decisions = islice(question.rule.decisions(ExactStatistics(P)), MAX_TIES)
    outputs = list(dict.fromkeys(decision.output for decision in decisions))
    worst = max(outputs, key=lambda h: question.loss.risk(P, h))
    return witness_for(question, P, worst, tied=len(outputs) > 1)


def simplest(question: Question, start: AnyWitness, above: Fraction) -> AnyWitness:
    """Return a witness on few labellings, with small denominators, whose value exceeds `above`."""

    def still_above(table: dict[Labelling, Fraction]) -> bool:
        if not question.allows(P := Distribution(table)):
            return False
        found = witness_at(question, P)
        return found.value > above and found.tied <= start.tied and not found.is_zero_over_zero

    if question.error or question.independent or question.n > MAX_SHRUNK:
        return start
    masses = dict(start.distribution.masses)
    if len(masses) > MAX_SHRUNK or not still_above(masses):
        return start
    return witness_at(question, Distribution(shrink(masses, still_above)))


def as_rankings(question: Question, witness: AnyWitness) -> AnyWitness:
    """Turn a witness about a sorting rule's top sets into one with whole rankings."""
    if not isinstance(witness, Witness):
        return witness
    assert isinstance(question.rule, Sorting)
    seen = witness.estimate if isinstance(witness.estimate, Distribution) else witness.distribution
    scores = [question.rule.score(ExactStatistics(seen), i) for i in range(question.n)]
    scores = list(witness.estimate) if isinstance(witness.estimate, tuple) else scores
    order = sorted(range(question.n), key=lambda i: (-witness.prediction[i], -scores[i]))
    best = question.loss.best(witness.distribution)
    return replace(witness, prediction=ranking_of(order), best=best, outputs=RANKINGS)


def near(value: Fraction, beyond: Fraction | None) -> Callable[[Fraction], bool]:
    """Return a test that a value is close to `value`, and above `beyond` if that is less."""
    floor = 1 / CLOSENESS if value == UNBOUNDED else value - CLOSENESS
    if beyond is not None and beyond < value:
        floor = max(floor, beyond)
    return lambda reached: floor < reached <= value + CLOSENESS

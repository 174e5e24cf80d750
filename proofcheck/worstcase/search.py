"""`search`: a lower bound on the worst case, found without solving it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from counterexamples import SearchError, shrink
from counterexamples.maximiser import Masses, maximise
from proofcheck.errors import InputError, LimitError
from proofcheck.kernel.one_n.shapes import MAX_N_UNAVERAGED
from proofcheck.model.arithmetic import Number, bound_at
from proofcheck.model.assumptions import Given
from proofcheck.model.distribution import Distribution, independent
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.losses import LossLike
from proofcheck.model.outputs import RANKINGS, SETS, Labelling
from proofcheck.model.own.running import stopping_users_code
from proofcheck.model.question import Question, pose
from proofcheck.model.rule import Case, Decision
from proofcheck.model.rules import RuleLike
from proofcheck.progress import Clock, Progress
from proofcheck.worstcase.concrete import best_rival, witness_of
from proofcheck.worstcase.examples import lower_bound_by, with_example
from proofcheck.worstcase.lp.approach import simplified
from proofcheck.worstcase.lp.best_found import BestFound
from proofcheck.worstcase.lp.feasible import require_satisfiable, spread_out
from proofcheck.worstcase.lp.program import clearly_above
from proofcheck.worstcase.lp.region import Region
from proofcheck.worstcase.lp.space import Floats
from proofcheck.worstcase.result import WorstCase
from proofcheck.worstcase.votes.groups import search_groups
from proofcheck.worstcase.witness import (
    CLOSENESS,
    MAX_SHRUNK,
    AnyWitness,
    Witness,
    simplest,
    witness_at,
)

MAX_N, MAX_N_INDEPENDENT = {SETS: 12, RANKINGS: 7}, 8
MAX_N_IN_GROUPS = {SETS: 1000, RANKINGS: 100}  # for the rules with votes
SECONDS = 10
MAX_TIES = 8  # outputs that are tried when a rule has a choice


@dataclass(frozen=True)
class SearchBudget:
    seconds: float | None = None
    examples: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.seconds is not None and not 0 <= self.seconds < 10**9:
            raise InputError(f"seconds must be a finite number, at least 0; got {self.seconds}")
        if self.examples is not None and self.examples < 1:
            raise InputError(f"examples must be at least 1; got {self.examples}")


def search(
    rule: RuleLike,
    loss: LossLike,
    n: int,
    *,
    given: Given = (),
    bound: Number | None = None,
    seconds: float | None = None,
    examples: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> WorstCase:
    """Search for a distribution of large regret. The result's `upper` is None.

    It runs for 10 seconds unless told otherwise. With `examples` and no `seconds`, the seed settles
    the result. `given` may also hold "independent".
    """
    question = pose(rule, loss, n, given)
    require_searchable(question)
    question.check_losses()
    claimed = None if bound is None else bound_at(bound, question.n)
    budget = SearchBudget(seconds, examples, seed)
    with stopping_users_code(seconds):
        return searched(question, Clock(None, progress), budget, bound=claimed)


def max_n_searched(question: Question) -> int:
    outputs = question.rule.outputs
    if question.independent:
        return min(MAX_N[outputs], MAX_N_INDEPENDENT)
    return (MAX_N_IN_GROUPS if _has_groups(question) else MAX_N)[outputs]


def _has_groups(question: Question) -> bool:
    is_built_in = not any(loss.is_tabled for loss in question.losses)
    return question.rule.uses_votes and is_built_in and not question.independent


def require_searchable(question: Question) -> None:
    if (n := question.n) > (limit := max_n_searched(question)):
        raise LimitError(f"this search is limited to n <= {limit}; got n = {n}. Try a smaller n")


def searched(
    question: Question, clock: Clock, budget: SearchBudget, bound: Fraction | None = None
) -> WorstCase:
    """Return the best that is found on single labels, or on groups where those are too many."""
    if question.n > MAX_N[question.rule.outputs]:
        return _on_groups(question, clock, budget, bound)
    return _on_labellings(question, clock, budget, bound)


def _on_groups(
    question: Question, clock: Clock, budget: SearchBudget, bound: Fraction | None
) -> WorstCase:
    """Search over groups of labels. That ends by itself, and only `seconds` can cut it short."""
    best_found, seconds = BestFound(), math.inf if budget.seconds is None else budget.seconds
    search_groups(question, best_found, clock.within(seconds))
    if not best_found.best:
        raise InputError(f"the search over groups of labels found no distribution for {question}")
    lower = best_rival(found := simplified(best_found.best))[1]
    witness = witness_of(found, lower, beyond=bound)
    counterexample = witness if bound is not None and lower > bound else None
    worst = lower_bound_by(question, witness, lower, bound=bound, counterexample=counterexample)
    return with_example(question, worst)


def _on_labellings(
    question: Question, clock: Clock, budget: SearchBudget, bound: Fraction | None
) -> WorstCase:
    feasible, best_found = spread_out(*require_satisfiable(question)), BestFound()
    seconds = SECONDS if budget.seconds is None and budget.examples is None else budget.seconds
    climbed = climb(
        question, best_found, clock, examples=budget.examples, seconds=seconds, seed=budget.seed
    )
    witness: AnyWitness | None = _evaluated(question, climbed) or _evaluated(question, feasible)
    if witness is None:
        raise InputError(f"the search found no distribution with {' and '.join(question.assumed)}")
    lower = witness.regret
    if best_found.best and best_found.lower > lower - CLOSENESS / 1000:
        found = simplified(best_found.best)
        lower = best_rival(found)[1]
        witness = witness_of(found, lower, beyond=bound)
    elif witness.distribution != feasible:
        floor = lower - lower * CLOSENESS - CLOSENESS / 1000
        if bound is not None and lower > bound:
            floor = max(floor, bound)
        witness = _tidied(question, climbed, floor) or witness
        lower = witness.regret
    counterexample = None
    if bound is not None and lower > bound:
        counterexample = simplest(question, witness, bound)
    worst = lower_bound_by(question, witness, lower, bound=bound, counterexample=counterexample)
    return with_example(question, worst)


def _evaluated(question: Question, table: Distribution) -> Witness | None:
    P = as_independent(table) if question.independent else table
    return witness_at(question, P) if question.allows(P) else None


def _tidied(question: Question, table: Distribution, floor: Fraction) -> Witness | None:
    """Return a witness with simpler masses whose regret is still above `floor`."""

    def is_above(masses: dict[Labelling, Fraction]) -> bool:
        witness = _evaluated(question, Distribution(masses))
        return witness is not None and witness.regret > floor

    if len(table.masses) > MAX_SHRUNK:
        return None
    try:
        return _evaluated(question, Distribution(shrink(table.masses, is_above)))
    except SearchError:  # a rule that draws random numbers need not do the same again
        return None


# The regret as an objective for `counterexamples.maximise`, with a linear program as polish


def climb(
    question: Question,
    best_found: BestFound,
    clock: Clock,
    *,
    examples: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
) -> Distribution:
    """Return the best table that the search reaches. Exact finds also go to `best_found`."""
    climber = _Climber(question, best_found, clock, examples or 0)
    can_polish = not (question.rule.code or question.independent)
    found = maximise(
        climber.regret,
        question.n,
        examples=examples,
        seconds=clock.allowance(math.inf if seconds is None else seconds),
        seed=seed,
        polish=climber.polish if can_polish and question.n <= MAX_N_UNAVERAGED else None,
    )
    return Distribution(found.table)


def as_independent(P: Distribution) -> Distribution:
    """Return the distribution of independent labels with the same marginals."""
    return independent([P.marginal(i) for i in range(P.n)])


class _Climber:
    """The objective of a search. The rule decides exactly; float risks only guide the search."""

    def __init__(self, question: Question, best_found: BestFound, clock: Clock, total: int) -> None:
        self.question, self.best_found, self.clock = question, best_found, clock
        self.outputs = list(question.rule.outputs.every(question.n))
        self.place = {output: place for place, output in enumerate(self.outputs)}
        self.losses = cache(self._losses)
        self.polished: dict[Any, dict[Labelling, float]] = {}
        self.tried, self.total = 0, total

    def regret(self, table: Masses) -> float:
        """Return the regret, or a negative penalty that grows as the assumptions are broken."""
        self.clock.report(f"n = {self.question.n}: searching", self.tried, self.total)
        self.tried += 1
        P = Distribution(table)
        statistics = ExactStatistics(as_independent(P) if self.question.independent else P)
        if broken := sum(c for c in self._constraints(statistics) if c < 0):
            return float(broken) - 1
        risks = self._risks(statistics.P.masses)
        return float(
            risks[self.place[self._worst(statistics, risks).output]]
            - float(self.question.rate) * risks.min()
        )

    def polish(self, table: Masses) -> dict[Labelling, float] | None:
        """Return the best table with the same decision and votes, plus a trace of this one."""
        statistics, risks = ExactStatistics(Distribution(table)), self._risks(table)
        decision = self._worst(statistics, risks)
        rivals = (self.outputs[place] for place in np.argsort(risks, kind="stable"))
        rival = next(output for output in rivals if output != decision.output)
        region = Region(self.question, Case(decision, rival, self._choices(statistics.P)), "none")
        votes = {pair: statistics.vote(*pair).limit_denominator(1000) for pair in region.pairs}
        if (key := (region.case, *votes.values())) not in self.polished:
            estimate = region.with_fixed_votes(votes).estimate
            if clearly_above(estimate.value, self.best_found.lower) or not self.best_found.best:
                self.best_found.try_votes(region, votes)
            masses = zip(region.space.cells.representatives, estimate.point.tolist())
            self.polished[key] = {y: mass for y, mass in masses if mass > 1e-9}
        if not (top := self.polished[key]):
            return None
        return {y: top.get(y, 0) + float(table.get(y, 0)) / 10**4 for y in top | table}

    def _choices(self, P: Distribution) -> tuple[Labelling, ...]:
        return tuple(assumption.choice_for(P) for assumption in self.question.disjunctions)

    def _constraints(self, statistics: ExactStatistics) -> Iterable[Fraction]:
        return self.question.constraints(statistics, self._choices(statistics.P)).values()

    def _worst(self, statistics: ExactStatistics, risks: Floats) -> Decision:
        decisions = islice(self.question.rule.decisions(statistics), MAX_TIES)
        return max(decisions, key=lambda decision: risks[self.place[decision.output]])

    def _risks(self, masses: Mapping[Labelling, Fraction]) -> Floats:
        weights = np.array([mass.numerator / mass.denominator for mass in masses.values()])
        return np.asarray(weights @ np.array(list(map(self.losses, masses))))

    def _losses(self, y: Labelling) -> Floats:
        return np.array([self.question.loss(y, output) for output in self.outputs], dtype=float)

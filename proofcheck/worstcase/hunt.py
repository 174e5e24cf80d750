"""The regret as an objective for `counterexamples.maximise`, with a linear program as polish."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from counterexamples.maximiser import Table, maximise
from proofcheck.kernel.check import MAX_N_UNAVERAGED
from proofcheck.model.distribution import Distribution
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.outputs import Labelling, all_labellings
from proofcheck.model.rules import Decision, Own
from proofcheck.progress import Clock

from .approach import frozen
from .incumbents import Incumbents
from .problem import Case, Problem
from .program import clearly_above
from .region import Region
from .space import Floats

MAX_TIES = 8  # outputs that are tried when a rule has a choice


def hunt(
    problem: Problem,
    incumbents: Incumbents,
    clock: Clock,
    *,
    examples: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
) -> Distribution:
    """The best table climbed to. What the polish reaches, exactly, goes to `incumbents`."""
    hunter = _Hunter(problem, incumbents, clock, examples or 0)
    can_polish = not (isinstance(problem.rule, Own) or problem.independent)
    found = maximise(
        hunter.regret,
        problem.n,
        examples=examples,
        seconds=clock.allowance(math.inf if seconds is None else seconds),
        seed=seed,
        polish=hunter.polish if can_polish and problem.n <= MAX_N_UNAVERAGED else None,
    )
    return Distribution(found.table)


def as_independent(P: Distribution) -> Distribution:
    """The distribution of independent labels with the same marginals."""
    ps = [P.marginal(i) for i in range(P.n)]
    masses = {y: math.prod(p if b else 1 - p for p, b in zip(ps, y)) for y in all_labellings(P.n)}
    return Distribution(masses)


class _Hunter:
    """The rule decides exactly. Risks are floats, which only guide the search."""

    def __init__(self, problem: Problem, incumbents: Incumbents, clock: Clock, total: int) -> None:
        self.problem, self.incumbents, self.clock = problem, incumbents, clock
        self.outputs = list(problem.rule.outputs(problem.n))
        self.place = {output: place for place, output in enumerate(self.outputs)}
        self.losses = cache(self._losses)
        self.polished: dict[Any, dict[Labelling, float]] = {}
        self.tried, self.total = 0, total

    def regret(self, table: Table) -> float:
        """Less than any regret if an assumption is broken, and the less the more it is."""
        self.clock.report(f"n = {self.problem.n}: searching", self.tried, self.total)
        self.tried += 1
        P = Distribution(table)
        statistics = ExactStatistics(as_independent(P) if self.problem.independent else P)
        if broken := sum(min(c, 0) for c in self.problem.constraints(statistics).values()):
            return float(broken) - 1
        risks = self._risks(statistics.P.masses)
        return float(risks[self.place[self._worst(statistics, risks).output]] - risks.min())

    def polish(self, table: Table) -> dict[Labelling, float] | None:
        """The best table with the same decision and votes, kept just inside by the old one."""
        statistics, risks = ExactStatistics(Distribution(table)), self._risks(table)
        decision = self._worst(statistics, risks)
        rivals = (self.outputs[place] for place in np.argsort(risks, kind="stable"))
        rival = next(output for output in rivals if output != decision.output)
        region = Region(self.problem, Case(decision, rival), "none")
        votes = {pair: statistics.vote(*pair).limit_denominator(1000) for pair in region.pairs}
        if (key := (region.case, *votes.values())) not in self.polished:
            estimate = frozen(region, votes).estimate
            if clearly_above(estimate.value, self.incumbents.lower) or not self.incumbents.best:
                self.incumbents.freeze(region, votes)
            masses = zip(region.space.cells.representatives, estimate.point.tolist())
            self.polished[key] = {y: mass for y, mass in masses if mass > 1e-9}
        if not (top := self.polished[key]):
            return None
        return {y: top.get(y, 0) + float(table.get(y, 0)) / 10**4 for y in top | table}

    def _worst(self, statistics: ExactStatistics, risks: Floats) -> Decision:
        decisions = islice(self.problem.rule.decisions(statistics), MAX_TIES)
        return max(decisions, key=lambda decision: risks[self.place[decision.output]])

    def _risks(self, masses: Mapping[Labelling, Fraction]) -> Floats:
        weights = np.array([mass.numerator / mass.denominator for mass in masses.values()])
        return np.asarray(weights @ np.array(list(map(self.losses, masses))))

    def _losses(self, y: Labelling) -> Floats:
        return np.array([self.problem.loss(y, output) for output in self.outputs], dtype=float)

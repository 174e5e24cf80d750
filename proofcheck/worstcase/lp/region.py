"""The distributions of one case, with each vote relaxed to an interval."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from typing import Literal

import numpy as np

from proofcheck.kernel.one_n.boxes import ANYWHERE, Box, Interval
from proofcheck.kernel.one_n.forms import Form, Vote, combination, of_estimate
from proofcheck.kernel.one_n.votes import of_marginals
from proofcheck.model.outputs import Groups, order_of, singletons
from proofcheck.model.question import Question
from proofcheck.model.rule import Case, Margin
from proofcheck.model.statistics import Statistics
from proofcheck.worstcase.lp.layers import LayeredSpace, nearness
from proofcheck.worstcase.lp.program import TOLERANCE, Leaf, Program
from proofcheck.worstcase.lp.space import SLACK, Floats, Point, Space

Symmetry = Literal["average", "sort", "rival", "none"]


@lru_cache(maxsize=2)  # consecutive cases often share their space
def _space_of(groups: Groups, has_estimate: bool) -> Space:
    return LayeredSpace(groups) if has_estimate else Space(groups)


_refined_space = lru_cache(maxsize=32)(Space)  # a search for a cut tries the same ones again


class Region:
    """A case in the space that its symmetry allows, unless another `space` is given."""

    def __init__(
        self, question: Question, case: Case, symmetry: Symmetry, space: Space | None = None
    ) -> None:
        self.question, self.case, self.symmetry = question, case, symmetry
        # A ranking tells all labels apart, so under `rival` its groups are single labels.
        groups = case.groups() if symmetry in ("average", "rival") else singletons(question.n)
        self.space = space = space or _space_of(groups, question.has_estimate)
        self.objective = question.objective(space, case.decision.output, case.rival)
        self.pairs = space.pairs if question.rule.uses_votes else []

    def on_groups(self, groups: Groups) -> "Region":
        if groups == self.space.groups:
            return self
        return Region(self.question, self.case, self.symmetry, _refined_space(groups))

    @cached_property
    def margins(self) -> dict[str, Form]:
        if self.question.has_estimate:
            return {margin.name: of_estimate(margin.value) for margin in self._margins}
        return {margin.name: margin.value for margin in self._margins}

    @cached_property
    def strict(self) -> set[str]:
        return {margin.name for margin in self._margins if margin.strict}

    @cached_property
    def _margins(self) -> list[Margin]:
        return list(self.question.margins(self.space, self.case.decision))

    @cached_property
    def assumptions(self) -> dict[str, Form]:
        near = dict(nearness(self.question, self.space)) if self.question.has_estimate else {}
        return self.question.constraints(self.space, self.case.choices) | near

    def risks(self, point: Point) -> tuple[Fraction, Fraction]:
        """Return the prediction's risk and the rival's at a point."""
        space, loss = self.space, self.question.loss
        prediction = space.risk(loss, self.case.decision.output)
        rival = space.risk(loss, self.case.rival)
        return space.value(prediction, point), space.value(rival, point)

    @property
    def whole(self) -> Box:
        """The box that stands for the whole case, with all that its symmetry may assume."""
        box, rival = Box(self.space.groups, bool(self.pairs)), self.case.rival
        if self.symmetry == "sort":
            return reduce(Box.falling, self.case.groups(), box)
        if self.symmetry == "rival":
            is_set = self.question.rule.outputs.has_groups
            return box.favouring(rival) if is_set else box.falling(order_of(rival))
        return box

    def program(self, box: Box | None = None) -> Program:
        """Return the program for the largest regret in a box, or else in the whole case."""
        box, n = box or self.whole, self.question.n
        constraints, differ = self.margins | self.assumptions, box.intervals("differ")
        for pair, interval in box.votes().items():
            constraints |= _relaxation(n, Vote(*pair), interval, differ[pair])
        return Program(self.space, self.objective, constraints | of_marginals(n, box))

    def with_fixed_votes(self, votes: Mapping[Vote, Fraction]) -> Program:
        """Return the program with these votes fixed, so that nothing about them is relaxed."""
        constraints = self.margins | self.assumptions
        for pair, vote in votes.items():
            constraints |= _relaxation(self.question.n, pair, (vote, vote), ANYWHERE)
        return Program(self.space, self.objective, constraints)

    def ray_by_strictness(self) -> Leaf | None:
        """Return weights that show that the strict margins cannot all be positive, if so."""
        margins = {n: f - SLACK if n in self.strict else f for n, f in self.margins.items()}
        constraints = margins | self.assumptions | {"": self.space.one() - SLACK}
        leaf, _ = Program(self.space, SLACK, constraints).solution
        return None if leaf.bound else Leaf(None, leaf.weights)

    def chances_to_differ(self, point: Floats) -> dict[Vote, float]:
        return {pair: float(rows[1] @ point) for pair, rows in self._contest_rows.items()}

    def true_votes(self, point: Floats) -> dict[Vote, float]:
        """Return the votes that a point's masses cast, for the pairs that they tell apart."""
        contests = {pair: rows @ point for pair, rows in self._contest_rows.items()}
        return {p: wins / differ for p, (wins, differ) in contests.items() if differ > TOLERANCE}

    def relaxed_votes(self, point: Floats) -> dict[Vote, float]:
        return {pair: point[self.space.column_of[pair]] for pair in self.pairs}

    def reliance(self, program: Program, box: Box) -> dict[Vote, float]:
        """Return how much of a program's bound rests on the relaxation of each vote."""
        weights, found = dict(zip(program.constraints, program.estimate.weights)), {}
        differ = box.intervals("differ")
        for pair in self.pairs:
            found[pair] = sum(
                float(end) * weights.get(f"{kind} {_named(pair)} {side}", 0.0)
                for kind, end in zip(("vote", "rest"), differ[pair])
                for side in ("low", "high")
            )
        return found

    @cached_property
    def _contest_rows(self) -> dict[Vote, Floats]:
        rows = {pair: map(self.space.approximate, contest(self.space, pair)) for pair in self.pairs}
        return {pair: np.array(list(rows[pair])) for pair in rows}


def contest(P: Statistics, pair: Vote) -> tuple[Form, Form]:
    """Return the chances that the pair's first label wins, and that the two differ at all."""
    wins = P.chance({pair.i: 1, pair.j: 0})
    return wins, wins + P.chance({pair.i: 0, pair.j: 1})


@lru_cache(maxsize=4096)
def _relaxation(n: int, pair: Vote, interval: Interval, differing: Interval) -> dict[str, Form]:
    """Return McCormick's inequalities for wins = vote·differ."""
    P, (low, high), (least, most) = Space(singletons(n)), interval, differing
    (wins, differ), vote, name = contest(P, pair), P.vote(*pair), _named(pair)

    def product(sign: int, end: Fraction, other_end: Fraction) -> Form:
        """Return sign·(vote - end)·(differ - other_end)."""
        parts = (1, wins), (-end, differ), (-other_end, vote), (end * other_end, P.one())
        return combination((sign * factor, form) for factor, form in parts if factor)

    constraints = {f"rest {name} low": product(-1, low, most)}
    constraints[f"rest {name} high"] = product(1, high, most)
    if low > 0 or least > 0:  # otherwise it holds of itself, and likewise the next
        constraints[f"vote {name} low"] = product(1, low, least)
    if high < 1 or least > 0:
        constraints[f"vote {name} high"] = product(-1, high, least)
    return constraints


def _named(pair: Vote) -> str:
    return f"{pair.i + 1} {pair.j + 1}"

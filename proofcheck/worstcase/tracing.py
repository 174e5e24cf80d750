"""Turning a user's function into a decision tree, by running it once for each path.

The function gets ratios of linear forms in place of numbers. A comparison that the path so far
does not settle becomes a test of the tree, and its other answer is followed in a later run.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np

from proofcheck.kernel.certificate import MAX_TESTS
from proofcheck.kernel.forms import Event, Form, combination
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import predict, satisfies
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.losses import Loss
from proofcheck.model.outputs import Labelling, Output, all_labellings
from proofcheck.model.own_rule import Exact, RuleFailed, UserFunction
from proofcheck.model.tree import Test, Tree
from proofcheck.progress import Clock

from .feasible import require_satisfiable, some_point, spread_out
from .problem import Problem, singletons
from .ratios import Ratio
from .space import Point, Space

MAX_CASES = 20_000  # paths times rivals
MAX_COMPARISONS = 20_000  # in one run
REPLAYS = 40  # at least, on plain numbers, to notice a function that is not deterministic

NOT_DETERMINISTIC = "it is not deterministic"


class NotTraceable(BaseException):
    """The reason why. The user's `except Exception` must not catch it."""


class _Masses(Space):
    """Risks are spelt out labelling by labelling, since a tree can only test chances."""

    def risk(self, loss: Loss, output: Output) -> Form:
        masses = ((y, self.chance(dict(enumerate(y)))) for y in all_labellings(self.n))
        return combination((loss(y, output), mass) for y, mass in masses)


@dataclass
class _Path:
    """A beginning of a run, and a distribution that takes it."""

    point: Point
    comparisons: list[tuple[Any, bool]] = field(default_factory=list)
    answers: str = ""
    positive: list[Form] = field(default_factory=list)
    non_negative: list[Form] = field(default_factory=list)

    def then(self, form: Form, answer: bool, point: Point) -> "_Path":
        return _Path(
            point,
            [*self.comparisons, (form.terms, answer)],
            self.answers + "ny"[answer],
            self.positive + [form] * answer,
            self.non_negative + [-1 * form] * (not answer),
        )


def trace(function: UserFunction, problem: Problem, clock: Clock) -> Tree:
    """A tree that equals the function on the distributions that meet the assumptions."""
    require_satisfiable(problem)
    return _Tracer(function, problem, clock).tree()


class _Tracer:
    def __init__(self, function: UserFunction, problem: Problem, clock: Clock) -> None:
        self.function, self.clock, self.given = function, clock, problem.given
        self.space = _Masses(singletons(problem.n))
        self.one = self.space.one()
        given = list(problem.constraints(self.space).values())
        self.path = _Path(some_point(self.space, [], given) or {}, non_negative=given)
        self.open, self.asked, self.refusal = [self.path], 0, ""
        self.tests: dict[str, Test] = {}

    def tree(self) -> Tree:
        limit, dice = MAX_CASES >> self.space.n, _dice()
        leaves: dict[str, tuple[Labelling, Distribution]] = {}
        while self.open:
            if len(leaves) + len(self.open) > limit:
                self.give_up(f"it has more than {limit} paths at n = {self.space.n}")
            if not self.clock.allowance(1):
                self.give_up("time ran out")
            self.clock.report(f"n = {self.space.n}: tracing paths", len(leaves), 0)
            self.path, self.asked = self.open.pop(), 0
            output = self._run()
            leaves[self.path.answers] = output, spread_out(self.space, self.path.point)
            if _dice() != dice:
                self.give_up(f"{NOT_DETERMINISTIC}: it draws random numbers")
        outputs = {path: output for path, (output, _) in leaves.items()}
        tree = Tree(self.function.name, self.tests, outputs)
        on_paths = [P for _, P in leaves.values()] * -(-REPLAYS // len(leaves))
        for P in [*on_paths, *self._elsewhere()]:
            if self._replay(P) != predict(tree, P).output:
                self.give_up(f"{NOT_DETERMINISTIC}, or acts otherwise on plain numbers")
        return tree

    def _elsewhere(self) -> Iterator[Distribution]:
        """Distributions that the tracing did not choose, in case it missed a comparison."""
        rng, labellings = random.Random(0), list(all_labellings(self.space.n))
        for _ in range(REPLAYS):
            support = rng.choices(labellings, k=rng.choice([2, 3, len(labellings)]))
            P = Distribution({y: rng.randint(1, 9) for y in support}, normalize=True)
            if satisfies(P, self.given):
                yield P

    def _run(self) -> Labelling:
        try:
            output = self.function.run(self.space, lambda form: Ratio(self, form))
        except RuleFailed as error:
            self._replay(spread_out(self.space, self.path.point))  # raises if the rule is at fault
            self.give_up(self.refusal or f"it needs plain numbers ({error})")
        if self.refusal or self.asked < len(self.path.comparisons):
            self.give_up(self.refusal or NOT_DETERMINISTIC)
        return output

    def _replay(self, P: Distribution) -> Labelling:
        try:
            return self.function.run(ExactStatistics(P), Exact)
        except RuleFailed as error:
            raise RuleFailed(f"{error}, on {P.to_json()}") from None

    # What a `Ratio` asks

    def is_positive(self, form: Form) -> bool:
        path, self.asked = self.path, self.asked + 1
        if self.asked > MAX_COMPARISONS:
            self.give_up(f"it makes more than {MAX_COMPARISONS:,} comparisons")
        if self.asked <= len(path.comparisons):
            terms, answer = path.comparisons[self.asked - 1]
            return answer if terms == form.terms else self.give_up(NOT_DETERMINISTIC)
        answer = self.space.value(form, path.point) > 0
        other = path.then(form, not answer, {})
        if (point := some_point(self.space, other.positive, other.non_negative)) is None:
            path.comparisons.append((form.terms, answer))
            return answer
        if len(path.answers) == MAX_TESTS:
            self.give_up(f"one of its paths has more than {MAX_TESTS} tests")
        events = ((e, c) for e, c in form.terms.items() if c and isinstance(e, Event))
        self.tests[path.answers] = {event.pattern: Fraction(c) for event, c in events}
        other.point, self.path = point, path.then(form, answer, path.point)
        self.open.append(other)
        return answer

    def multiple(self, form: Form, of: Form) -> Fraction | None:
        if form is of:
            return Fraction(1)
        (top, scale), (bottom, other_scale) = self.space.exact(form), self.space.exact(of)
        k = int(np.flatnonzero(bottom)[0])  # `of` is a denominator, so it is not 0
        is_multiple = (top * bottom[k] == bottom * top[k]).all()
        return Fraction(top[k] * other_scale, bottom[k] * scale) if is_multiple else None

    def give_up(self, reason: str) -> NoReturn:
        self.refusal = self.refusal or reason  # in case a bare `except` swallows the exception
        raise NotTraceable(self.refusal)


def _dice() -> Any:
    """The state of the generators that a function can draw from without making its own."""
    _, keys, place, *_ = np.random.get_state()
    return random.getstate(), bytes(np.asarray(keys)), place

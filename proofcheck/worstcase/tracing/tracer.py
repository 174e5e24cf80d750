"""Turning a user's function into a decision tree, by running it once for each path.

The function gets ratios of linear forms in place of numbers. A comparison that the path so far
does not settle becomes a test of the tree, and its other answer is followed in a later run.
"""

import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import combinations
from math import comb
from typing import Any, NoReturn

import numpy as np

from proofcheck.kernel.limits import MAX_OPTIONS, MAX_PATHS, MAX_TESTS
from proofcheck.kernel.one_n.forms import Event, Form, combination
from proofcheck.model.loss import Loss
from proofcheck.model.outputs import Labelling, Output, all_labellings, singletons
from proofcheck.model.own.function import RuleFailed, UserFunction
from proofcheck.model.own.number import Exact, exact_number, largest, settle
from proofcheck.model.question import Question
from proofcheck.model.tree import Pick, Sum, Tree, answer_for
from proofcheck.progress import Clock
from proofcheck.worstcase.lp.feasible import require_satisfiable, some_point, spread_out
from proofcheck.worstcase.lp.space import Point, Space

from .quotients import Quotient
from .replay import NOT_DETERMINISTIC, Fork, NotTraceable, replay, require_pure, run_plainly

MAX_CASES = 40_000  # paths times rivals
MAX_OUTCOMES = 2000  # of one pick
ADVICE = "In place of max and sorted, P.best, P.top and P.ranked fork once for each outcome"
MAX_COMPARISONS = 20_000  # in one run


class _Masses(Space):
    """A space that spells out each risk by labellings, since a tree can only test chances."""

    def risk(self, loss: Loss, output: Output) -> Form:
        masses = ((y, self.chance(dict(enumerate(y)))) for y in all_labellings(self.n))
        return combination((loss(y, output), mass) for y, mass in masses)


@dataclass
class _Path:
    """A beginning of a run, and a distribution that takes it."""

    point: Point
    comparisons: list[tuple[Any, Any]] = field(default_factory=list)
    answers: str = ""
    depth: int = 0  # the number of answers
    positive: list[Form] = field(default_factory=list)
    non_negative: list[Form] = field(default_factory=list)
    is_tied: bool = False  # the assumptions force one of its comparisons to be an equality

    def then(
        self, asked: Any, answer: Any, spelt: str, positive: list[Form], non_negative: list[Form]
    ) -> "_Path":
        return replace(
            self,
            comparisons=[*self.comparisons, (asked, answer)],
            answers=self.answers + spelt,
            depth=self.depth + 1,
            positive=self.positive + positive,
            non_negative=self.non_negative + non_negative,
        )

    def after_test(self, form: Form, answer: bool) -> "_Path":
        if answer:
            return self.then(form.terms, answer, "y", [form], [])
        return self.then(form.terms, answer, "n", [], [-1 * form])

    def after_pick(self, forms: Sequence[Form], places: Sequence[int]) -> "_Path":
        pairs = [(i, j) for i in places for j in range(len(forms)) if j not in places]
        strict = [forms[i] - forms[j] for i, j in pairs if j < i]
        others = [forms[i] - forms[j] for i, j in pairs if j > i]
        asked = [form.terms for form in forms], len(places)
        return self.then(asked, tuple(places), answer_for(places), strict, others)


def trace(question: Question, clock: Clock) -> Tree:
    """Return a tree that equals the function on the distributions that meet the assumptions."""
    assert question.rule.code
    require_satisfiable(question)
    return _Tracer(question.rule.code, question, clock).tree()


class _Tracer:
    def __init__(self, function: UserFunction, question: Question, clock: Clock) -> None:
        self.function, self.clock, self.rule = function, clock, question.rule
        rivals = question.rule.outputs.count(question.n)
        choices = 2 ** (question.n * len(question.disjunctions))
        self.max_paths = min(MAX_CASES // (rivals * choices), MAX_PATHS)
        self.space = _Masses(singletons(question.n))
        self.one = self.space.one()
        self.given = list(question.constraints(self.space).values())
        self.path = _Path(some_point(self.space, [], self.given) or {}, non_negative=self.given)
        self.open, self.asked, self.refusal = [self.path], 0, ""
        self.nodes: dict[str, Sum | Pick] = {}
        self.forks: list[Fork] = []
        self.numbers: list[weakref.ref[Exact]] = []  # those of the present run

    def tree(self) -> Tree:
        space, limit = self.space, self.max_paths
        leaves: list[tuple[_Path, Labelling]] = []
        while self.open:
            if len(leaves) + len(self.open) > limit:
                self.refuse(f"it has more than {limit} paths at n = {space.n}. {ADVICE}")
            if self.clock.is_up:
                self.refuse("time ran out")
            self.clock.report(f"n = {space.n}: tracing paths", len(leaves), 0)
            self.path, self.asked = self.open.pop(), 0
            output = self._run()
            leaves.append((self.path, output))
        outputs = {path.answers: output for path, output in leaves}
        tied = frozenset(path.answers for path, _ in leaves if path.is_tied)
        tree = Tree(self.function.name, self.nodes, outputs, tied, outputs=self.rule.outputs)
        points = [path.point for path, _ in leaves]
        require_pure(self.rule, [spread_out(space, point) for point in points])
        replay(self.rule, tree, space, self.given, points, self.forks)
        return tree

    def _run(self) -> Labelling:
        try:
            with self._numbers_settled_afterwards():
                output = self.function.run(
                    self.space, lambda f: exact_number(Quotient(self, f)), self.rule.outputs
                )
        except RuleFailed as error:
            run_plainly(self.rule, spread_out(self.space, self.path.point))  # raises its fault
            self.refuse(f"it needs plain numbers ({error})")
        except NotTraceable:
            run_plainly(self.rule, spread_out(self.space, self.path.point))
            raise
        if self.refusal or self.asked < len(self.path.comparisons):
            self.refuse(NOT_DETERMINISTIC)
        return output

    @contextmanager
    def _numbers_settled_afterwards(self) -> Iterator[None]:
        """Give symbols plain values after a run, so that a stored one cannot affect a later run."""

        def at_point(ratio: Quotient) -> Fraction:
            top, bottom = (self.space.value(f, self.path.point) for f in (ratio.top, ratio.bottom))
            return top / (bottom or 1)

        try:
            yield
        finally:
            for reference in self.numbers:
                if (number := reference()) is not None:
                    settle(number, at_point)
            self.numbers = []

    # What a `Quotient` asks

    def track(self, number: Exact) -> None:
        self.numbers.append(weakref.ref(number))

    def is_positive(self, form: Form) -> bool:
        return bool(self._answer(form.terms, partial(self._explore_test, form)))

    def pick(self, forms: Sequence[Form], count: int) -> tuple[int, ...] | None:
        if len(forms) > MAX_OPTIONS or comb(len(forms), count) > MAX_OUTCOMES:
            return None
        asked = [form.terms for form in forms], count
        return tuple(self._answer(asked, partial(self._explore_pick, forms, count)))

    def _answer(self, asked: Any, explore: Callable[[], Any]) -> Any:
        """Repeat the path's recorded answer, or past its end, answer as the path's point does."""
        self.asked += 1
        if self.refusal or self.asked > MAX_COMPARISONS:
            self.refuse(f"it makes more than {MAX_COMPARISONS:,} comparisons")
        if self.asked <= len(self.path.comparisons):
            earlier, answer = self.path.comparisons[self.asked - 1]
            return answer if earlier == asked else self.refuse(NOT_DETERMINISTIC)
        try:
            return explore()
        except Exception as error:  # a fault of ours, which the rule must not take for an answer
            self.refuse(f"a comparison failed with {type(error).__name__}")

    def _explore_test(self, form: Form) -> bool:
        path, value = self.path, self.space.value(form, self.path.point)
        answer = value > 0
        if self._keep_for_later(path.after_test(form, not answer), form):
            self._add_node(_sum_of(form), path.after_test(form, answer))
        else:
            path.comparisons.append((form.terms, answer))
            path.is_tied = path.is_tied or (value == 0 and self._is_assumed_zero(form))
        return answer

    def _explore_pick(self, forms: Sequence[Form], count: int) -> Sequence[int]:
        path = self.path
        chosen = largest([self.space.value(form, path.point) for form in forms], count)
        for other in combinations(range(len(forms)), count):
            if lost := set(chosen) - set(other):
                boundary = forms[min(lost)] - forms[min(set(other) - set(chosen))]
                self._keep_for_later(path.after_pick(forms, other), boundary)
        self._add_node(Pick(count, list(map(_sum_of, forms))), path.after_pick(forms, chosen))
        return chosen

    def _keep_for_later(self, other: _Path, boundary: Form) -> bool:
        """Queue the other path if some distribution takes it, and return whether one does."""
        if (point := some_point(self.space, other.positive, other.non_negative)) is None:
            return False
        self.forks.append(Fork(boundary, self.path.point, point))
        other.point = point
        self.open.append(other)
        return True

    def _add_node(self, node: Sum | Pick, onward: _Path) -> None:
        if onward.depth > MAX_TESTS:
            self.refuse(f"one of its paths has more than {MAX_TESTS} tests")
        self.nodes[self.path.answers], self.path = node, onward

    def _is_assumed_zero(self, form: Form) -> bool:
        """Return whether the assumptions make a form 0. A form that is always 0 does not count."""
        if not self.given or not self.space.exact(form)[0].any():
            return False
        return all(some_point(self.space, [sign * form], self.given) is None for sign in (1, -1))

    def multiple(self, form: Form, of: Form) -> Fraction | None:
        if form is of:
            return Fraction(1)
        (top, scale), (bottom, other_scale) = self.space.exact(form), self.space.exact(of)
        k = int(np.flatnonzero(bottom)[0])  # `of` is a denominator, so it is not 0
        is_multiple = (top * bottom[k] == bottom * top[k]).all()
        return Fraction(top[k] * other_scale, bottom[k] * scale) if is_multiple else None

    def refuse(self, reason: str) -> NoReturn:
        self.refusal = self.refusal or reason  # in case the rule swallows the exception
        raise NotTraceable(self.refusal)


def _sum_of(form: Form) -> Sum:
    return {e.pattern: Fraction(c) for e, c in form.terms.items() if c and isinstance(e, Event)}

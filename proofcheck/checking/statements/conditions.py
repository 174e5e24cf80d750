"""Statements that a Python function is true of every distribution. They hold size by size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from typing import Any

import numpy as np

from proofcheck.checking.results import Counterexample, Finding
from proofcheck.checking.run import Run
from proofcheck.model.question import Question
from proofcheck.model.rule import Rule

from .regrets import Regret
from .statement import Statement, without_proof

_AS_A_RULE = (
    "The function is traced like an own rule that predicts every label where it is false and none "
    "where it is true. Each certificate shows that this rule never predicts a label."
)


@dataclass(frozen=True)
class Holds(Statement):
    condition: Callable[[Any], Any] | Rule  # a rule stands for one that another process runs
    given: Sequence[str] = ()
    start: int = 2

    def __post_init__(self) -> None:
        self.question.require_solvable()

    @cached_property
    def _as_regret(self) -> Regret:
        rule = self.condition if isinstance(self.condition, Rule) else _alarm(self.condition)
        return Regret(rule, "(tp + fp)/n", "<=", "0", self.given, self.start)

    @property
    def question(self) -> Question:
        return self._as_regret.question

    @property
    def text(self) -> str:
        question = self.question
        given = f" with {' and '.join(question.assumed)}" if question.given else ""
        claimed = f"{question.rule.name} is true of every distribution{given}"
        return f"For every n >= {self.start}, {claimed}."

    @property
    def scope(self) -> str:
        return f"for every n >= {self.start}"

    @property
    def conventions(self) -> tuple[str, ...]:
        return (_AS_A_RULE, *self.question.rule.conventions)

    @property
    def allowed_sizes(self) -> range:
        return range(self.start, self.question.max_n + 1)

    @property
    def quick_sizes(self) -> Sequence[int]:
        return self.allowed_sizes[:2]

    def at_sizes(self, run: Run) -> Finding:
        checked = self._as_regret.at_sizes(run)
        certificates = {f"n{w.n}": w.certificate for w in checked.worst_cases if w.certificate}
        finding = replace(checked, rows=(), worst_cases=(), certificates=certificates)
        if found := checked.counterexample:
            summary = f"{self.question.rule.name} is false on this distribution."
            details = {"n": found.details["n"]}
            return replace(
                finding, counterexample=Counterexample(summary, found.distribution, details)
            )
        return finding

    def check(self, run: Run) -> Finding:
        return without_proof(self.at_sizes(run), "a function is known at one n at a time")


def _alarm(condition: Callable[[Any], Any]) -> Callable[[Any], list[bool]]:
    @wraps(condition)
    def alarm(P: Any) -> list[bool]:
        if not isinstance(truth := condition(P), bool | np.bool_):
            raise TypeError(f"{condition.__name__} must return True or False")
        return [not truth] * int(P.n)

    return alarm

"""A proof for all n: a list of obligations, each decided by machine, and what it trusts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

import sympy

from proofcheck.kernel.expression import EXACT
from proofcheck.model.loss import SetLoss, counts_of
from proofcheck.progress import Clock

from .obligations import SECONDS, Obligation, decide
from .terms import Condition, Term, epsilon, real, tidied, written

GLANCE = 2  # seconds for a question whose answer only makes later ones simpler


@dataclass(frozen=True)
class Proof:
    """A list of obligations. `given` makes a view with more hypotheses that shares the list."""

    clock: Clock
    hypotheses: tuple[Condition, ...] = ()
    obligations: list[Obligation] = field(default_factory=list)
    trusts: list[str] = field(default_factory=list)
    _facts: dict[Term, tuple[Condition, ...]] = field(default_factory=dict)
    _decided: dict[Any, Obligation] = field(default_factory=dict)

    @property
    def complete(self) -> bool:
        return bool(self.obligations) and all(o.status == "holds" for o in self.obligations)

    def given(self, *conditions: Condition) -> "Proof":
        added = (c for c in map(sympy.sympify, conditions) if c is not sympy.true)
        return replace(self, hypotheses=tuple(dict.fromkeys([*self.hypotheses, *added])))

    def show(self, statement: str, *goals: Condition, routine: bool = False) -> None:
        """Oblige the proof to derive these goals from the hypotheses."""
        self.clock.report("proving", len(self.obligations), 0)
        has_gap = any(obligation.status != "holds" for obligation in self.obligations)
        seconds = GLANCE if has_gap else SECONDS  # after a gap, no effort can complete it
        self.obligations.append(self._decide(statement, sympy.And(*goals), seconds, routine))

    def trust(self, step: str) -> None:
        """Name a step that no machine has checked."""
        if step not in self.trusts:
            self.trusts.append(step)

    def unknown(self, name: str, facts: Callable[[Term], Iterable[Condition]]) -> Term:
        """Return a new symbol of which only these facts are used. The caller must show them."""
        names = (f"{name}{k or ''}" for k in count())
        symbol = next(s for s in map(real, names) if s not in self._facts)
        self._facts[symbol] = tuple(facts(symbol))
        return symbol

    def entails(self, statement: str, goal: Condition) -> bool:
        """Return whether a goal is quickly seen to follow. If so, it joins the obligations."""
        if goal in (sympy.true, sympy.false):
            return bool(goal)
        obligation = self._decide(statement, goal, GLANCE, routine=True)
        if obligation.status == "holds" and obligation not in self.obligations:
            self.obligations.append(obligation)
        return obligation.status == "holds"

    def divide(self, top: Term, bottom: Term, otherwise: Term = 0) -> Term:
        """Return top/bottom, or `otherwise` where bottom is 0. SymPy alone would make x/x 1."""
        top, bottom = tidied(top), tidied(bottom)
        if tidied(top - otherwise * bottom) == 0 or bottom == 0:
            return sympy.sympify(otherwise)
        if self.entails(f"{written(bottom)} is not 0.", sympy.Ne(bottom, 0)):
            return tidied(top / bottom)
        return sympy.Piecewise((otherwise, sympy.Eq(bottom, 0)), (tidied(top / bottom), True))

    def loss(self, loss: SetLoss, n: Term, relevant: Term, predicted: Term, hits: Term) -> Term:
        """Return the model's formula for a loss, at symbolic counts."""
        counts = counts_of(n, relevant, predicted, hits)
        if all(sympy.sympify(count).is_Integer for count in counts.values()):
            return sympy.sympify(loss.at(int(n), int(relevant), int(predicted), int(hits)))
        operations = {sign: EXACT[sign] for sign in "+-*"} | {"/": self.divide}
        return sympy.sympify(loss.formula.evaluate(counts, operations))

    def limit(self, term: Term) -> Term:
        """Return the limit of a ratio of polynomials as ε falls to 0."""
        top, bottom = (part.subs(epsilon, 0) for part in sympy.fraction(sympy.cancel(term)))
        self.show(f"{written(term)} is continuous at ε = 0.", sympy.Ne(bottom, 0), routine=True)
        return tidied(top / bottom)

    def _decide(self, statement: str, goal: Condition, seconds: float, routine: bool) -> Obligation:
        facts = (fact for s, facts in self._facts.items() if goal.has(s) for fact in facts)
        hypotheses = (*self.hypotheses, *facts)
        key = statement, hypotheses, goal, seconds
        if key not in self._decided:
            self._decided[key] = decide(
                statement, hypotheses, goal, self.clock, seconds=seconds, routine=routine
            )
        return self._decided[key]

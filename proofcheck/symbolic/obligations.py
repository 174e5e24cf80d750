"""Deciding one step: does a goal follow from its hypotheses?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

import sympy
import z3

from proofcheck.progress import Clock
from proofcheck.smt import ask, rational, smt_lib

from .terms import (
    Condition,
    Term,
    Values,
    epsilon,
    is_true,
    to_z3,
    variable,
    written,
    written_values,
)

Status = Literal["holds", "fails", "vacuous", "unknown"]

SECONDS = 60  # for one obligation
_SMALL_FIRST = (1, 2, 3, 4, 6, 12, 100)  # bounds on the integers of an example


@dataclass(frozen=True)
class Obligation:
    """One step of a proof. `example` meets the hypotheses, and breaks the goal if that fails."""

    statement: str
    hypotheses: tuple[Condition, ...] = field(repr=False)
    goal: Condition = field(repr=False)
    status: Status
    example: Values = field(repr=False)
    script: str = field(repr=False)
    routine: bool = False  # a side condition, left out of the readable proof

    def to_json(self) -> dict[str, Any]:
        return {
            "statement": self.statement,
            "hypotheses": list(map(written, self.hypotheses)),
            "goal": written(self.goal),
            "status": self.status,
            "routine": self.routine,
            "example": written_values(self.example),
        }


def decide(
    statement: str,
    hypotheses: Sequence[Condition],
    goal: Condition,
    clock: Clock,
    *,
    seconds: float = SECONDS,
    routine: bool = False,
) -> Obligation:
    """Decide a step. It holds if no real point refutes it and a whole one meets the hypotheses."""
    against = [*map(to_z3, hypotheses), z3.Not(to_z3(goal))]
    clock = clock.within(seconds)
    answer = ask(against, clock.allowance(seconds))[0] if clock.allowance(seconds) else "unknown"
    status: Status = "unknown"
    if answer == "unsat":
        example = example_of(hypotheses, clock)
        if example is not None:
            status = "holds"
        elif ask(against[:-1], clock.allowance(seconds))[0] == "unsat":
            status = "vacuous"
    else:
        example = example_of([*hypotheses, ~sympy.sympify(goal)], clock)
        status = "unknown" if example is None else "fails"
    has_floor = any(sympy.sympify(c).has(sympy.floor) for c in (*hypotheses, goal))
    comment = f"{statement}\nThe last assertion denies it. Expected: unsat"
    script = smt_lib(against, "ALL" if has_floor else "QF_NRA", comment)
    return Obligation(statement, tuple(hypotheses), goal, status, example or {}, script, routine)


def example_of(conditions: Sequence[Condition], clock: Clock) -> dict[Term, Fraction] | None:
    """Return values, with small whole numbers, at which every condition holds exactly."""
    symbols = set().union(*(sympy.sympify(condition).free_symbols for condition in conditions))
    variables = {symbol: variable(symbol, True) for symbol in sorted(symbols, key=str)}
    assertions = [to_z3(condition, integers=True) for condition in conditions]
    for bound in _SMALL_FIRST:
        if not (seconds := clock.allowance(SECONDS / len(_SMALL_FIRST))):
            break
        small = [z3.And(x >= -bound, x <= bound) for s, x in variables.items() if s.is_integer]
        if (model := ask([*assertions, *small], seconds)[1]) is None:
            continue
        values = {s: rational(model.eval(x, model_completion=True)) for s, x in variables.items()}
        if _meets(conditions, values):
            simpler = values | {epsilon: Fraction(1, 100)}
            return simpler if epsilon in values and _meets(conditions, simpler) else values
    return None


def _meets(conditions: Sequence[Condition], values: Values) -> bool:
    try:
        return all(is_true(condition, values) for condition in conditions)
    except TypeError:  # a division by zero, whose result SymPy cannot compare
        return False

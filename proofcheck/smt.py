"""Asking Z3, and writing down what was asked."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import z3

Answer = Literal["sat", "unsat", "unknown"]
Truth: TypeAlias = Any  # a Z3 formula, or a bool

# Any thread may collect a formula as garbage while another has its turn.
z3.Z3_enable_concurrent_dec_ref(z3.main_ctx().ref())


def ask(assertions: Sequence[z3.BoolRef], seconds: float) -> tuple[Answer, z3.ModelRef | None]:
    """Return whether the assertions can all hold, and a model if they can."""
    solver = z3.Solver()
    solver.add(*assertions)
    answer = run_solver(solver, seconds)
    return answer, solver.model() if answer == "sat" else None


def run_solver(solver: z3.Solver | z3.Optimize, seconds: float) -> Answer:
    solver.set(timeout=max(1, int(1000 * min(seconds, 10**6))))
    answer = solver.check()
    if answer == z3.unknown and "keyboard" in solver.reason_unknown():
        raise KeyboardInterrupt  # Z3 catches Ctrl-C itself
    return "sat" if answer == z3.sat else "unsat" if answer == z3.unsat else "unknown"


def rational(value: z3.ArithRef) -> Fraction:
    """Return a model's value as a fraction. A root is rounded, so check the result again."""
    close = value.approx(12) if z3.is_algebraic_value(value) else value
    return Fraction(close.as_fraction())


def smt_lib(assertions: Sequence[z3.BoolRef], logic: str, comment: str) -> str:
    """Return a script that any SMT solver reads."""
    solver = z3.Solver()
    solver.add(*assertions)
    header = "".join(
        f"; {line}\n" for line in ["proofcheck SMT-LIB, format 1", *comment.split("\n")]
    )
    return f"{header}(set-logic {logic})\n{solver.sexpr()}(check-sat)\n"


# These take Z3's formulas or Python's booleans, so one statement serves Z3 and exact evaluation.


def all_of(conditions: Iterable[Truth]) -> Truth:
    return _joined(conditions, z3.And, neutral=True)


def any_of(conditions: Iterable[Truth]) -> Truth:
    return _joined(conditions, z3.Or, neutral=False)


def negation(condition: Truth) -> Truth:
    return not condition if isinstance(condition, bool) else z3.Not(condition)


def implies(premise: Truth, conclusion: Truth) -> Truth:
    return any_of([negation(premise), conclusion])


def either(condition: Truth, if_true: Any, if_false: Any) -> Any:
    if isinstance(condition, bool):
        return if_true if condition else if_false
    branches = (x if z3.is_expr(x) else z3.RealVal(x) for x in (if_true, if_false))
    return z3.If(condition, *branches)


def _joined(conditions: Iterable[Truth], join: Callable[..., Truth], neutral: bool) -> Truth:
    """Join the conditions. SMT-LIB wants at least two operands, and Z3 would write fewer."""
    formulas = []
    for condition in conditions:
        if not isinstance(condition, bool):
            formulas.append(condition)
        elif condition != neutral:
            return condition
    return join(*formulas) if len(formulas) > 1 else formulas[0] if formulas else neutral

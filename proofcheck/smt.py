"""Asking Z3, and writing down what was asked."""

from collections.abc import Sequence
from typing import Literal

import z3

Answer = Literal["sat", "unsat", "unknown"]


def ask(assertions: Sequence[z3.BoolRef], seconds: float) -> tuple[Answer, z3.ModelRef | None]:
    """Whether the assertions can all hold, and if so how."""
    solver = z3.Solver()
    solver.set(timeout=max(1, int(1000 * min(seconds, 10**6))))
    solver.add(*assertions)
    answer = solver.check()
    if answer == z3.unknown and "keyboard" in solver.reason_unknown():
        raise KeyboardInterrupt  # Z3 catches Ctrl-C itself
    if answer == z3.sat:
        return "sat", solver.model()
    return "unsat" if answer == z3.unsat else "unknown", None


def smt_lib(assertions: Sequence[z3.BoolRef], logic: str, comment: str) -> str:
    """A script that any SMT solver reads."""
    solver = z3.Solver()
    solver.add(*assertions)
    header = "".join(
        f"; {line}\n" for line in ["proofcheck SMT-LIB, format 1", *comment.split("\n")]
    )
    return f"{header}(set-logic {logic})\n{solver.sexpr()}(check-sat)\n"


def all_of(conditions: Sequence[z3.BoolRef]) -> z3.BoolRef:
    """SMT-LIB wants at least two operands, where Z3 would write fewer."""
    return z3.And(*conditions, *[z3.BoolVal(True)] * max(2 - len(conditions), 0))


def any_of(conditions: Sequence[z3.BoolRef]) -> z3.BoolRef:
    return z3.Or(*conditions, *[z3.BoolVal(False)] * max(2 - len(conditions), 0))

"""One formula in n against another: where it is larger, or that it never is."""

from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

from proofcheck import kernel
from proofcheck.errors import InputError
from proofcheck.kernel.all_n.check import compare_bounds
from proofcheck.kernel.expression import parse
from proofcheck.kernel.limits import MAX_PERIOD
from proofcheck.model.arithmetic import bound_at


class ServedBound(NamedTuple):
    """A proof of an upper bound that serves a claimed bound from `start` on."""

    start: int
    proof: dict[str, Any]


def first_excess(formula: str, bound: str, start: int) -> int | None:
    """Return an n at which a formula exceeds a bound. It is the least, unless it is very large."""
    if formula == bound:
        return None
    near = range(start, start + 2048)
    far = (2**k + r for k in range(11, 60) for r in range(12) if 2**k > near[-1])
    n: int | None = next((k for k in (*near, *far) if _exceeds(formula, bound, k)), None)
    if n is None:
        return None
    for stride in (2**k for k in reversed(range(60))):
        if n - stride > near[-1] and _exceeds(formula, bound, n - stride):
            n -= stride
    return n


def _exceeds(formula: str, bound: str, n: int) -> bool:
    try:
        return bound_at(formula, n) > bound_at(bound, n)
    except InputError:  # a power too large to compute
        return False


def compared(proof: dict[str, Any], bound: str, start: int) -> ServedBound | None:
    """Return the proof with the fields that let the kernel see that it implies this bound."""
    first, formulas = max(start, proof["from"]), [parse(x, ["n"]) for x in (proof["bound"], bound)]
    periods = range(proof["period"], MAX_PERIOD + 1, proof["period"])
    for extra, period in product((0, 2, 8, 64, 1024), periods):
        with suppress(kernel.Rejected):
            compare_bounds(formulas[0], formulas[1], first, first + extra, period)
            return ServedBound(first, proof | {"steady": first + extra, "period": period})
    return None

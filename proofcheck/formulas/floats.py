"""Evaluating a formula in floating point, on whole arrays at once. No verdict rests on it."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from proofcheck.kernel.expression import Operations


def in_floats(over_zero: float) -> Operations:
    """Return the operations. 0/0 is 0, and any other number over 0 is `over_zero`."""

    def divide(top: Any, bottom: Any) -> Any:
        quotient = top / np.where(bottom == 0, 1, bottom)
        return np.where((bottom == 0) & (top != 0), over_zero, quotient)

    def on_floats(operation: Callable[..., Any]) -> Callable[..., Any]:
        return lambda *xs: operation(*(float(x) if isinstance(x, Fraction) else x for x in xs))

    operations: Operations = {
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": divide,
        "^": lambda x, k: np.where(k < 0, divide(1.0, np.power(x, abs(k))), np.power(x, abs(k))),
        "floor": lambda x: np.floor(x + 1e-9),
        "ceil": lambda x: np.ceil(x - 1e-9),
        "abs": abs,
        "min": lambda *xs: reduce(np.minimum, xs),
        "max": lambda *xs: reduce(np.maximum, xs),
    }
    return {name: on_floats(operation) for name, operation in operations.items()}

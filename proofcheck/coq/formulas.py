"""A formula as Coq text: a real number in a statement, or data for the library's checker."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from proofcheck.formulas.printing import (
    ARITHMETIC,
    ATOM,
    POWER,
    PRODUCT,
    Layout,
    Notation,
    Precedence,
    layout,
)
from proofcheck.formulas.trees import ONE, TWO, ZERO, call, combined
from proofcheck.kernel import Rejected
from proofcheck.kernel.expression import Expression, evaluate

_OPERATORS = ARITHMETIC | {x: layout(f"%s {x} %s", PRODUCT, PRODUCT, POWER) for x in "*/"}
_NATURAL_N = "n as an exponent"
_AS_REAL = {"max": "Rmax", "min": "Rmin", "floor": "floor", "^": "pow"}
_AS_DATA = {"max": "Max", "min": "Min", "floor": "Floor", "^": "Pow", "if": "IfNonneg"}


def as_real(formula: Expression, names: Mapping[str, str] = {}) -> str:
    """Return a formula as a real number. `names` has each variable's text, which must be atomic."""
    return _notation(names, _AS_REAL, "")(formula)


def as_data(
    formula: Expression, variables: Iterable[str] = (), parameters: Mapping[str, str] = {}
) -> str:
    """Return a formula as data. `variables` are numbered, and `parameters` spells other names."""
    names = {**parameters} | {name: f"(Var {place})" for place, name in enumerate(variables)}
    return f"({_notation(names, _AS_DATA, 'Num ')(formula)})"


def _notation(names: Mapping[str, str], functions: Mapping[str, str], number: str) -> Notation:
    """Return a notation that puts `number` before each whole number."""

    def applied(name: str, count: int) -> Layout:
        return layout(functions[name] + " %s" * count, POWER, *[ATOM] * count)

    def leaf(x: Fraction | str) -> tuple[str, Precedence]:
        if x == _NATURAL_N and number:
            raise Rejected("in a certificate, an exponent must be one whole number")
        if isinstance(x, str):
            return x if x.isdigit() else "n" if x == _NATURAL_N else names[x], ATOM
        return number + (str(x) if x >= 0 else f"({x})"), POWER if number else ATOM

    return Notation(_OPERATORS, applied, leaf, _basic)


def _basic(formula: Expression) -> Expression:
    """Return the same formula in whole numbers and the operations that the library has."""
    if isinstance(formula, str):
        return formula
    if isinstance(formula, Fraction):
        top, bottom = map(Fraction, formula.as_integer_ratio())
        return formula if bottom == 1 else call("/", top, bottom)
    if formula.function == "^":
        return _power(*formula.arguments)
    match formula.function, [_basic(argument) for argument in formula.arguments]:
        case "abs", [x]:
            return call("max", x, call("-", ZERO, x))
        case "ceil", [x]:
            return call("-", ZERO, call("floor", call("-", ZERO, x)))
        case ("max" | "min") as function, arguments:
            return combined(function, arguments)
        case ("+" | "-" | "*" | "/" | "floor" | "if") as function, arguments:
            return call(function, *arguments)
    raise Rejected(f"the function {formula.function} has no translation")


def _power(base: Expression, exponent: Expression) -> Expression:
    if (k := _constant(exponent)) is not None and k.denominator == 1:
        power = call("^", _basic(base), str(abs(k)))  # a natural number of Coq's, and no formula
        return power if k >= 0 else call("/", ONE, power)
    if exponent in ("n", call("-", ZERO, "n")) and _constant(base) == 2:
        power = call("^", TWO, _NATURAL_N)
        return power if exponent == "n" else call("/", ONE, power)
    if _constant(base) != -1:
        raise Rejected("an exponent must be one whole number, unless the base is -1")
    x = _basic(exponent)
    parity = call("-", x, call("*", TWO, call("floor", call("/", x, TWO))))
    return call("-", ONE, call("*", TWO, parity))


def _constant(formula: Expression) -> Fraction | None:
    try:
        return Fraction(evaluate(formula, {}))
    except KeyError:  # it has a variable
        return None

"""Formulas in SymPy, for finding and simplifying them. No verdict rests on it."""

from collections.abc import Callable, Collection
from typing import Any

from proofcheck.kernel.expression import EXACT, Expression, evaluate, parse

from .printing import as_text
from .trees import from_sympy

SLACK = 3  # characters, by which partial fractions must beat one fraction


def in_sympy(*, with_cases: bool = False) -> dict[str, Callable[..., Any]]:
    """Return the operations for numbers in general position. Anything over 0 is 0."""
    import sympy

    def divide(top: Any, bottom: Any) -> Any:
        return sympy.S.Zero if sympy.expand(bottom) == 0 else sympy.sympify(top) / bottom

    plain = {sign: EXACT[sign] for sign in "+-*"} | {"/": divide, "^": sympy.Pow}
    cases = {"abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max}
    return plain | cases | {"floor": sympy.floor, "ceil": sympy.ceiling} if with_cases else plain


def to_sympy(formula: Expression | str, variables: Collection[str]) -> Any:
    import sympy

    tree = parse(formula, variables) if isinstance(formula, str) else formula
    symbols = {name: sympy.Symbol(name) for name in variables}
    return sympy.sympify(evaluate(tree, symbols, in_sympy(with_cases=True)))


def shortest(term: Any, rising: Collection[str] = ()) -> str:
    """Return a term in factors, unless a sum is shorter. `rising` is as for `from_sympy`."""
    import sympy

    factored, sums = sympy.factor(term), []
    if factored.is_rational_function():
        sums += [sympy.expand(factored)] if factored.is_polynomial() else []
        sums += [sympy.apart(factored, x) for x in factored.free_symbols if str(x) == "n"]
    texts = {as_text(from_sympy(x, rising)): not x.is_polynomial() for x in sums}
    texts.setdefault(as_text(from_sympy(_without_minus(factored, rising), rising)), False)
    return min(texts, key=lambda text: len(text) + SLACK * texts[text])


def _without_minus(factored: Any, rising: Collection[str]) -> Any:
    """Return a product in which n - k stands for k - n, and 1 - t for t - 1."""
    import sympy

    sign, factors = 1, []
    for base, power in (x.as_base_exp() for x in sympy.Mul.make_args(factored)):
        letters = set(map(str, base.free_symbols))
        leading = base.as_coeff_Add()[0] if letters <= {*rising} else base.coeff(sympy.Symbol("n"))
        is_falling = power.is_Integer and base.is_Add and leading.is_negative
        sign *= (-1) ** abs(power) if is_falling else 1
        factors.append((-base if is_falling else base) ** power)
    return sympy.Mul(sign, *factors) if sign * factored.as_coeff_Mul()[0] > 0 else factored

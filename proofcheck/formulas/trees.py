"""Building formulas from their parts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from proofcheck.kernel.algebra import EPSILON
from proofcheck.kernel.expression import Call, Expression, parse

ZERO, ONE, TWO = map(Fraction, range(3))


def call(function: str, *arguments: Expression) -> Call:
    return Call(function, arguments)


def combined(operator: str, parts: Iterable[Expression]) -> Expression:
    return reduce(lambda left, right: call(operator, left, right), parts)


def substituted(formula: Expression, values: Mapping[str, Expression]) -> Expression:
    if isinstance(formula, Call):
        return call(formula.function, *(substituted(x, values) for x in formula.arguments))
    return values.get(formula, formula) if isinstance(formula, str) else formula


def filled(pattern: str, **parts: Expression) -> Expression:
    """Return a formula in n, in which the other names stand for these parts."""
    return substituted(parse(pattern, ["n", *parts]), parts)


def product(
    scale: Fraction | int, above: Sequence[Expression] = (), below: Sequence[Expression] = ()
) -> Expression:
    """Return a number times some factors, over others. No factor 1 is written."""
    top, bottom = map(Fraction, abs(Fraction(scale)).as_integer_ratio())
    whole = combined("*", [top, *above] if top != 1 or not above else above)
    if divisors := [bottom, *below] if bottom != 1 else below:
        whole = call("/", whole, combined("*", divisors))
    return whole if scale >= 0 else call("-", ZERO, whole)


def total(terms: Iterable[Expression]) -> Expression:
    """Return a sum in which negated terms are subtracted, and no term 0 is written."""

    def plus(left: Expression, right: Expression) -> Expression:
        if (size := negated(right)) is not None:
            return call("-", left, size)
        return right if left == ZERO else call("+", left, right)

    return reduce(plus, [ZERO, *(term for term in terms if term != ZERO)])


def negated(formula: Expression) -> Expression | None:
    """Return x if the formula is -x."""
    match formula:
        case Call("-", (Fraction() as left, x)) if left == 0:
            return x
    return None


def polynomial(coefficients: Sequence[Fraction | int]) -> Expression:
    """Return the polynomial in n whose coefficients these are, lowest power first."""
    terms = [product(c, [power("n", k)] if k else []) for k, c in enumerate(coefficients) if c]
    return total(reversed(terms))


def power(base: Expression, exponent: int) -> Expression:
    return base if exponent == 1 else call("^", base, Fraction(exponent))


def from_sympy(term: Any, rising: Collection[str] = ()) -> Expression:
    """Return a SymPy expression as a tree. In a sum, negative terms and those in ε come last.

    A sum in the `rising` variables alone has its lowest powers first, as 1 + b^2 does.
    """
    tree = partial(from_sympy, rising=rising)
    if term.is_Rational:
        return product(Fraction(int(term.p), int(term.q)))
    if term.is_Add:
        terms = term.as_ordered_terms()
        if all(str(x) in rising for x in term.free_symbols):
            terms.sort(key=lambda x: x.as_coeff_Mul()[1].count_ops() + len(x.free_symbols))
        elif rising:
            terms.sort(key=lambda x: not x.as_numer_denom()[1].is_number)
        terms.sort(
            key=lambda x: (x.could_extract_minus_sign(), EPSILON in map(str, x.free_symbols))
        )
        return total(map(tree, terms))
    if term.is_Mul or (term.is_Pow and term.exp.is_negative):
        scale, rest = term.as_coeff_Mul(rational=True)
        factors = [(x, x.is_Pow and x.exp.is_negative) for x in rest.as_ordered_factors()]
        factors.sort(
            key=lambda factor: (factor[0].is_Add, str(factor[0]) in rising) if rising else ()
        )
        above = [tree(x) for x, divides in factors if not divides]
        below = [tree(1 / x) for x, divides in factors if divides]
        return product(Fraction(int(scale.p), int(scale.q)), above, below)
    if term.is_Pow or (term.is_Function and not term.is_Piecewise) or _is_extreme(term):
        name = "^" if term.is_Pow else type(term).__name__.lower().replace("ceiling", "ceil")
        return call(name, *map(tree, term.args))
    return str(term)


def _is_extreme(term: Any) -> bool:
    return type(term).__name__ in ("Min", "Max")

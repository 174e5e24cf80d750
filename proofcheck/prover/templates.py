"""The shapes that a weight may have: formulas in the groups' sizes, up to a constant factor."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from math import prod
from typing import Any, NamedTuple

import numpy as np

from proofcheck.formulas.printing import as_text
from proofcheck.formulas.trees import from_sympy, product
from proofcheck.kernel.all_n.certificate import SIZES
from proofcheck.kernel.all_n.definitions import Group, Subject, most_favourable_votes
from proofcheck.kernel.all_n.upper import PREDICTED, RIVAL
from proofcheck.kernel.expression import EXACT, Expression, evaluate, parse

from .samples import CORNERS, Floats, Samples

MAX_FACTORS = 3  # in a denominator


class Template(NamedTuple):
    """`text` writes it with a constant factor, or gives None if it has no formula."""

    values: Floats  # for each row of the samples
    cost: int
    text: Callable[[Fraction], str | None]


class Shapes:
    """The templates for one claim."""

    def __init__(self, names: Mapping[str, Any], bound: str) -> None:
        self.names, self.bound = names, bound
        self.of_bound = _denominator_factors(parse(bound, ["n"]), n="n")
        if names.get("ratio"):  # where the rival is right, the weights must pay for the whole loss
            counts = {"tp": "b", "fp": "e", "fn": "m", "tn": "z", "n": "n"}
            self.of_bound += _denominator_factors(Subject(**names).loss.formula, **counts)

    def quotients(self, margin: str, samples: Samples, on_top: bool) -> Iterator[Template]:
        """1, or with `on_top` one factor, over a product of up to three. Simplest first."""
        own = [group for group in margin.split() if group in SIZES]
        named = ["n", *own, "b + e", "b + m", *self.of_bound, *(f"{g} + 1" for g in own)]
        named += ["e", "m", "e + m", "b + e + m"] if on_top else []
        values: dict[str, Floats] = {}
        for name in named:
            value = samples.value(name)
            if not any(
                np.array_equal(value, other)
                for other in [np.ones(1) + 0 * value, 0 * value, *values.values()]
            ):
                values[name] = value
        inverses = {name: samples.value(f"1/({name})") for name in values}
        for count in range(MAX_FACTORS + 1):
            for below in combinations_with_replacement(values, count):
                inverse = prod((inverses[name] for name in below), start=np.ones(len(samples)))
                yield Template(inverse, count, partial(_written, None, below))
                for above in (name for name in values if on_top and name not in below):
                    yield Template(
                        values[above] * inverse, count + 2, partial(_written, above, below)
                    )

    def tight(self, margin: str, samples: Samples) -> Iterator[Template]:
        """The weights that leave no slack on a labelling with all or none of each group."""
        slack, margins = samples.slack, samples.margins[margin]()
        for k, corner in enumerate(CORNERS):
            if np.isfinite(slack[:, k]).all():
                values = np.divide(
                    slack[:, k], margins[:, k], out=np.zeros(len(samples)), where=margins[:, k] != 0
                )
                if values.min() >= -1e-12 and values.max() > 1e-12:
                    bits = [int(share) for share, _ in corner]
                    yield Template(values, 4, partial(self._tight_formula, margin, bits, samples))

    def _tight_formula(
        self, margin: str, bits: list[int], samples: Samples, factor: Fraction
    ) -> str | None:
        import sympy

        sizes = {
            name: sympy.Integer(int(column[0])) if np.ptp(column) == 0 else sympy.Symbol(name)
            for name, column in zip(SIZES, samples.sizes.T)
        }
        groups = {
            g: Group(bit * sizes[g], (1 - bit) * sizes[g], g in PREDICTED)
            for g, bit in zip(SIZES, bits)
        }
        try:
            subject = Subject(**self.names, operations=_in_sympy())
            margins = subject.rule.margins(groups, partial(most_favourable_votes, groups))
            margins |= subject.assumption_margins(groups)
            losses = subject.loss.of(groups, PREDICTED), subject.loss.of(groups, RIVAL)
            bound = evaluate(parse(self.bound, ["n"]), {"n": sympy.Symbol("n")}, _in_sympy())
        except KeyError:  # a formula with cases has no single tight weight
            return None
        weight = sympy.factor(factor * subject.room(bound, *losses) / margins[margin]())
        return None if weight.has(sympy.zoo, sympy.nan) else as_text(from_sympy(weight))


def _in_sympy() -> dict[str, Callable[..., Any]]:
    """Arithmetic without cases, for sizes in general position."""
    import sympy

    def divide(top: Any, bottom: Any) -> Any:
        return sympy.S.Zero if sympy.expand(bottom) == 0 else sympy.sympify(top) / bottom

    return {sign: EXACT[sign] for sign in "+-*"} | {"/": divide, "^": sympy.Pow}


def _denominator_factors(formula: Expression, **symbols: str) -> list[str]:
    import sympy

    # A floor does not affect the denominator.
    operations = _in_sympy() | dict.fromkeys(["floor", "ceil"], lambda x: x)
    try:
        value = evaluate(formula, {x: sympy.Symbol(s) for x, s in symbols.items()}, operations)
    except KeyError:
        return []
    factors = sympy.factor_list(sympy.denom(sympy.together(value)))[1]
    return [as_text(from_sympy(factor)) for factor, _ in factors if factor.is_polynomial()]


def _written(above: str | None, below: tuple[str, ...], factor: Fraction) -> str:
    top, bottom = ([parse(x, ["n", *SIZES]) for x in side if x] for side in ([above], below))
    return as_text(product(factor, top, bottom))

"""The shapes that a weight may have: formulas in the groups' sizes, up to a constant factor."""

import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from itertools import product as product_of
from math import prod
from typing import Any, NamedTuple

import numpy as np

from proofcheck.formulas.printing import as_text
from proofcheck.formulas.symbols import in_sympy, to_sympy
from proofcheck.formulas.trees import from_sympy, product
from proofcheck.kernel.all_n.certificate import SIZES, in_evidence
from proofcheck.kernel.all_n.definitions import Group, Subject
from proofcheck.kernel.all_n.upper import PREDICTED, RIVAL
from proofcheck.kernel.expression import MAX_LENGTH, Expression, evaluate, parse
from proofcheck.kernel.names import OUTCOMES

from .ranges import Range
from .samples import CORNERS, Floats, Samples

MAX_FACTORS = 3  # in a denominator
MAX_SCALING_FACTORS = 5


class Template(NamedTuple):
    """`text` writes it with a constant factor, or gives None if it has no formula."""

    values: Floats  # for each row of the samples
    cost: int
    text: Callable[[Fraction], str | None]

    def times(self, scale: "Template") -> "Template":
        def text(factor: Fraction) -> str | None:
            parts = self.text(factor), scale.text(Fraction(1))
            return parts[0] if parts[1] == "1" or not parts[0] else _product_of(*map(str, parts))

        return Template(self.values * scale.values, self.cost + scale.cost, text)


class Shapes:
    """The templates for one claim. With a `span`, its levels may be formulas."""

    def __init__(self, names: Mapping[str, Any], bound: str, span: Range | None) -> None:
        import sympy

        self.names, self.span = names, span
        self.symbols = {"n": sympy.Symbol("n")}
        self.symbols |= {x: sympy.Symbol(in_evidence(x)) for x in (span.letters if span else ())}
        self.bound = parse(bound, self.symbols)
        above, below = _factors(self.bound, self.symbols)
        if names.get("ratio"):  # where the rival is right, the weights must pay for the whole loss
            counts = dict(zip(OUTCOMES, sympy.symbols(SIZES)))
            below += _factors(self._subject().loss.formula, self.symbols | counts)[1]
        self.of_bound = [x for x in below if not self._is_in_parameters(x)]
        reals = map(in_evidence, span.reals if span else ())
        named = [*below, *above, *map(str, self.symbols.values()), *(f"1 - {x}" for x in reals)]
        self.of_parameters = list(dict.fromkeys(filter(self._is_in_parameters, named)))

    def _is_in_parameters(self, factor: str) -> bool:
        return "_" in factor and not re.search(r"\b[nbemz]\b", factor)

    def _subject(self) -> Subject:
        values = self.symbols if self.span else {}
        return Subject(**self.names, operations=in_sympy(), values=values)

    def scales(self, samples: Samples) -> list[Template]:
        """Return what a template may be multiplied by: 1, or a ratio in the parameters alone."""
        factors = self.of_parameters[:MAX_SCALING_FACTORS]
        values = {x: samples.value(x) for x in factors}
        inverses = {x: samples.value(f"1/({x})") for x in factors}
        scales = []
        for count in range(MAX_FACTORS):
            for below, above in product_of(
                combinations_with_replacement(factors, count), [None, *factors]
            ):
                if above not in below:
                    top = values[above] if above else np.ones(len(samples))
                    value = prod((inverses[x] for x in below), start=top)
                    scales.append(
                        Template(value, count + bool(above), partial(_written, above, below))
                    )
        return sorted(scales, key=lambda scale: scale.cost)

    def quotients(self, margin: str, samples: Samples, on_top: bool) -> Iterator[Template]:
        """Yield 1 over up to three factors, simplest first. `on_top` allows a factor above too."""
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
        """Yield the weights that leave no slack on a labelling with all or none of each group."""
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
            subject = self._subject()
            margins = subject.margins(groups)
            losses = subject.loss.of(groups, PREDICTED), subject.loss.of(groups, RIVAL)
            bound = evaluate(self.bound, self.symbols, in_sympy())
        except KeyError:  # a formula with cases has no single tight weight
            return None
        weight = sympy.factor(factor * subject.room(bound, *losses) / margins[margin]())
        text = None if weight.has(sympy.zoo, sympy.nan) else as_text(from_sympy(weight))
        return text if text and len(text) <= MAX_LENGTH // 2 else None


def _factors(formula: Expression, symbols: Mapping[str, Any]) -> tuple[list[str], list[str]]:
    """Return the factors of a formula's numerator, and those of its denominator."""
    import sympy

    # A floor does not affect the denominator.
    operations = in_sympy() | dict.fromkeys(["floor", "ceil"], lambda x: x)
    try:
        value = evaluate(formula, symbols, operations)
    except KeyError:
        return [], []
    above, below = (
        [as_text(from_sympy(x)) for x, _ in sympy.factor_list(side)[1]]
        if side.is_polynomial()
        else []
        for side in sympy.fraction(sympy.together(value))
    )
    return above, below


def _tree(text: str) -> Expression:
    return parse(text, ["n", *SIZES, *re.findall("[a-z]_", text)])


def _written(above: str | None, below: tuple[str, ...], factor: Fraction) -> str:
    top, bottom = ([_tree(x) for x in side if x] for side in ([above], below))
    return as_text(product(factor, top, bottom))


def _product_of(first: str, second: str) -> str:
    letters = ["n", *SIZES, *re.findall("[a-z]_", first + second)]
    return as_text(from_sympy((to_sympy(first, letters) * to_sympy(second, letters)).factor()))

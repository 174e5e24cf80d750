"""The inequality that a certificate's weights prove, as formulas for a reader.

The margins and the losses come from the kernel's own definitions, so they are what it checked.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from proofcheck.formulas.printing import as_text
from proofcheck.formulas.symbols import in_sympy
from proofcheck.formulas.trees import from_sympy, substituted
from proofcheck.kernel.all_n.certificate import (
    SIZES,
    Choice,
    RegretCertificate,
    UpperBound,
    Weights,
    in_evidence,
)
from proofcheck.kernel.all_n.definitions import Group, Subject
from proofcheck.kernel.all_n.upper import PREDICTED, RIVAL
from proofcheck.kernel.expression import Expression, evaluate

SIZE = {group: f"|{group.upper()}|" for group in SIZES}
RELEVANT = {group: f"y({group.upper()})" for group in SIZES}

Test = tuple[Expression, bool]  # a formula in the sizes, and whether it is at least 0


class RegionalWeights(NamedTuple):
    """These weights, by margin, apply where all the tests of one of the regions hold."""

    regions: list[tuple[Test, ...]]
    weights: dict[str, Expression]


@cache
def _simple(term: Any) -> Any:
    """Return a term multiplied out, with n for the sum of the sizes if that is shorter."""
    import sympy

    *others, last = map(sympy.Symbol, SIZE.values())
    with_n = sympy.sympify(term).subs(last, sympy.Symbol("n") - sum(others))
    forms = [sympy.expand(term), sympy.expand(with_n)]
    return min([*forms, *map(sympy.factor, forms)], key=sympy.count_ops)


def _quotient(top: Any, bottom: Any) -> Any:
    """Return a quotient that SymPy cannot cancel, since 0/0 is 0."""
    import sympy

    top, bottom = _simple(top), _simple(bottom)
    if all(x.is_Mul and x.could_extract_minus_sign() for x in (top, bottom)):
        top, bottom = -top, -bottom
    return top / bottom if bottom.is_number and bottom else sympy.Function("/")(top, bottom)


class Pointwise:
    def __init__(self, certificate: RegretCertificate) -> None:
        import sympy

        assert isinstance(certificate.upper, UpperBound)
        claim, self.proof = certificate.claim, certificate.upper
        letters = list(dict(claim.parameters))
        self._renamed: dict[str, Expression] = {**SIZE, **{in_evidence(x): x for x in letters}}
        sizes = {group: sympy.Symbol(name) for group, name in SIZE.items()}
        counts = {group: sympy.Symbol(name) for group, name in RELEVANT.items()}
        self._groups = {g: Group(counts[g], sizes[g] - counts[g], g in PREDICTED) for g in SIZES}
        values = {} if certificate.cuts is None else {x: sympy.Symbol(x) for x in ["n", *letters]}
        names = claim.rule, claim.loss, claim.given, claim.error, claim.ratio
        operations = in_sympy(with_cases=True) | {"/": _quotient}
        self.subject = Subject(*names, operations=operations, values=values)

    def loss(self, *, of_rival: bool) -> Expression:
        return from_sympy(
            _simple(self.subject.loss.of(self._groups, RIVAL if of_rival else PREDICTED))
        )

    def margin(self, name: str) -> Expression:
        return from_sympy(_simple(self.subject.margins(self._groups)[name]()))

    def cases(self) -> list[RegionalWeights]:
        """Return the cases of the sizes. Regions that share their weights are one case."""
        alike: dict[Any, list[tuple[Test, ...]]] = {}
        for tests, weights in self._regions(self.proof.weights, ()):
            alike.setdefault(tuple(weights.items()), []).append(tests)
        return [RegionalWeights(regions, dict(weights)) for weights, regions in alike.items()]

    def _shortened(self, weight: Expression) -> Expression:
        """Return the weight, or the same in fewer letters, from what is known of the sizes."""
        import sympy

        b, e, m, z = map(sympy.Symbol, SIZE.values())
        forms, count = [weight], self.subject.rule.count
        known: list[dict[Any, Any]] = [{z: sympy.Symbol("n") - b - e - m}]
        if count is not None:
            m_is = e if self.subject.cutoff is not None else m
            known.append({b: count - e, m: m_is, z: sympy.Symbol("n") - count - m_is})
        for sizes in known:
            values = {str(x): sympy.Symbol(x).subs(sizes) for x in ["n", *self._renamed.values()]}
            term = evaluate(weight, values, self.subject.operations)
            forms.append(from_sympy(sympy.sympify(term)))
        return min(forms, key=lambda form: len(as_text(form)))

    def _regions(
        self, weights: Weights, tests: tuple[Test, ...]
    ) -> Iterator[tuple[tuple[Test, ...], dict[str, Expression]]]:
        if not isinstance(weights, Choice):
            renamed = {name: substituted(x, self._renamed) for name, x in weights.items()}
            yield tests, {name: self._shortened(x) for name, x in renamed.items()}
            return
        condition = substituted(weights.condition, self._renamed)
        yield from self._regions(weights.then, (*tests, (condition, True)))
        yield from self._regions(weights.otherwise, (*tests, (condition, False)))

"""Showing that something holds for every value of a claim's parameters.

A whole parameter counts labels, so it is 1 plus a natural number, and splits treat that like any
other. A real parameter is never split. The certificate names *cuts* for it instead, and every real
number is in one of these *stretches*, whatever the cuts are and however they are ordered:

    first - τ,    a cut,    (a cut + the next·τ)/(1 + τ),    last + τ,    for some real τ > 0.

A goal is checked on each stretch, unless the coefficients show that the claim leaves it out.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from ..algebra import REAL, SYMBOLIC, Ratio
from ..errors import Rejected
from ..expression import Expression, evaluate, parse
from ..limits import MAX_STRETCHES, require_at_most
from ..names import Condition, conditions_in
from .certificate import Cuts, RegretClaim, in_evidence
from .definitions import Subject
from .splits import Goal, Goals

Values = Mapping[str, Ratio]
GoalsAbout = Callable[[Subject, Values], Iterable[Goal]]


def stretches(cuts: Sequence[Ratio], name: str) -> Iterator[Ratio]:
    tau = Ratio.variable(REAL + name)
    yield from (cuts[0] - tau, *cuts, cuts[-1] + tau)
    yield from ((low + high * tau) / (1 + tau) for low, high in pairwise(cuts))


def admitted(values: Values, cuts: Cuts, where: Sequence[Condition]) -> list[Values]:
    """Extend these values by each stretch of each real parameter, where the claim may apply."""

    def may_apply(values: Values) -> bool:
        return not any(_surely_fails(condition, values) for condition in where)

    found = list(filter(may_apply, [values]))
    for name, formulas in cuts.items():
        extended = (
            {**known, name: stretch}
            for known in found
            for stretch in stretches([_value(cut, known) for cut in formulas], name)
        )
        found = list(filter(may_apply, extended))
        require_at_most(MAX_STRETCHES, len(found), "the number of stretches")
    return found


def _surely_fails(condition: Condition, values: Values) -> bool:
    with suppress(Rejected, KeyError):  # a condition that has no value yet leaves nothing out
        signs = _value(condition.margin, values).signs()
        return signs <= ({-1, 0} if condition.is_strict else {-1})
    return False


def _value(formula: Expression, values: Values) -> Ratio:
    return Ratio.of(evaluate(formula, values, SYMBOLIC))


class Scope:
    """All that a claim ranges over. Without `cuts` its names hold only numbers."""

    def __init__(self, claim: RegretClaim, cuts: Cuts | None) -> None:
        self.claim, self.cuts, sorts = claim, cuts, dict(claim.parameters)
        self.wholes = [name for name in sorts if sorts[name] == "whole"]
        self.variables = list(map(in_evidence, self.wholes))  # those that splits may use
        self.where = conditions_in(claim.where, sorts)
        if set(cuts or ()) != sorts.keys() - self.wholes:
            raise Rejected("cuts must be given for the real parameters, and for no others")

    def formula(self, text: str) -> Expression:
        return parse(text, ["n", *dict(self.claim.parameters)])

    @cached_property
    def _only_subject(self) -> Subject:
        return self._subject({})

    def _subject(self, values: Values) -> Subject:
        claim = self.claim
        return Subject(claim.rule, claim.loss, claim.given, claim.error, claim.ratio, values=values)

    def subjects(self, n: Ratio, numbers: Values) -> Iterator[Subject]:
        """Yield the subject at each of the values that the parameters can have at a leaf."""
        if self.cuts is None:
            yield self._only_subject
        elif (n - self.claim.start).signs() != {-1}:
            wholes = {name: 1 + numbers[in_evidence(name)] for name in self.wholes}
            yield from map(self._subject, admitted({"n": n, **wholes}, self.cuts, self.where))

    def goals(self, about: GoalsAbout, size: Callable[[Values], Ratio] | None = None) -> Goals:
        """Return goals in some numbers and the whole parameters. By default n is their sum."""

        def everywhere(numbers: Values) -> Iterator[Goal]:
            own = {name: x for name, x in numbers.items() if name not in self.variables}
            n = size(own) if size else Ratio.of(sum(own.values()))
            for subject in self.subjects(n, numbers):
                for margin, is_strict in subject.requirements:
                    yield Goal("a level's margin", Ratio.of(margin), is_strict)
                yield from about(subject, own)

        return everywhere

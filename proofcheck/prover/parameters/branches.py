"""A formula with `abs`, `max` or `min`, as plain formulas on parts of a range."""

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.formulas.printing import as_text
from proofcheck.formulas.trees import ZERO, call, substituted
from proofcheck.kernel.all_n.certificate import in_evidence
from proofcheck.kernel.expression import Call, Expression, parse

from ..ranges import Range, opposite, sides


class Branch(NamedTuple):
    """The first branch whose comparisons all hold gives the formula. Its part is `span`."""

    comparisons: tuple[str, ...]
    span: Range
    formula: str

    @property
    def condition(self) -> str:
        """This is at least 0 where the comparisons hold. It is spelt as weights are."""
        margins = [_margin(*sides(text)) for text in self.comparisons] or ["0"]
        text = margins[0] if len(margins) == 1 else f"min({', '.join(margins)})"
        renamed = {letter: in_evidence(letter) for letter in self.span.letters}
        return as_text(substituted(parse(text, self.span.variables), renamed))


def _margin(left: str, relation: str, right: str) -> str:
    return f"{left} - ({right})" if relation[0] == ">" else f"{right} - ({left})"


def branches_of(span: Range, formula: str) -> list[Branch]:
    return list(_branches(span, parse(formula, span.variables), ()))


def _branches(span: Range, formula: Expression, held: tuple[str, ...]) -> Iterator[Branch]:
    if not (kink := _innermost_kink(formula)):
        yield Branch(held, span, as_text(formula))
        return
    first, *others = kink.arguments
    second = others[0] if others else call("-", ZERO, first)
    lead = span.term(first) - span.term(second)
    comparison = span.comparison(-lead if kink.function == "min" else lead)

    def won_by(winner: Expression) -> Expression:
        return _replaced(
            formula, kink, call(kink.function, winner, *others[1:]) if others[1:] else winner
        )

    if comparison is None:
        yield from _branches(span, won_by(first), held)
    elif span.comparison(lead if kink.function == "min" else -lead) is None:
        yield from _branches(span, won_by(second), held)
    else:
        yield from _branches(span.where(comparison), won_by(first), (*held, comparison))
        yield from _branches(span.where(opposite(comparison)), won_by(second), held)


def _innermost_kink(formula: Expression) -> Call | None:
    if not isinstance(formula, Call):
        return None
    own = formula if formula.function in ("abs", "max", "min") else None
    return next(filter(None, map(_innermost_kink, formula.arguments)), own)


def _replaced(formula: Expression, old: Expression, new: Expression) -> Expression:
    if formula == old or not isinstance(formula, Call):
        return new if formula == old else formula
    return call(formula.function, *(_replaced(x, old, new) for x in formula.arguments))

"""Why no distribution has a regret above the bound, whatever the number of labels.

The prediction and a rival sort the labels into four groups: b in both, e in the prediction alone,
m in the rival alone and z in neither. A labelling makes b1 labels of b relevant and b0 irrelevant,
and so on. Its slack is

    bound - (the prediction's loss - the rival's loss) - Σ weight·(summed margin).

The weights are at least 0 and depend on the groups' sizes alone, and no summed margin is negative
in expectation. So the bound less the regret is at least the expected slack. For a ratio, the
slack begins with bound·(the rival's loss) - the prediction's loss.
"""

from collections.abc import Iterator, Mapping
from math import gcd

from ..algebra import SYMBOLIC, Ratio
from ..errors import Rejected, quoted
from ..expression import Expression, evaluate
from .certificate import SIZES, Choice, UpperBound, Weights, in_evidence
from .definitions import Group, Groups, Subject, prediction
from .splits import Goal

COUNTS = [name + bit for name in SIZES for bit in "10"]
PREDICTED, RIVAL = ["b", "e"], ["b", "m"]

# In a weight, anything over 0 is 0. Any weight is valid, so this needs no argument.
_IN_WEIGHTS = {
    **SYMBOLIC,
    "/": lambda top, bottom: Ratio(0) if Ratio.of(bottom).is_zero() else Ratio.of(top) / bottom,
}


def in_progression(formula: Expression, start: int, step: int) -> Ratio:
    """Return a formula in n as a ratio in k, where n = start + step·k."""
    return Ratio.of(evaluate(formula, {"n": start + step * Ratio.variable("k")}, SYMBOLIC))


def groups_of(counts: Mapping[str, Ratio]) -> Groups:
    return {g: Group(counts[g + "1"], counts[g + "0"], g in PREDICTED) for g in SIZES}


class Argument:
    """The goals that prove an upper bound, at any leaf."""

    def __init__(self, subject: Subject, proof: UpperBound, strict: bool) -> None:
        self.subject, self.proof, self.strict = subject, proof, strict
        starts = () if subject.values else range(proof.start, proof.start + proof.period)
        self._bounds = {start: in_progression(proof.bound, start, proof.period) for start in starts}

    def on_labellings(self, counts: Mapping[str, Ratio]) -> Iterator[Goal]:
        """Yield the goals that say that no slack is negative."""
        groups, rule = groups_of(counts), self.subject.rule
        sizes = {name: group.size for name, group in groups.items()}
        bounds = self._bounds_at(sizes)
        if not bounds or not self._may_occur(groups):
            return
        if rule.count is not None and (sizes["b"] + sizes["e"] - rule.count).sign() != 0:
            return
        if self.subject.cutoff is not None and (sizes["m"] - sizes["e"]).sign() != 0:
            return
        if self.is_left_out(counts):
            return
        weights = weights_at(self.proof.weights, sizes, self.subject.parameters)
        yield from (Goal(f"the weight on {quoted(name)}", w) for name, w in weights.items())
        for bound in bounds:
            slack = self._slack(bound, groups, weights)
            yield Goal("the slack", slack)
            if self.strict and rule.by_label:
                # Without a tie each label's margin is positive, so any weight on one leaves room.
                room = sum(weights.get(name, 0) * size for name, size in sizes.items())
                yield Goal("the slack or the weight on a label", slack + room, strict=True)

    def is_left_out(self, counts: Mapping[str, Ratio]) -> bool:
        """Return whether another argument covers these labellings. Only the mode has one."""
        return False

    def _slack(self, bound: Ratio, groups: Groups, weights: Mapping[str, Ratio]) -> Ratio:
        loss, margins = self.subject.loss, self.subject.margins(groups)
        losses = loss.of(groups, prediction(groups)), loss.of(groups, RIVAL)
        total: Ratio = self.subject.room(bound, *losses)
        for name, weight in weights.items():
            if name not in margins:
                raise Rejected(f"there is no margin named {quoted(name)}")
            total -= weight * margins[name]()
        return total

    def _may_occur(self, groups: Groups) -> bool:
        return not any(margin.is_negative() for margin in self.subject.size_margins(groups))

    def _bounds_at(self, sizes: Mapping[str, Ratio]) -> list[Ratio]:
        """Return the bound for each remainder that n can have at this leaf, from the start on."""
        if self.subject.values:
            return [self.subject.value(self.proof.bound)]
        n, period = Ratio.of(sum(sizes.values())), self.proof.period
        slopes = dict(n.numerator())
        least = slopes.pop((), 0)
        if not slopes and least < self.proof.start:
            return []
        return [
            bound.at("k", (n - start) / period)
            for start, bound in self._bounds.items()
            if (start - least) % gcd(period, *slopes.values()) == 0
        ]


def weights_at(
    weights: Weights, sizes: Mapping[str, Ratio], parameters: Mapping[str, Ratio]
) -> dict[str, Ratio]:
    values = {**sizes, "n": sum(sizes.values())}
    values |= {in_evidence(name): x for name, x in parameters.items()}

    def value(formula: Expression) -> Ratio:
        return Ratio.of(evaluate(formula, values, _IN_WEIGHTS))

    while isinstance(weights, Choice):
        weights = weights.otherwise if value(weights.condition).is_negative() else weights.then
    return {name: value(formula) for name, formula in weights.items()}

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
from functools import partial
from itertools import product
from math import factorial, gcd, prod

from ..algebra import SYMBOLIC, Ratio
from ..errors import Rejected, quoted
from ..expression import Expression, evaluate
from .certificate import SIZES, Choice, UpperBound, Weights
from .definitions import Group, Groups, Subject, most_favourable_votes, prediction
from .splits import Goal, require_everywhere

COUNTS = [name + bit for name in SIZES for bit in "10"]
PREDICTED, RIVAL = ["b", "e"], ["b", "m"]

# In a weight, anything over 0 is 0. Any weight is valid, so this needs no argument.
_IN_WEIGHTS = {
    **SYMBOLIC,
    "/": lambda top, bottom: Ratio(0) if Ratio.of(bottom).is_zero() else Ratio.of(top) / bottom,
}


def check_upper_bound(subject: Subject, proof: UpperBound, strict: bool) -> None:
    """If `strict`, the regret is also below the bound wherever the rule has no tie."""
    if strict and (subject.ratio or not (subject.rule.by_label or subject.rule.is_mode)):
        raise Rejected(
            "a strict bound can be checked for the regret of thresholds, clr and the mode only"
        )
    if (proof.distance is not None) != subject.rule.is_mode:
        raise Rejected("a distance must be given exactly when the rule is the mode")
    argument = Argument(subject, proof, strict)
    require_everywhere(argument.on_labellings, COUNTS, proof.splits)
    if subject.rule.is_mode:
        require_everywhere(argument.near_rival, SIZES, proof.near_splits)


def in_progression(formula: Expression, start: int, step: int) -> Ratio:
    """A formula in n, at n = start + step·k for every natural k."""
    return Ratio.of(evaluate(formula, {"n": start + step * Ratio.variable("k")}, SYMBOLIC))


def groups_of(counts: Mapping[str, Ratio]) -> Groups:
    return {g: Group(counts[g + "1"], counts[g + "0"], g in PREDICTED) for g in SIZES}


class Argument:
    """The goals that prove an upper bound, at any leaf."""

    def __init__(self, subject: Subject, proof: UpperBound, strict: bool) -> None:
        self.subject, self.proof, self.strict = subject, proof, strict
        starts = range(proof.start, proof.start + proof.period)
        self._bounds = {start: in_progression(proof.bound, start, proof.period) for start in starts}

    def on_labellings(self, counts: Mapping[str, Ratio]) -> Iterator[Goal]:
        """No slack is negative. For the mode, none is far from the rival."""
        groups, rule = groups_of(counts), self.subject.rule
        sizes = {name: group.size for name, group in groups.items()}
        bounds = self._bounds_at(sizes)
        if not bounds or not self._may_occur(groups):
            return
        if rule.count is not None and (sizes["b"] + sizes["e"] - rule.count).sign() != 0:
            return
        if self.subject.cutoff and (sizes["b"] + sizes["m"] - self.subject.cutoff).sign() != 0:
            return
        distance = counts["b0"] + counts["e1"] + counts["m0"] + counts["z1"]
        if self.proof.distance is not None and not (self.proof.distance - distance).is_negative():
            return
        weights = _weights_at(self.proof.weights, sizes)
        yield from (Goal(f"the weight on {quoted(name)}", w) for name, w in weights.items())
        for bound in bounds:
            slack = self._slack(bound, groups, weights)
            yield Goal("the slack", slack)
            if self.strict and rule.by_label:
                # Without a tie each label's margin is positive, so any weight on one leaves room.
                room = sum(weights.get(name, 0) * size for name, size in sizes.items())
                yield Goal("the slack or the weight on a label", slack + room, strict=True)

    def near_rival(self, sizes: Mapping[str, Ratio]) -> Iterator[Goal]:
        """No labelling outweighs the mode, so the mode's slack may make up for all negative ones.

        If the mode is unique and its own slack is positive, the expected slack is positive too.
        """
        at_mode = {g: Group(sizes[g], Ratio(0), True) for g in PREDICTED}
        at_mode |= {g: Group(Ratio(0), sizes[g], False) for g in SIZES if g not in PREDICTED}
        bounds = self._bounds_at(sizes)
        if not bounds or not self._may_occur(at_mode):
            return
        weights = _weights_at(self.proof.weights, sizes)
        yield from (Goal(f"the weight on {quoted(name)}", w) for name, w in weights.items())
        for bound in bounds:
            slack = self._slack(bound, at_mode, weights)
            yield Goal("the slack of the mode", slack, self.strict)
            for ways, groups in self._cells_near_rival(sizes):
                slack -= ways * self.lack(self._slack(bound, groups, weights))
            yield Goal("the slack of the mode, less all that is lacking near the rival", slack)

    def lack(self, slack: Ratio) -> Ratio:
        """At least the amount by which a slack is negative, and at least 0."""
        return (-slack).positive_terms()

    def _cells_near_rival(self, sizes: Mapping[str, Ratio]) -> Iterator[tuple[Ratio, Groups]]:
        """Each way to flip a few labels of the rival, and the number of such labellings."""
        distance = self.proof.distance or 0
        for flips in product(range(distance + 1), repeat=len(SIZES)):
            if sum(flips) > distance:
                continue
            groups, ways = {}, Ratio(1)
            for name, k in zip(SIZES, flips):
                kept, flipped = sizes[name] - k, Ratio(k)
                counts = (kept, flipped) if name in RIVAL else (flipped, kept)
                groups[name] = Group(*counts, name in PREDICTED)
                ways *= falling(sizes[name], k) / factorial(k)
            if not ways.is_zero() and self._may_occur(groups):
                yield ways, groups

    def _slack(self, bound: Ratio, groups: Groups, weights: Mapping[str, Ratio]) -> Ratio:
        loss, rule = self.subject.loss, self.subject.rule
        margins = rule.margins(groups, partial(most_favourable_votes, groups))
        margins |= self.subject.assumption_margins(groups)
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
        """The bound for each remainder that n can have at this leaf, from the start on."""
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


def falling(x: Ratio, k: int) -> Ratio:
    """x(x - 1)...(x - k + 1), which is 0 if x is a natural number below k."""
    return prod((x - i for i in range(k)), start=Ratio(1))


def _weights_at(weights: Weights, sizes: Mapping[str, Ratio]) -> dict[str, Ratio]:
    def value(formula: Expression) -> Ratio:
        return Ratio.of(evaluate(formula, {**sizes, "n": sum(sizes.values())}, _IN_WEIGHTS))

    while isinstance(weights, Choice):
        weights = weights.otherwise if value(weights.condition).is_negative() else weights.then
    return {name: value(formula) for name, formula in weights.items()}

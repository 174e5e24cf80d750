"""What the names in a claim mean, on one labelling that is known by its counts in groups of labels.

A summed margin adds up the margins of a group's labels. Its expectation is at least 0 under every
distribution on which the rule may make the prediction, or which meets the assumption. The counts
may be in any arithmetic, so that a prover can try them on numbers. So may the levels, if they
depend on n or on parameters.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import Any, NamedTuple

from ..algebra import SYMBOLIC, Ratio
from ..errors import Rejected, quoted
from ..expression import Expression, Operations, evaluate, parse
from ..names import (
    COUNTS,
    SET_LOSSES,
    Reader,
    cutoff_parts,
    error_parts,
    parts_for_all_n,
    rule_parts,
    set_loss_formula,
)

HALF = Fraction(1, 2)


class Group(NamedTuple):
    """How many of its labels are relevant and irrelevant, and whether the rule predicts them."""

    relevant: Any
    irrelevant: Any
    predicted: bool

    @property
    def size(self) -> Any:
        return self.relevant + self.irrelevant


Groups = Mapping[str, Group]
Margins = dict[str, Callable[[], Any]]  # each is computed only if it is used
Votes = Callable[[str], Any]  # the sum of the votes for a group's labels against all other labels


def relevant(groups: Groups) -> Any:
    return sum(group.relevant for group in groups.values())


def prediction(groups: Groups) -> list[str]:
    return [name for name, group in groups.items() if group.predicted]


@dataclass(frozen=True)
class Loss:
    formula: Expression
    operations: Operations
    parameters: Mapping[str, Any]

    def at(self, tp: Any, fp: Any, fn: Any, tn: Any) -> Any:
        counts = dict(zip(COUNTS, (tp, fp, fn, tn, tp + fp + fn + tn)))
        value = evaluate(self.formula, {**self.parameters, **counts}, self.operations)
        return self.operations["+"](value, 0)  # a constant loss takes the arithmetic's type

    def of(self, groups: Groups, chosen: list[str]) -> Any:
        """Return the loss of predicting the labels of these groups."""
        return self.at(*_counts(groups, chosen))


def _counts(groups: Groups, chosen: list[str]) -> list[Any]:
    """Return tp, fp, fn and tn when the labels of the chosen groups are predicted."""
    inside = [group for name, group in groups.items() if name in chosen]
    outside = [group for name, group in groups.items() if name not in chosen]
    return [sum(group[side] for group in part) for part in (inside, outside) for side in (0, 1)]


def _excess(amount: Any, level: Any, size: Any) -> Any:
    """Return amount - level·size, in whole numbers as far as possible."""
    if not isinstance(level, Fraction):
        return amount - level * size
    return (amount * level.denominator - size * level.numerator) / level.denominator


# Rules


def _threshold(level: Any, error: Any, groups: Groups, votes: Votes) -> Margins:
    def margin(group: Group) -> Any:
        if group.predicted:
            return _excess(group.relevant, level - error, group.size)
        return -1 * _excess(group.relevant, level + error, group.size)

    return {name: partial(margin, group) for name, group in groups.items()}


def _top(score: Callable[[Any, Groups], Any], error: Any, groups: Groups, votes: Votes) -> Margins:
    """Sum, over each pair of a predicted label and another, the first's score less the second's."""

    def margin(above: Group, below: Group) -> Any:
        lead = score(above.relevant * below.irrelevant - above.irrelevant * below.relevant, groups)
        return _excess(lead, -2 * error, above.size * below.size)

    pairs = product(prediction(groups), sorted(groups.keys() - prediction(groups)))
    return {f"{a} over {b}": partial(margin, groups[a], groups[b]) for a, b in pairs}


def _calibrated(groups: Groups, votes: Votes) -> Margins:
    """Sum each group's scores less the calibration. Within a group, a pair's votes add up to 1."""

    def margin(name: str, group: Group) -> Any:
        size = group.size
        score = size * (size - 1) / 2 + votes(name) + group.relevant
        calibration = sum(other.irrelevant for other in groups.values())
        return (1 if group.predicted else -1) * (score - size * calibration)

    return {name: partial(margin, name, group) for name, group in groups.items()}


def most_favourable_votes(groups: Groups, name: str) -> Any:
    """Put each vote at the end of [P(Yi > Yj), 1 - P(Yi < Yj)] that enlarges the margin."""
    own, others = groups[name], [group for other, group in groups.items() if other != name]
    if own.predicted:
        return sum(own.size * other.size - own.irrelevant * other.relevant for other in others)
    return sum(own.relevant * other.irrelevant for other in others)


def _optimal(loss: Loss, error: Any, groups: Groups, votes: Votes) -> Margins:
    """Return the margins over each union of groups, and over such a union with a label flipped."""

    def against(union: list[str]) -> Any:
        return loss.of(groups, union) - loss.of(groups, prediction(groups)) + error

    def against_flips(union: list[str], name: str) -> Any:
        tp, fp, fn, tn = _counts(groups, union)
        group, step = groups[name], -1 if name in union else 1
        total = group.size * (error - loss.of(groups, prediction(groups)))
        for count, flipped in (
            (group.relevant, (tp + step, fp, fn - step, tn)),
            (group.irrelevant, (tp, fp + step, fn, tn - step)),
        ):
            if not (isinstance(count, Ratio) and count.is_zero()):  # else there is none to flip
                total = total + count * loss.at(*flipped)
        return total

    margins: Margins = {}
    for union in _unions(list(groups)):
        spelt = "+".join(union) or "none"
        margins[f"beats {spelt}"] = partial(against, union)
        margins |= {f"beats {spelt} flip {g}": partial(against_flips, union, g) for g in groups}
    return margins


def _unions(names: list[str]) -> Iterator[list[str]]:
    return (list(union) for k in range(len(names) + 1) for union in combinations(names, k))


@dataclass(frozen=True)
class Rule:
    margins: Callable[[Groups, Votes], Margins]
    count: Any = None  # of the labels that it predicts, if that is fixed
    minimises: Loss | None = None  # if it predicts a labelling of least risk
    tolerance: Any = 0  # by which that risk may exceed the least
    by_label: bool = False  # each label has one margin, and a group's name is that of their sum
    is_mode: bool = False
    window: Any = None  # for a threshold: the marginals, from and to, that may get either bit


class Subject:
    """What a claim is about. Under a loss at K, a ranking is known by the set of its top K.

    If `values` has n and the parameters, the levels may be formulas in those. Each of the
    `requirements` on the levels is then a number that must be at least 0, or if strict above 0.
    """

    def __init__(
        self,
        rule: str,
        loss: str,
        given: tuple[str, ...],
        error: str | None = None,
        ratio: bool = False,
        *,
        operations: Operations = SYMBOLIC,
        values: Mapping[str, Any] = {},
    ) -> None:
        self.operations, self.values, self.ratio = operations, values, ratio
        self.parameters = {name: value for name, value in values.items() if name != "n"}
        self.requirements: list[tuple[Any, bool]] = []
        self._read: Reader | None = (lambda x: self.value(parse(x, values))) if values else None
        at_k = cutoff_parts(loss, self._read)
        self.cutoff, self.loss = at_k[0] if at_k else None, self._loss(at_k[1] if at_k else loss)
        if ratio and not (at_k or loss in SET_LOSSES or loss.startswith("fbeta:")):
            raise Rejected("for all n, a ratio is of a named loss, which is never negative")
        self.rule = self._rule(rule, error)
        if isinstance(count := self.rule.count, Ratio) and not count.is_whole():
            raise Rejected("a parameter that counts labels must be whole")
        # A margin is named by its level: by the number, or else by the formula as it is spelt.
        self._given = [
            (part, text.partition("=")[2].strip("= ") if values else part.level)
            for text in given
            for part in parts_for_all_n(text, self._read)
        ]

    def value(self, formula: Expression) -> Any:
        """Return the value of a formula in n and the parameters."""
        return self.operations["+"](evaluate(formula, self.values, self.operations), 0)

    def _loss(self, name: str) -> Loss:
        return Loss(set_loss_formula(name, self.parameters), self.operations, self.parameters)

    def _rule(self, name: str, error: str | None) -> Rule:
        def as_it_is(bits: Any, groups: Groups) -> Any:
            return bits

        def as_a_share(bits: Any, groups: Groups) -> Any:
            return self.operations["/"](bits, relevant(groups))

        family, argument = rule_parts(name, read=self._read)
        kind, slack = (None, 0) if error is None else error_parts(error, read=self._read)
        scores = {"marginals": as_it_is, "pick-one-label": as_a_share}
        self.requirements += [(slack, False)] if kind else []
        match family, kind, self.cutoff is not None:
            case "marginals" | "pick-one-label", None | "marginal", True:
                return Rule(partial(_top, scores[family], slack), count=self.cutoff)
            case "threshold", None | "marginal", False:
                # Estimates lie in [0, 1], so they must have room on both sides of the level.
                self.requirements += [(argument, True), (1 - argument, True)] if kind else []
                window = argument - slack, argument + slack
                return Rule(partial(_threshold, argument, slack), by_label=True, window=window)
            case "top", None | "marginal", False:
                return Rule(partial(_top, as_it_is, slack), count=argument)
            case "clr", None, False:
                return Rule(_calibrated, by_label=True)
            case "optimal", None | "regret", False if self.values or not kind:
                loss = self._loss(argument)
                return Rule(partial(_optimal, loss, slack), minimises=loss, tolerance=slack)
            case "mode", None, False:  # the risk of y under subset loss is 1 - P(y)
                return Rule(lambda groups, votes: {}, minimises=self._loss("subset"), is_mode=True)
        raise Rejected(f"the rule {quoted(name)} has no certificates for all n of this kind")

    @property
    def may_be_strict(self) -> bool:
        """Whether a weight on a margin leaves room wherever the rule has no tie."""
        return not self.ratio and (self.rule.by_label or self.rule.is_mode)

    def room(self, bound: Any, loss: Any, rivals_loss: Any) -> Any:
        """Return a value whose expectation is at least 0 exactly where the bound holds."""
        return bound * rivals_loss - loss if self.ratio else bound - loss + rivals_loss

    def assumption_margins(self, groups: Groups) -> Margins:
        def margin(sign: int, amount: Any, level: Any, size: Any) -> Any:
            return sign * _excess(amount, level, size)

        margins: Margins = {}
        for (quantity, side, sign, level), spelt in self._given:
            if quantity == "marginal":
                for name, group in groups.items():
                    of_group = partial(margin, sign, group.relevant, level, group.size)
                    margins[f"marginal {name} {side} {spelt}"] = of_group
            if quantity == "cardinality":
                of_all = partial(margin, sign, relevant(groups), level, 1)
                margins[f"cardinality {side} {spelt}"] = of_all
        return margins

    def margins(self, groups: Groups) -> Margins:
        """Return every margin that an upper bound may use."""
        margins = self.rule.margins(groups, partial(most_favourable_votes, groups))
        return margins | self.assumption_margins(groups) | self._margins_of_choices(groups)

    def levels(self, quantity: str) -> list[Any]:
        return [part.level for part, _ in self._given if part.quantity == quantity]

    def _margins_of_choices(self, groups: Groups) -> Margins:
        """Return a margin for `gap` or `mode` where the prediction shows in which way it holds."""

        def beyond_gap(group: Group, gap: Fraction) -> Any:
            sign = 1 if group.predicted else -1
            return sign * _excess(group.relevant, HALF + sign * gap, group.size)

        def is_right(mass: Fraction) -> Any:
            return _excess(1 - self._loss("subset").of(groups, prediction(groups)), mass, 1)

        margins: Margins = {}
        low, high = self.rule.window or (0, 1)
        for gap, (name, group) in product(self.levels("gap"), groups.items()):
            # The rule's margin rules out the far side of the gap, so each label is on the near one.
            if self.rule.window and (low > HALF - gap if group.predicted else high < HALF + gap):
                margins[f"gap {name} >= {gap}"] = partial(beyond_gap, group, gap)
        for mass in self.levels("mode"):
            # Each marginal is within 1 - mass of the heavy labelling's bit, so that is predicted.
            if self.rule.is_mode or (self.rule.window and 1 - mass < low and high < mass):
                margins[f"mode >= {mass}"] = partial(is_right, mass)
        return margins

    def size_margins(self, groups: Groups) -> list[Any]:
        """Return values that are all at least 0 on a labelling that may have mass."""
        sizes = (part for part, _ in self._given if part.quantity == "size")
        return [sign * _excess(relevant(groups), level, 1) for _, _, sign, level in sizes]

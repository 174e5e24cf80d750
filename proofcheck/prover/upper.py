"""Finding a proof of an upper bound: regions of the groups' sizes, each with weights that serve it.

Samples propose the weights, and splits prove them. A labelling that defeats them joins the samples.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np

from proofcheck.kernel.algebra import SYMBOLIC, Ratio, Unsettled
from proofcheck.kernel.all_n import certificate
from proofcheck.kernel.all_n.certificate import SIZES, UpperBound
from proofcheck.kernel.all_n.definitions import Subject, most_favourable_votes
from proofcheck.kernel.all_n.mode import ModeArgument
from proofcheck.kernel.all_n.splits import Goal, root
from proofcheck.kernel.all_n.upper import COUNTS, Argument, groups_of, in_progression
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expression import evaluate, parse
from proofcheck.kernel.limits import MAX_DISTANCE, MAX_PERIOD
from proofcheck.model.arithmetic import bound_at, named_values
from proofcheck.model.question import Question
from proofcheck.model.rules.labelwise import Threshold
from proofcheck.progress import Clock

from .samples import FEW_ROWS, FLOATING, Samples, usual_sizes
from .splitting import FailsAt, Node, Stuck, by_sign, find_splits, show_goals
from .templates import Shapes
from .weights import (
    Weights,
    hopeless_sizes,
    needs_no_weights,
    several_weights,
    shared_weights,
    single_weights,
)

PATIENCE = 120  # seconds for one bound, unless the user has set a timeout
MAX_REGIONS = 40
MAX_PARTS = 64  # on the two sides of one margin; each multiplies the later splits
MAX_ATTEMPTS = 6  # at proving weights for one region

# Each is a formula that is at least 0 in one part of a region. Comparing e with m comes first: the
# better of the two groups' margins is that of the larger group.
CONDITIONS = ["m - e", *(f"{g} - {k}" for k in (1, 2, 3) for g in "embz"), "e - m"]

Served = dict[str, list[int]]


class NoWeights(Stuck):
    """At these sizes, no weights on the summed margins give the bound."""

    def __init__(self, sizes: list[int]) -> None:
        super().__init__(f"no weights on the summed margins give it at {_in_words(sizes)}")
        self.n = sum(sizes)


def _in_words(sizes: list[int]) -> str:
    return named_values(dict(zip(SIZES, sizes)))


@dataclass(frozen=True)
class Target:
    """The bound to prove for every n >= start."""

    question: Question
    bound: str
    start: int
    strict: bool = False
    touches_inside: bool = False  # it is reached where several of m are relevant, and not all


def period_of(formula: str, start: int) -> int:
    """The least p for which the formula is a ratio of polynomials on each remainder of n by p."""
    for period in range(1, MAX_PERIOD + 1):
        with suppress(Rejected):
            for first in range(start, start + period):
                in_progression(parse(formula, ["n"]), first, period)
            return period
    raise Stuck(f"from n = {start} on, {formula} is not seen to be a ratio of polynomials")


def prove_upper_bound(target: Target, clock: Clock) -> dict[str, Any]:
    """The field `upper` of a certificate. Raises `Stuck` if no proof is found."""
    has_no_limit = clock.allowance(math.inf) == math.inf
    try:
        with np.errstate(over="raise"):
            return _Search(target, clock.within(PATIENCE) if has_no_limit else clock).proof()
    except (FloatingPointError, OverflowError):
        raise Stuck("a formula has values that are too large for the search") from None


class _NearRival(ModeArgument):
    """The kernel overestimates a lack whose sign is open. If that matters, ask for the sign."""

    def near_rival(self, sizes: Mapping[str, Ratio]) -> Iterator[Goal]:
        self.open_signs: list[Ratio] = []
        goals = list(super().near_rival(sizes))
        if self.open_signs and not all(goal.is_shown() for goal in goals):
            raise Unsettled(self.open_signs[0])
        return iter(goals)

    def lack(self, slack: Ratio) -> Ratio:
        if slack.signs() >= {-1, 1}:
            self.open_signs.append(slack)
        return super().lack(slack)


class _Search:
    def __init__(self, target: Target, clock: Clock) -> None:
        self.target, self.clock, self.regions = target, clock, 0
        self.subject = Subject(**target.question.names)
        period = period_of(target.bound, target.start)
        self.shapes = Shapes(target.question.names, target.bound)
        self.outline = UpperBound(
            parse(target.bound, ["n"]), target.start, period, target.start, {}, None
        )

    def proof(self) -> dict[str, Any]:
        target, samples, everything = self.target, self._samples(), Node(root(COUNTS))
        fields: dict[str, Any] = {"bound": target.bound, "from": target.start}
        fields |= {"period": self.outline.period, "steady": target.start}
        if self.subject.rule.is_mode:
            distances = (
                d for d in range(MAX_DISTANCE + 1) if needs_no_weights(replace(samples, distance=d))
            )
            fields["distance"] = distance = next(distances, 0)
            samples = replace(samples, distance=distance)
            self.outline = replace(self.outline, distance=distance)
        if sizes := hopeless_sizes(samples):
            raise NoWeights(sizes)
        fields["weights"] = weights = self._cover(samples, self._along_margin(everything))
        if self.subject.rule.is_mode:
            try:
                near_rival = _NearRival(self.subject, self._with(weights), target.strict).near_rival
                fields["near"] = find_splits(near_rival, SIZES, self.clock)
            except FailsAt as failure:
                raise NoWeights(list(failure.point.values())) from None
        return fields | {"splits": everything.to_json()}

    def _along_margin(self, everything: Node) -> list[Node]:
        """If the slack touches 0 where the margin of m does, that line has to border the leaves."""
        if not (self.target.touches_inside and isinstance(self.target.question.rule, Threshold)):
            return [everything]

        def margin(counts: Mapping[str, Ratio]) -> Ratio:
            groups = groups_of(counts)
            votes = partial(most_favourable_votes, groups)
            return Ratio.of(self.subject.rule.margins(groups, votes)["m"]())

        with suppress(Stuck):
            if len(parts := list(islice(by_sign(everything, margin), MAX_PARTS))) < MAX_PARTS:
                return [part for part, _ in parts]
        everything.children = []
        return [everything]

    def _samples(self) -> Samples:
        target, sizes, count = self.target, usual_sizes(), self.subject.rule.count
        if count is not None:
            splits = [[b, count - b] for b in sorted({0, 1, count // 2, count - 1, count})]
            sizes = np.array(
                [[*h, *rest] for rest in np.unique(sizes[:, 2:], axis=0) for h in splits]
            )
            if self.subject.cutoff:  # the rival is as large as the prediction
                sizes[:, 2] = sizes[:, 1]
                sizes = np.unique(sizes, axis=0)
            sizes = sizes[np.argsort(sizes.sum(axis=1), kind="stable")]
        subject = Subject(**target.question.names, operations=FLOATING)
        bound = cache(lambda n: float(bound_at(target.bound, n)))
        return Samples(subject, bound, sizes[sizes.sum(axis=1) >= target.start])

    def _with(self, weights: Any) -> UpperBound:
        return replace(self.outline, weights=certificate.weights(weights))

    def _argument(self, weights: Any) -> Argument:
        kind = ModeArgument if self.subject.rule.is_mode else Argument
        return kind(self.subject, self._with(weights), self.target.strict)

    def _cover(self, samples: Samples, nodes: list[Node]) -> Any:
        """Weights for a region, as JSON. Its nodes get the splits that prove them."""
        self.regions += 1
        self.clock.report("finding weights", self.regions, 0)
        if not self.clock.allowance(1):
            raise Stuck("time ran out")
        served = cache(partial(self._served, samples))
        failure, tried = Stuck("no formula for the weights was found"), list[Weights]()
        while len(tried) < MAX_ATTEMPTS:
            proposals = (
                weights for weights in self._proposals(samples, served) if weights not in tried
            )
            if (weights := next(proposals, None)) is None:
                break
            tried.append(weights)
            try:
                show_goals(self._argument(weights).on_labellings, nodes, self.clock)
                return weights
            except FailsAt as error:
                groups = groups_of(
                    {name: Ratio(count) for name, count in error.point.items()}
                ).values()
                sizes = [int(group.size.scale) for group in groups]
                samples = samples.including([int(group.relevant.scale) for group in groups], sizes)
                if hopeless_sizes(samples.rows([-1])):
                    raise NoWeights(sizes) from None
            except Stuck as error:
                failure = error
                break
        if self.regions >= MAX_REGIONS or not (condition := _best_condition(served())):
            raise Stuck(f"{failure}, for sizes such as {_in_words(samples.sizes[-1].tolist())}")
        return self._divide(samples, nodes, condition)

    def _proposals(self, samples: Samples, served: Callable[[], Served]) -> Iterator[Weights]:
        if not len(samples):
            yield {}
            return
        yield from single_weights(samples, self.shapes, thorough=False)
        yield from shared_weights(samples, self.shapes)
        if not any(map(all, served().values())):  # else two single weights are simpler
            yield from single_weights(samples, self.shapes, thorough=True)
            yield from several_weights(samples, self.shapes, self.clock)

    def _served(self, samples: Samples) -> Served:
        """For each condition that divides the rows: those of each part that one weight serves."""
        served, samples = {}, samples.thinned(FEW_ROWS)
        for condition in self.clock.each(CONDITIONS, "dividing the sizes"):
            holds = samples.value(condition) >= 0
            if holds.any() and not holds.all():
                parts = samples.rows(holds), samples.rows(~holds)
                served[condition] = [
                    len(part)
                    if next(single_weights(part, self.shapes, thorough=False), None) is not None
                    else 0
                    for part in parts
                ]
                if all(served[condition]):
                    break
        return served

    def _divide(self, samples: Samples, nodes: list[Node], condition: str) -> Any:
        def value(counts: Mapping[str, Ratio]) -> Ratio:
            sizes = {name: group.size for name, group in groups_of(counts).items()}
            return Ratio.of(evaluate(parse(condition, SIZES), sizes, SYMBOLIC))

        split = self.clock.each(
            (part for node in nodes for part in by_sign(node, value)), "dividing"
        )
        parts, holds = list(split), samples.value(condition) >= 0
        then = self._cover(samples.rows(holds), [node for node, fails in parts if not fails])
        otherwise = self._cover(samples.rows(~holds), [node for node, fails in parts if fails])
        return {"if": condition, "then": then, "else": otherwise}


def _best_condition(served: Served) -> str | None:
    if CONDITIONS[0] in served and not any(map(all, served.values())):
        return CONDITIONS[0]
    return max(served, key=lambda condition: sum(served[condition]), default=None)

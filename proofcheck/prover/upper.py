"""Finding a proof of an upper bound: regions of the groups' sizes, each with weights that serve it.

Samples propose the weights, and splits prove them. A labelling that defeats them joins the samples.
"""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np

from proofcheck.kernel.algebra import SYMBOLIC, Ratio, Unsettled
from proofcheck.kernel.all_n import certificate
from proofcheck.kernel.all_n.certificate import SIZES, UpperBound
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.all_n.mode import ModeArgument
from proofcheck.kernel.all_n.splits import Goal, Goals, root
from proofcheck.kernel.all_n.upper import COUNTS, Argument, groups_of, in_progression
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expression import evaluate, parse
from proofcheck.kernel.limits import MAX_DISTANCE, MAX_PERIOD
from proofcheck.model.arithmetic import named_values, simplest_fraction
from proofcheck.progress import Clock

from .ranges import Cuts, Point, Range
from .samples import FEW_ROWS, Samples, usual_sizes
from .splitting import FailsAt, Node, Stuck, by_sign, find_splits, show_goals
from .templates import Shapes
from .weights import (
    Weights,
    hopeless_row,
    needs_no_weights,
    several_weights,
    shared_weights,
    single_weights,
)

PATIENCE = 120  # seconds for one bound, unless the user has set a timeout
MAX_REGIONS = 40
MAX_PARTS = 64  # on the two sides of one margin; each multiplies the later splits
MAX_ATTEMPTS = 6  # at proving weights for one region
POINTS_PER_ROW = 3  # values of the parameters for each choice of the sizes

# Each is a formula that is at least 0 in one part of a region. Comparing e with m comes first: the
# better of the two groups' margins is that of the larger group.
CONDITIONS = ["m - e", *(f"{g} - {k}" for k in (1, 2, 3) for g in "embz"), "e - m"]

Served = dict[str, list[int]]


class NoWeights(Stuck):
    """At these sizes and parameters, no weights on the summed margins give the bound."""

    def __init__(self, sizes: list[int], values: Mapping[str, Fraction] = {}) -> None:
        where = f", with {named_values(values)}" if values else ""
        super().__init__(f"no weights on the summed margins give it at {_in_words(sizes)}{where}")
        self.n, self.values = sum(sizes), values

    @classmethod
    def unless_served(cls, samples: Samples) -> None:
        """Raise this for a row that is seen to be hopeless."""
        if (row := hopeless_row(samples)) is not None:
            values = {k: simplest_fraction(float(x[0])) for k, x in (row.parameters or {}).items()}
            raise cls(row.sizes[0].tolist(), values)


def _in_words(sizes: list[int]) -> str:
    return named_values(dict(zip(SIZES, sizes)))


@dataclass(frozen=True)
class Target:
    """The bound to prove for every n >= start, and with a `span` for all its parameters."""

    names: Mapping[str, Any]
    bound: str
    start: int
    strict: bool = False
    touches_inside: bool = False  # it is reached where several of m are relevant, and not all
    span: Range | None = None
    cuts: Cuts = field(default_factory=dict)

    def samples(self) -> Samples:
        subject = self.span.subject if self.span else Subject(**self.names)
        sizes, count = usual_sizes(), subject.rule.count
        if isinstance(count, int):
            splits = [[b, count - b] for b in sorted({0, 1, count // 2, count - 1, count})]
            sizes = np.array(
                [[*h, *rest] for rest in np.unique(sizes[:, 2:], axis=0) for h in splits]
            )
        if subject.cutoff is not None:  # the rival is as large as the prediction
            sizes = np.unique(sizes[:, [0, 1, 1, 3]], axis=0)
        sizes = sizes[np.argsort(sizes.sum(axis=1), kind="stable")]
        sizes = sizes[sizes.sum(axis=1) >= self.start]
        if not self.span:
            return Samples(self.names, self.bound, sizes)
        rng, rows, points = random.Random(0), [], []
        for row in sizes.tolist():
            found = self.points_for(row)
            points += (chosen := rng.sample(found, min(len(found), POINTS_PER_ROW)))
            rows += [row] * len(chosen)
        values = {x: np.array([float(point[x]) for point in points]) for x in self.span.letters}
        return Samples(self.names, self.bound, np.array(rows, dtype=int).reshape(-1, 4), values)

    def points_for(self, sizes: list[int], known: Mapping[str, int] = {}) -> list[Point]:
        """Return sample points that go with these sizes. A rule that counts has b + e labels."""
        if not self.span:
            return [{}]
        if (count := str(self.span.subject.rule.count)) in self.span.wholes:
            known = {**known, count: sizes[0] + sizes[1]}
        return self.span.points_at(sum(sizes), known) if all(known.values()) else []


def period_of(formula: str, start: int) -> int:
    """Return the least p such that the formula is a ratio of polynomials on each remainder by p."""
    for period in range(1, MAX_PERIOD + 1):
        with suppress(Rejected):
            for first in range(start, start + period):
                in_progression(parse(formula, ["n"]), first, period)
            return period
    raise Stuck(f"from n = {start} on, {formula} is not seen to be a ratio of polynomials")


def prove_upper_bound(
    target: Target, clock: Clock, cases: Sequence[tuple[str, Target]] = ()
) -> dict[str, Any]:
    """Return the field `upper` of a certificate, or raise `Stuck`.

    A bound with `cases` gets weights for each, which apply where its condition is the first >= 0.
    """
    try:
        with np.errstate(over="raise"):
            return _Search(target, clock.or_within(PATIENCE)).proof(cases)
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
        span = target.span
        self.subject = span.subject if span else Subject(**target.names)
        self.letters = span.letters if span else []
        self.scope = span.scope(target.cuts) if span else None
        self.shapes = Shapes(target.names, target.bound, span)
        period = 1 if span else period_of(target.bound, target.start)
        self.outline = UpperBound(self.shapes.bound, target.start, period, target.start, {}, None)

    def proof(self, cases: Sequence[tuple[str, Target]]) -> dict[str, Any]:
        wholes = self.scope.variables if self.scope else []
        target, samples = self.target, self.target.samples()
        everything = Node(root([*COUNTS, *wholes]))
        fields: dict[str, Any] = {"bound": target.bound, "from": target.start}
        fields |= {"period": self.outline.period, "steady": target.start}
        if self.subject.rule.is_mode:
            distances = (
                d for d in range(MAX_DISTANCE + 1) if needs_no_weights(replace(samples, distance=d))
            )
            fields["distance"] = distance = next(distances, 0)
            samples = replace(samples, distance=distance)
            self.outline = replace(self.outline, distance=distance)
        NoWeights.unless_served(samples)
        if cases and not self.subject.rule.is_mode:
            weights = self._by_cases(cases, everything)
            self._show(weights, everything.leaves())
        else:
            weights = self._cover(samples, self._along_margin(everything))
        fields["weights"] = weights
        if self.subject.rule.is_mode:
            try:
                goals = self._goals(weights, _NearRival, _NearRival.near_rival)
                fields["near"] = find_splits(goals, [*SIZES, *wholes], self.clock)
            except FailsAt as failure:
                raise NoWeights(list(failure.point.values())[:4]) from None
        return fields | {"splits": everything.to_json()}

    def _by_cases(self, cases: Sequence[tuple[str, Target]], everything: Node) -> Any:
        """Return weights for all cases. Each refines the splits, which keeps what they showed."""
        (condition, target), *others = cases
        weights = _Search(target, self.clock)._cover(target.samples(), everything.leaves())
        if not others or weights == (otherwise := self._by_cases(others, everything)):
            return weights
        return {"if": condition, "then": weights, "else": otherwise}

    def _along_margin(self, everything: Node) -> list[Node]:
        """Split along the line where the margin of m is 0, if the slack touches 0 there."""
        if not self.target.touches_inside:
            return [everything]

        def margin(counts: Mapping[str, Ratio]) -> Ratio:
            margins = self.subject.margins(groups_of(counts))
            return Ratio.of(margins[next((x for x in margins if x.startswith("gap m")), "m")]())

        with suppress(Stuck):
            if len(parts := list(islice(by_sign(everything, margin), MAX_PARTS))) < MAX_PARTS:
                return [part for part, _ in parts]
        everything.children = []
        return [everything]

    def _goals(self, weights: Any, kind: type[Argument], method: Callable[..., Any]) -> Goals:
        proof = replace(self.outline, weights=certificate.weights(weights, self.letters))
        argument = partial(kind, proof=proof, strict=self.target.strict)
        if not self.scope:
            return partial(method, argument(self.subject))
        return self.scope.goals(lambda subject, numbers: method(argument(subject), numbers))

    def _show(self, weights: Any, nodes: list[Node]) -> None:
        """Split until the weights are proved. A condition on n is split on only if it must be."""
        kind, span = ModeArgument if self.subject.rule.is_mode else Argument, self.target.span

        def inside_range(argument: Argument, counts: Mapping[str, Ratio]) -> Iterator[Goal]:
            for goal in argument.on_labellings(counts):
                if span and not goal.is_shown():
                    span.require_settled(argument.subject)
                yield goal

        try:
            show_goals(
                self._goals(weights, kind, kind.on_labellings),
                nodes,
                self.clock.within(10 if span and span.counting else math.inf),
            )
        except Stuck as error:
            if isinstance(error, FailsAt) or not (span and span.counting):
                raise
            show_goals(self._goals(weights, kind, inside_range), nodes, self.clock)

    def _cover(self, samples: Samples, nodes: list[Node]) -> Any:
        """Return a region's weights as JSON, and give its nodes the splits that prove them."""
        self.regions += 1
        self.clock.report("finding weights", self.regions, 0)
        if self.clock.is_up:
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
                self._show(weights, nodes)
                return weights
            except FailsAt as error:
                groups = groups_of(
                    {name: Ratio(count) for name, count in error.point.items()}
                ).values()
                sizes = [int(group.size.scale) for group in groups]
                wholes = {x[0]: 1 + k for x, k in error.point.items() if x not in COUNTS}
                points = self.target.points_for(sizes, wholes)
                relevant = [int(group.relevant.scale) for group in groups]
                samples = samples.including(relevant, sizes, points)
                NoWeights.unless_served(samples.rows(np.arange(-len(points), 0)))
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
        """Count, for each condition that divides the rows, the rows that one weight serves."""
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

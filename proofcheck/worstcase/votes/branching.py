"""Tightening the relaxation of the votes by splitting intervals, largest bound first.

A vote is a quotient, and its relaxation errs by the product of two widths: that of the vote's own
interval, and that of the divisor's, the chance that the two labels differ. Either may be split.
"""

import heapq
import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import NamedTuple

from proofcheck.kernel.limits import MAX_SPLITS
from proofcheck.kernel.one_n.definitions import HALF
from proofcheck.kernel.one_n.forms import Vote
from proofcheck.kernel.one_n.votes import ANYWHERE, narrowed
from proofcheck.model.arithmetic import simplest_between
from proofcheck.worstcase.lp.best_found import BestFound
from proofcheck.worstcase.lp.program import TOLERANCE, Leaf, Program, clearly_above
from proofcheck.worstcase.lp.region import Intervals, Region

SMALLEST_GAP = 1e-5  # relative to the bound; some gaps shrink for ever and never close
EAGERNESS = 0.7  # to split the divisor and not the vote; found by trial
NEARLY_CLOSED = 0.03  # a relative gap; its last part may need splits at exactly the best votes
LEARN_EVERY, DIVE_EVERY = 8, 150  # steps; the search for witnesses costs more than a split


class Cut(NamedTuple):
    pair: Vote
    at: Fraction
    of: str = "vote"  # or differ


@dataclass(frozen=True)
class Split:
    cut: Cut
    below: "Proof"
    above: "Proof"

    @property
    def bound(self) -> Fraction | None:
        bounds = self.below.bound, self.above.bound
        return max((bound for bound in bounds if bound is not None), default=None)


Proof = Leaf | Split


@dataclass
class Part:
    """The distributions of a region whose votes lie in given intervals."""

    region: Region
    intervals: Intervals
    differ: Intervals = field(default_factory=dict)
    depth: int = 0
    leaf: Leaf | None = None
    split: tuple[Cut, "Part", "Part"] | None = None

    def __post_init__(self) -> None:
        known = narrowed({tuple(pair): interval for pair, interval in self.intervals.items()})
        self.votes = {pair: known[pair] for pair in self.intervals}

    @cached_property
    def program(self) -> Program:
        return self.region.program(self.votes, self.differ)

    def halves(self, cut: Cut) -> list["Part"]:
        def half(intervals: Intervals, side: int) -> Intervals:
            low, high = intervals.get(cut.pair, ANYWHERE)
            return {**intervals, cut.pair: [(low, cut.at), (cut.at, high)][side]}

        region, votes, differ, depth = self.region, self.intervals, self.differ, self.depth + 1
        if cut.of == "vote":
            return [Part(region, half(votes, side), differ, depth) for side in (0, 1)]
        return [Part(region, votes, half(differ, side), depth) for side in (0, 1)]

    def proof(self, ceiling: Fraction) -> Proof:
        """Return the proof so far. An open part is bounded by `ceiling` if possible."""
        if self.split:
            cut, below, above = self.split
            return Split(cut, below.proof(ceiling), above.proof(ceiling))
        return self.leaf or self.program.bound(ceiling)


class Branching:
    def __init__(self, best_found: BestFound) -> None:
        self._best_found = best_found
        self._open: list[tuple[float, int, Part]] = []
        self._stuck: list[Part] = []
        self._arrivals, self._steps = count(), count()

    def start(self, region: Region) -> Part:
        return self._add(Part(region, region.widest_intervals()))

    def _add(self, part: Part) -> Part:
        if not self._closes(part):
            heapq.heappush(self._open, (-part.program.estimate.value, next(self._arrivals), part))
        return part

    def step(self) -> bool:
        """Close, split or set aside the part with the largest bound. False if none is open."""
        if not self._open:
            return False
        part = heapq.heappop(self._open)[2]
        if self._closes(part):
            return True
        step, choice = next(self._steps), self._where_to_split(part)
        if choice is None or step % LEARN_EVERY == 0:
            self._best_found.learn_from(part.region, part.program)
        if step % DIVE_EVERY == 0:
            self._dive(part)
        if choice is None:
            self._stuck.append(part)
        elif not self._closes(part):
            below, above = map(self._add, part.halves(choice))
            part.split = choice, below, above
        return True

    def _dive(self, part: Part) -> None:
        """Seek a witness by following the better half down. These splits join no proof."""
        while choice := self._where_to_split(part):
            better = max(part.halves(choice), key=lambda half: half.program.estimate.value)
            if not clearly_above(better.program.estimate.value, self._best_found.lower):
                break
            part = better
            if part.depth % LEARN_EVERY == 0:
                self._best_found.learn_from(part.region, part.program)
        self._best_found.learn_from(part.region, part.program)

    def ceiling(self) -> Fraction:
        """Return a readable number that should bound every part."""
        parts = [*self._stuck, *(part for _, _, part in self._open)]
        values = [part.program.estimate.value for part in parts if not self._closes(part)]
        if not values:
            return self._best_found.lower
        top = max(values)
        simple = Fraction(top).limit_denominator(100)
        if math.isclose(simple, top, rel_tol=1e-12):
            return simple
        unit = Fraction(10) ** (math.floor(math.log10(top)) - 3)
        return math.ceil(Fraction(top) / unit) * unit

    def _closes(self, part: Part) -> bool:
        lower = self._best_found.lower
        if part.leaf is None and not clearly_above(part.program.estimate.value, lower):
            leaf = part.program.bound(lower)
            part.leaf = None if leaf.exceeds(lower) else leaf
        return part.leaf is not None

    def _where_to_split(self, part: Part) -> Cut | None:
        """Cut the vote whose error matters most, at a simple fraction near its middle."""
        region, estimate = part.region, part.program.estimate
        gap = estimate.value - self._best_found.lower
        if gap < SMALLEST_GAP * estimate.value or part.depth == MAX_SPLITS:
            return None
        true, relaxed = region.true_votes(estimate.point), region.relaxed_votes(estimate.point)
        reliance = region.reliance(part.program, part.differ)
        errors = {pair: abs(vote - relaxed[pair]) for pair, vote in true.items()}
        if not (wrong := [pair for pair, error in errors.items() if error > TOLERANCE]):
            return None

        def importance(pair: Vote) -> float:
            low, high = part.votes[pair]
            return errors[pair] * float(high - low) * (reliance[pair] + 1e-4 * estimate.value)

        pair = max(wrong, key=importance)
        (low, high), (least, most) = part.votes[pair], part.differ.get(pair, ANYWHERE)
        if low < HALF < high:  # this decides which marginal is the larger
            return Cut(pair, HALF)
        differ = region.chances_to_differ(estimate.point)[pair]
        is_loose = EAGERNESS * min(differ - least, most - differ) > (high - low) * differ
        if is_loose and (gap > NEARLY_CLOSED * estimate.value or part.depth % 2 == 0):
            near, step = Fraction(differ), (most - least) / 16
            near = min(max(near, least + 3 * step), most - 3 * step)
            return Cut(pair, simplest_between(near - step, near + step), "differ")
        return Cut(pair, simplest_between(low + (high - low) / 4, high - (high - low) / 4))

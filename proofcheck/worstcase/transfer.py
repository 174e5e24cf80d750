"""The whole transfer function: the worst regret under one loss, by that allowed under another.

In each case it is concave and piecewise linear in the level D. Its corners are found by linear
programs in which D is a variable, and the function is the upper envelope of all cases.
"""

import json
from fractions import Fraction
from itertools import pairwise
from typing import Any

from proofcheck.kernel.one_n.certificate import Segment
from proofcheck.kernel.one_n.forms import Form
from proofcheck.kernel.reading import FORMAT
from proofcheck.model.question import Question
from proofcheck.progress import Clock

from .certificate import cases_json, subject_json, witness_json
from .envelope import Corner, Piece, slope_of, upper_envelope
from .lp.approach import Approach
from .lp.feasible import unsatisfiable
from .lp.program import Leaf, Program
from .lp.region import Region, Symmetry
from .lp.space import SLACK

_RANGE = "range"  # the constraint that keeps D within its interval


class _CaseFunction:
    """The function of one case. It has no value below `start`, and none at all if that is None."""

    def __init__(self, region: Region, far: Fraction) -> None:
        self.region = region
        level, constraints = self._constraints(Fraction(0), far)
        earliest = Program(region.space, -1 * level, constraints).solution[0]
        self.start = None if earliest.bound is None else -earliest.bound
        self.ray = Leaf(None, _for_kernel(earliest).weights)

    def _constraints(self, low: Fraction, high: Fraction) -> tuple[Form, dict[str, Form]]:
        region, one = self.region, self.region.space.one()
        level = low * one + (high - low) * SLACK
        margins = {name: margin + level for name, margin in region.margins.items()}
        return level, margins | region.assumptions | {_RANGE: one - SLACK}

    def _program(self, low: Fraction, high: Fraction, slope: Fraction) -> Program:
        level, constraints = self._constraints(low, high)
        return Program(self.region.space, self.region.objective - slope * level, constraints)

    def at(self, level: Fraction) -> Approach:
        leaf, point = self._program(level, level, Fraction(0)).solution
        assert leaf.bound is not None
        masses = self.region.space.masses(point)
        return Approach(self.region, {}, leaf.bound, masses, {}, tie_free=False)

    def corners(self, last: Fraction) -> list[Corner]:
        if self.start is None:
            return []
        left, right = ((level, self.at(level).value) for level in (self.start, last))
        return [left, *self._between(left, right), right]

    def _between(self, left: Corner, right: Corner) -> list[Corner]:
        """Return the corners between two. The point that lies furthest above their chord is one."""
        (low, _), (high, _), slope = left, right, slope_of(left, right)
        if not slope:
            return []
        leaf, point = self._program(low, high, slope).solution
        if leaf.bound is None or leaf.bound == left[1] - slope * low:
            return []
        level = low + (high - low) * self.region.space.value(SLACK, point)
        corner = level, leaf.bound + slope * level
        return [*self._between(left, corner), corner, *self._between(corner, right)]

    def proof(self, segment: Segment) -> Leaf:
        """Return weights that keep this case below the segment at both its ends."""
        if self.start is None or self.start >= segment.end:
            return self.ray
        if self.region.space.compare_maximum(self.region.objective, segment.start_value) <= 0:
            return Leaf(segment.start_value, {})
        slope = slope_of(segment[:2], segment[2:])
        program = self._program(segment.start, segment.end, slope)
        return _for_kernel(program.bound(segment.start_value - slope * segment.start))


def _for_kernel(leaf: Leaf) -> Leaf:
    return Leaf(leaf.bound, {name: w for name, w in leaf.weights.items() if name != _RANGE})


def transfer_certificate(question: Question, clock: Clock) -> str:
    """Return the transfer function's certificate. The rule is `optimal:LOSS`, with no error."""
    symmetry: Symmetry = "average" if question.can_average else "none"
    least, most = question.rule.losses[0].extremes(question.n)
    last, task = most - least or Fraction(1), f"n = {question.n}: following each case"
    each = clock.every(list(question.cases()), f"n = {question.n}: finding where each case starts")
    cases = [_CaseFunction(Region(question, case, symmetry), last) for case in each]
    if not (starts := [case.start for case in cases if case.start is not None]):
        raise unsatisfiable(question)
    last *= 2 if last in starts else 1  # so that a jump at the very end is seen
    pieces = [
        Piece(left, right[0], slope_of(left, right), case)
        for case in clock.every(cases, task)
        for left, right in pairwise(case.corners(last))
    ]
    segments, proofs = [], []
    envelope = list(upper_envelope(pieces, last, clock, f"n = {question.n}: taking the largest"))
    for place, (segment, top) in enumerate(envelope, start=1):
        bounded = clock.every(
            cases, f"n = {question.n}: bounding segment {place} of {len(envelope)}"
        )
        leaves = {case.region.case: (symmetry, case.proof(segment)) for case in bounded}
        rival, ends = top.region.case.rival, {"start": segment.start, "end": segment.end}
        proof: dict[str, Any] = {end: witness_json(top.at(x), rival) for end, x in ends.items()}
        segments.append(list(map(str, segment)))
        proofs.append(json.dumps(proof | {"cases": cases_json(question, leaves)}))
    claim = json.dumps(subject_json(question) | {"n": question.n, "segments": segments})
    listed = ",\n  ".join(proofs)
    return f'{{"format": {FORMAT},\n "claim": {claim},\n "proofs": [\n  {listed}]}}\n'

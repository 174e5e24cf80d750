"""The exact answer for a piecewise-linear surrogate, or for a loss that stands as one."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

from proofcheck.errors import InputError
from proofcheck.kernel.one_n.certificate import Segment
from proofcheck.kernel.surrogates.certificate import Multipliers, Vector, Witness
from proofcheck.kernel.surrogates.problem import SAME, Case, Problem
from proofcheck.kernel.surrogates.vertices import dot
from proofcheck.progress import Clock
from proofcheck.worstcase.envelope import Corner, Piece, slope_of, upper_envelope

from .programs import Constraints, Maximum
from .question import SurrogateQuestion, as_input

ZERO = Fraction(0)


class _CaseFunction:
    """One case's regret as a function of the level D. It is concave from `start` on."""

    def __init__(self, problem: Problem, case: Case) -> None:
        self.problem, self.case, self.objective = problem, case, problem.objective(case)
        self.rows, self.lines = problem.constraints(case), list[Multipliers]()
        self.loosened = [k < len(problem.reports) for k in range(len(self.rows))]
        rows = [(*row, Fraction(x)) for row, x in zip(self.rows, self.loosened)]
        self.with_level = Constraints(rows, len(self.objective))
        first = self.with_level.maximum((*(ZERO for _ in self.objective), Fraction(-1)))
        self.start, self.ray = None if first.value is None else -first.value, first.multipliers
        self.at, self.tangent = cache(self._at), cache(self._tangent)

    def _noted(self, found: Maximum) -> Maximum:
        self.lines += [] if found.multipliers in self.lines else [found.multipliers]
        return found

    def _at(self, level: Fraction) -> Maximum:
        rows = [tuple(x + level * y for x in row) for row, y in zip(self.rows, self.loosened)]
        return self._noted(Constraints(rows, len(self.objective)).maximum(self.objective))

    def _tangent(self, slope: Fraction) -> Maximum:
        """Return the largest regret less slope·D. The point's last entry is that D."""
        return self._noted(self.with_level.maximum((*self.objective, -slope)))

    def value(self, level: Fraction) -> Fraction:
        return dot(self.at(level).point, self.objective)

    def reaches(self, level: Fraction) -> bool:
        return self.start is not None and self.start <= level

    def corners(self, left: Corner, right: Corner) -> list[Corner]:
        """Return the corners between two. The point that lies furthest above their chord is one."""
        best = self.tangent(slope := slope_of(left, right))
        if best.value == left[1] - slope * left[0]:
            return []
        corner = best.point[-1], dot(best.point, self.objective)
        return [*self.corners(left, corner), corner, *self.corners(corner, right)]

    def witness(self, masses: Vector) -> Witness:
        """Return a witness with these masses, and with the vertex's own scores."""
        problem, case = self.problem, self.case
        wanted = problem.reports[case.report], problem.rows[case.prediction]
        options = [(u, h) for u, x, h in problem.options if (x, problem.losses[h]) == wanted]
        scores, prediction = min(options, key=lambda x: (is_tied(problem, *x), sum(map(abs, x[0]))))
        rival = next(g for g, row in problem.losses.items() if row == problem.rows[case.rival])
        return Witness(
            {y: x for y, x in zip(problem.outcomes, masses) if x}, scores, prediction, rival
        )

    def proof(self) -> dict[str, Any]:
        def listed(multipliers: Multipliers) -> list[list[str]]:
            return [[str(place), str(x)] for place, x in multipliers.items()]

        parts = {
            "ray": listed(self.ray) if self.start != 0 else [],
            "lines": [*map(listed, self.lines)],
        }
        return {name: part for name, part in parts.items() if part}


def is_tied(problem: Problem, scores: Vector, prediction: str) -> bool:
    """Return whether the link could give another output at these scores."""
    return problem.claim.link != SAME and set(problem.outputs_at(scores)) != {prediction}


class Solver:
    def __init__(self, question: SurrogateQuestion, clock: Clock) -> None:
        self.question, self.problem, self.clock = question, question.problem, clock
        clock.report(f"n = {question.n}: listing the vertices", 0, 0)
        listed = clock.every(as_input(self.problem.cases), f"n = {question.n}: starting each case")
        self.cases = [_CaseFunction(self.problem, case) for case in listed]
        if all(case.start is None for case in self.cases):
            raise InputError(f"no distribution meets the assumptions at n = {question.n}")

    def _each(self, task: str) -> Iterator[_CaseFunction]:
        each = self.clock.every(self.cases, f"n = {self.question.n}: {task}")
        return (case for case in each if case.start is not None)

    def _certificate(
        self, segments: Sequence[Segment], witnesses: Sequence[Witness], **more: Any
    ) -> str:
        proofs = [case.proof() for case in self.cases]
        listed = [witness._asdict() for witness in witnesses]
        return self.question.certificate(listed, segments=segments, proofs=proofs, **more)

    def at_level(self, level: Fraction, *, with_constant: bool = False) -> str:
        """Return the certificate of the worst regret at one level. If it is 0, add the constant."""
        cases = [
            case
            for case in self._each("bounding each case")
            if case.reaches(level) and case.at(level)
        ]
        if not cases:
            raise InputError(f"the link gives no output for any scores within {level} of the best")
        worst = max(case.value(level) for case in cases)
        reaching = [case for case in cases if case.value(level) == worst][: None if worst else 1]
        found = (self._untied(x, level) for x in self.clock.every(reaching, "choosing a witness"))
        witness = min(
            found, key=lambda x: (is_tied(self.problem, x.scores, x.prediction), len(x.masses))
        )
        segments = [Segment(level, worst, level, worst)]
        if worst or not with_constant:
            return self._certificate(segments, [witness] * 2)
        constant, tight = self._constant()
        return self._certificate(segments, [witness, witness, *tight], constant=constant)

    def _untied(self, case: _CaseFunction, level: Fraction) -> Witness:
        """Return a case's witness, if possible with scores as good that need no tie in the link."""
        problem, masses = self.problem, case.at(level).point
        witness = case.witness(masses)
        if not is_tied(problem, witness.scores, witness.prediction):
            return witness
        risk = dot(problem.reports[case.case.report], masses)
        alike = [
            u for u, x, h in problem.options if h == witness.prediction and dot(x, masses) <= risk
        ]
        centre = tuple(Fraction(sum(column), len(alike)) for column in zip(*alike))
        for scores in [*alike, centre]:
            moved = witness._replace(scores=scores)
            if (
                not is_tied(problem, scores, moved.prediction)
                and problem.level_of(moved, masses) <= level
            ):
                return moved
        return witness

    def _constant(self) -> tuple[Fraction, list[Witness]]:
        """Return the least c with regret <= c·D, by Dinkelbach's method, and a witness for it."""
        constant, reaching = ZERO, []
        for case in self._each("finding the constant"):
            while (best := case.tangent(constant)).value > 0:  # type: ignore[operator]
                witness = case.witness(masses := best.point[:-1])
                level = self.problem.level_of(witness, masses)
                constant, reaching = dot(masses, case.objective) / level, [witness]
        return constant, reaching

    def whole(self) -> str:
        """Return the certificate of the whole function, up to a level that no regret reaches."""
        values = [x for report in self.problem.reports for x in report]
        far, pieces = max(values) - min(values) + 1, list[Piece[_CaseFunction]]()
        for case in self._each("following each case"):
            left, right = ((level, case.value(level)) for level in (case.start or ZERO, far))
            corners = pairwise([left, *case.corners(left, right), right])
            pieces += [Piece(a, b[0], slope_of(a, b), case) for a, b in corners if a[0] < b[0]]
        if not any(piece.left[0] == 0 for piece in pieces):
            raise InputError("the link gives no output for any scores of least risk")
        envelope = list(upper_envelope(pieces, far, self.clock, "taking the largest"))
        for case in self._each("bounding each segment"):
            for segment, _ in envelope:
                if case.start < segment.end and max(case.objective) > segment.start_value:  # type: ignore[operator]
                    case.at(max(segment.start, case.start or ZERO))
                    case.at(segment.end)
                    case.tangent(slope_of(segment[:2], segment[2:]))
        ends = [top.witness(top.at(x).point) for s, top in envelope for x in (s.start, s.end)]
        return self._certificate([segment for segment, _ in envelope], ends)

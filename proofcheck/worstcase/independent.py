"""The worst case of a threshold rule on independent labels, which is at a corner of a box."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from proofcheck.errors import InputError, InternalError
from proofcheck.model.arithmetic import level_at
from proofcheck.model.assumptions import INDEPENDENT, Bound, EachMarginal, Gap
from proofcheck.model.distribution import Distribution, independent
from proofcheck.model.exact import ExactStatistics
from proofcheck.model.outputs import spelt
from proofcheck.model.question import Question
from proofcheck.model.rule import Decision
from proofcheck.model.rules import HALF
from proofcheck.model.rules.labelwise import Threshold

from .lp.feasible import unsatisfiable
from .witness import Witness, near, witness_for

TINY = Fraction(1, 10**30)


class End(NamedTuple):
    """An extreme marginal, its label's bit, and the direction in which it leaves a tie."""

    marginal: Fraction
    bit: int
    step: int
    is_tied: bool


def obstacle_to_corners(question: Question) -> str | None:
    """Return why the question about independent labels cannot be certified, if it cannot."""
    if not isinstance(question.rule, Threshold):
        return (
            "on independent labels only threshold rules are certified; there mode, cc, dbr and "
            "rakel predict as br does"
        )
    is_box = all(isinstance(a, EachMarginal | Gap) or a == INDEPENDENT for a in question.given)
    if not is_box or not question.loss.by_counts or question.has_estimate:
        return (
            "independent labels are certified under a loss of the counts, with bounds on the "
            "marginals, their gap or their error"
        )
    return None


class Corners:
    def __init__(self, question: Question) -> None:
        self.question = question
        corners = list(combinations_with_replacement(self._ends(), question.n))
        if not corners:
            raise unsatisfiable(question)
        witnesses = {corner: self._witness(corner, Fraction(0)) for corner in corners}
        self.corner = max(corners, key=lambda c: (witnesses[c].value, not _has_tie(c)))
        self.at_limit = witnesses[self.corner]
        self.value, self.tie_free = self.at_limit.value, not _has_tie(self.corner) or None
        if question.ratio and not self.value:
            raise InputError(f"every ratio of {question} is 0/0")

    def _ends(self) -> Iterator[End]:
        question, n = self.question, self.question.n
        assert isinstance(question.rule, Threshold)
        threshold, error = level_at(question.rule.level, n), question.tolerance
        candidates = {Fraction(0), Fraction(1), threshold - error, threshold + error}
        for bound in (a for a in question.given if isinstance(a, Bound)):
            level = level_at(bound.level, n)
            candidates |= {HALF - level, HALF + level} if isinstance(bound, Gap) else {level}
        for p in sorted(candidates):
            for bit, inwards in (0, -1), (1, 1):
                if (margin := self._margin(p, bit)) is not None:
                    can_leave = not margin and bool(self._margin(p + inwards * TINY, bit))
                    yield End(p, bit, inwards if can_leave else 0, not margin and not can_leave)

    def _margin(self, p: Fraction, bit: int) -> Fraction | None:
        """Return the margin by which a label of marginal p gets this bit, or None if it cannot."""
        if not 0 <= p <= 1:
            return None
        n = self.question.n
        P = Distribution({(0,) * n: 1 - p, (1,) * n: p})
        margin = next(self.question.margins(ExactStatistics(P), Decision((bit,) * n))).value
        return Fraction(margin) if margin >= 0 and self.question.allows(P) else None

    def _witness(self, corner: tuple[End, ...], epsilon: Fraction) -> Witness:
        P = independent([end.marginal + epsilon * end.step for end in corner])
        return witness_for(self.question, P, tuple(end.bit for end in corner), _has_tie(corner))

    def witness(self, beyond: Fraction | None) -> Witness:
        question, is_near = self.question, near(self.value, beyond)
        for epsilon in (Fraction(1, 10**k) for k in range(4, 200)):
            if not all(
                self._margin(e.marginal + epsilon * e.step, e.bit) for e in self.corner if e.step
            ):
                continue
            if is_near((witness := self._witness(self.corner, epsilon)).value):
                P, decision = ExactStatistics(witness.distribution), Decision(witness.prediction)
                estimate = tuple(question.rule.estimate(P, decision, question.tolerance))
                return replace(witness, estimate=estimate) if question.error else witness
        raise InternalError(f"no ε makes a witness of {question}")

    def witness_json(self) -> dict[str, Any]:
        return {
            "prediction": spelt(self.at_limit.prediction),
            "rival": spelt(self.at_limit.best),
            "marginals": [[str(end.marginal), str(end.step)] for end in self.corner],
        }


def _has_tie(corner: tuple[End, ...]) -> bool:
    return any(end.is_tied for end in corner)

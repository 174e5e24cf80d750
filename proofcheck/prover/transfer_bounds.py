"""The claim that a formula in D bounds one regret wherever another is at most D."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from proofcheck.errors import InputError, OutOfTime
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.names import Topic
from proofcheck.kernel.verdict import AlongSegments, Evidence, RegretStatement
from proofcheck.model.arithmetic import Number
from proofcheck.model.assumptions import Given
from proofcheck.model.estimates import ErrorBound
from proofcheck.model.losses import LossLike
from proofcheck.model.question import Question
from proofcheck.notebook import ShownInNotebook
from proofcheck.progress import Clock
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import judged, verified
from proofcheck.worstcase.result import WorstCase
from proofcheck.worstcase.supremum import certify

from .evidence import at_values
from .parameters.branches import branches_of
from .parameters.proving import RangeProver
from .parameters.reading import formula_on
from .prover import SOLVED_UP_TO
from .ranges import Range
from .theorem import Theorem
from .transfers import Transfer, pose_transfer, transferred

STEPS = 64  # of a segment, at which a bound that may be curved is compared with it


@dataclass(frozen=True, kw_only=True)
class TransferBound(ShownInNotebook):
    """The verdict on: a regret of at most D under `source` allows at most `bound` under `target`.

    The claim is for each D that meets `scope`, at each of `sizes`, or for every n if there are
    none. `transfers` has the functions that were compared with it, and `theorem` what was proved
    for every n. A `counterexample` is the worst case at D = `level`.
    """

    _page = "transfers.bound_page"

    source: str
    target: str
    given: tuple[str, ...]
    bound: str
    sizes: tuple[int, ...]
    start: int
    scope: tuple[str, ...]
    verdict: Verdict
    transfers: tuple[Transfer, ...] = field(default=(), repr=False)
    theorem: Theorem | None = field(default=None, repr=False)
    counterexample: WorstCase | None = field(default=None, repr=False)
    level: Fraction | None = None
    reason: str | None = None
    conventions: tuple[str, ...] = field(default=(), repr=False)

    def certificates(self) -> dict[str, str]:
        """Return the evidence by file name."""
        parts: list[Transfer | Theorem] = [*self.transfers, *filter(None, [self.theorem])]
        files = {name: text for part in parts for name, text in part.certificates().items()}
        worst = self.counterexample
        return files | ({worst.file_name: worst.certificate} if worst and worst.certificate else {})

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "command": "transfer",
            "source": self.source,
            "target": self.target,
        }
        found |= {"given": list(self.given), "conventions": list(self.conventions)}
        found |= {"bound": self.bound, "scope": list(self.scope), "verdict": self.verdict}
        found |= {"results": [x for transfer in self.transfers for x in transfer.results_json()]}
        found |= {"sizes": list(self.sizes)} | ({} if self.sizes else {"from": self.start})
        if worst := self.counterexample:
            where = {"n": worst.n, "delta": str(self.level), "parameters": {"D": str(self.level)}}
            witness = (worst.counterexample or worst.witness).to_json()
            found["counterexample"] = where | {"bound": str(worst.bound)} | witness
        return found | ({"reason": self.reason} if self.reason else {})


def judge_transfer(
    source: LossLike,
    target: LossLike,
    bound: Number,
    sizes: Sequence[int],
    given: Given,
    clock: Clock,
) -> TransferBound:
    questions = [pose_transfer(source, target, n, given, ()) for n in sizes]
    first = questions[0] if sizes else _least_question(source, target, given)
    claim = _Claim(first, questions, bound, clock)
    try:
        return claim.at_sizes() if sizes else claim.for_every_n()
    except OutOfTime:
        return replace(claim.result, reason="Time ran out.")


def _least_question(source: LossLike, target: LossLike, given: Given) -> Question:
    question = pose_transfer(source, target, 2, given, ())
    if question.functions:
        raise InputError("a function is known at one n at a time, so a claim about it needs sizes")
    return question


class _Claim:
    def __init__(
        self, first: Question, asked: Sequence[Question], bound: Number, clock: Clock
    ) -> None:
        self.first, self.asked, self.clock = first, asked, clock
        topic = Topic(**first.names)._replace(error="regret:d", parameters=(("d", "real"),))
        self.span = Range(topic, first.n).where("d >= 0")
        # No regret exceeds the range of its loss. If that grows with n, no level is left out.
        own, sizes = first.rule.losses[0], [x.n for x in asked] or range(2, SOLVED_UP_TO)
        widths = {most - least for least, most in map(own.extremes, sizes)}
        if len(widths) == 1 and max(widths):
            self.span = self.span.where(f"d <= {max(widths)}")
        self.bound = formula_on(self.span, bound)
        scope = list(map(_with_capital, self.span.topic.where))
        scope += ["D up to the last corner"] if asked and len(self.span.asked.where) == 1 else []
        self.result = TransferBound(
            source=own.name,
            target=first.loss.name,
            given=first.assumed,
            bound=_with_capital(self.bound),
            sizes=tuple(question.n for question in asked),
            start=first.n,
            scope=tuple(scope),
            verdict=Verdict.UNDECIDED,
            conventions=tuple(dict.fromkeys(x for loss in first.losses for x in loss.conventions)),
        )

    def at_sizes(self) -> TransferBound:
        open_sizes = []
        for question in self.asked:
            found = transferred(question, (), self.clock)
            self.result = replace(self.result, transfers=(*self.result.transfers, found))
            if refuted := self._refuted(question, found):
                return refuted
            has_an_end = len(self.span.asked.where) > 1
            span = self.span if has_an_end else self.span.where(f"d <= {found.points[-1][0]}")
            statement = RegretStatement(span.topic, "<=", self.bound, question.n)
            evidence = self._along_segments(found)
            if judged(statement, evidence, [question.n]).verdict != Verdict.VERIFIED:
                open_sizes.append(str(question.n))
        if open_sizes:
            reason = (
                f"The bound is not seen to stay above the function at n = {', '.join(open_sizes)}."
            )
            return replace(self.result, reason=reason)
        return replace(self.result, verdict=Verdict.VERIFIED)

    def _along_segments(self, found: Transfer) -> Iterator[Evidence]:
        """Yield the function with cuts at its corners and the bound's, and then with finer ones."""
        fact, at = verified(str(found.certificate)), {"n": Fraction(found.n)}
        kinks = [x for case in branches_of(self.span, self.bound) for x in case.comparisons]
        cuts = {x for segment in fact.segments for x in (segment.start, segment.end)}
        with suppress(Rejected):
            inner = {self.span.value(cut, at) for cut in self.span.cuts(kinks)["d"]}
            cuts |= {x for x in inner if 0 < x < max(cuts)}
        for steps in (1, 2, 6, 12):
            yield AlongSegments(fact, tuple(_divided(sorted(cuts), steps)))

    def _refuted(self, question: Question, found: Transfer) -> TransferBound | None:
        """Return the refutation at the level where the function is furthest above the bound."""
        excesses = {}
        for (start, low), (end, high) in pairwise(found.points):
            for level in _divided([start, end], STEPS) if start < end else ():
                point = {"n": Fraction(question.n), "d": level}
                with suppress(Rejected):
                    value = low + (high - low) * (level - start) / (end - start)
                    excesses[level] = value - self.span.value(self.bound, point)
        for level, value in found.points:
            with suppress(Rejected):
                at = {"n": Fraction(question.n), "d": level}
                excesses[level] = value - self.span.value(self.bound, at)
        excesses = {d: x for d, x in excesses.items() if self.span.has({"d": d})}
        if not excesses or excesses[level := max(excesses, key=excesses.__getitem__)] <= 0:
            return None
        bound = self.span.value(self.bound, {"n": Fraction(question.n), "d": level})
        worst = certify(
            replace(question, error=ErrorBound("regret", level)), self.clock, bound=bound
        )
        statement = RegretStatement(self.span.topic, "<=", self.bound, question.n)
        evidence = at_values(statement.topic, {"d": level}, worst)
        if judged(replace(statement, rounding=worst.rounding), evidence).verdict != Verdict.REFUTED:
            return None
        return replace(self.result, verdict=Verdict.REFUTED, counterexample=worst, level=level)

    def for_every_n(self) -> TransferBound:
        prover = RangeProver(self.span, self.clock)
        statement = RegretStatement(self.span.topic, "<=", self.bound, self.span.start)
        for n in range(self.first.n, min(SOLVED_UP_TO, self.first.max_n + 1)):
            question = self.first.at(n)
            if refuted := self._refuted(question, transferred(question, (), self.clock)):
                return refuted
        theorem = prover.settle(statement)
        found = replace(self.result, verdict=theorem.verdict, reason=theorem.reason)
        if theorem.counterexample:
            return replace(found, counterexample=theorem.counterexample, level=theorem.values[0][1])
        return replace(found, theorem=theorem)


def _divided(cuts: Sequence[Fraction], steps: int) -> list[Fraction]:
    inner = (a + (b - a) * Fraction(k, steps) for a, b in pairwise(cuts) for k in range(steps))
    return [*inner, cuts[-1]]


def _with_capital(formula: str) -> str:
    return re.sub(r"\bd\b", "D", formula)

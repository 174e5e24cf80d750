"""Z3's opinion on a worst case, from the plain definitions: no symmetry and no relaxation."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import z3

from proofcheck.errors import LimitError
from proofcheck.model.arithmetic import UNBOUNDED
from proofcheck.model.outputs import SETS, Output, all_labellings
from proofcheck.model.question import Question
from proofcheck.progress import Clock
from proofcheck.smt import Answer, Truth, all_of, any_of, ask, smt_lib
from proofcheck.worstcase.smt.statistics import Z3Statistics

SECONDS = 30  # for each question
GAP = Fraction(1, 10**6)  # a supremum need not be attained, so ask for a little less


@dataclass(frozen=True)
class Query:
    """Can the regret exceed `threshold`?"""

    threshold: Fraction
    expected: Answer
    answer: Answer
    script: str = field(repr=False)

    def to_json(self) -> dict[str, str]:
        return {"exceeds": str(self.threshold), "expected": self.expected, "answer": self.answer}


@dataclass(frozen=True)
class SecondOpinion:
    queries: dict[str, Query]  # about "lower", and about "upper" if there is one

    @property
    def agrees(self) -> bool | None:
        """Whether Z3 agrees, or None if it left a query open and contradicted nothing."""
        if any(q.answer not in (q.expected, "unknown") for q in self.queries.values()):
            return False
        return None if any(q.answer == "unknown" for q in self.queries.values()) else True

    def __str__(self) -> str:
        answers = (
            f"{'could not decide' if query.answer == 'unknown' else 'confirms'} the {side} bound"
            for side, query in self.queries.items()
        )
        return f"Z3 {' and '.join(answers)}."

    def to_json(self) -> dict[str, Any]:
        return {"agrees": self.agrees, **{side: q.to_json() for side, q in self.queries.items()}}


def require_small_enough(question: Question) -> None:
    limit = 5 if question.rule.outputs != SETS or question.rule.hides_ties else 6
    if question.n > limit:
        raise LimitError(
            f"the plain SMT encoding of {question.rule.name} is limited to n <= {limit}; "
            f"got n = {question.n}. The certificate does not need it"
        )


def second_opinion(
    question: Question, lower: Fraction, upper: Fraction | None, clock: Clock
) -> SecondOpinion:
    require_small_enough(question)
    rule, n = question.rule, question.n
    P, outputs = Z3Statistics(n, independent=question.independent), list(rule.outputs.every(n))
    seen = Z3Statistics(n, prefix="q") if question.has_estimate else P
    admissible = {
        decision: all_of(
            m.value > 0 if m.strict else m.value >= 0 for m in question.margins(seen, decision)
        )
        for decision in rule.all_decisions(n)
    }
    shared = [*P.definitions, *_assumed(question, P)]
    shared += [*seen.definitions, *_nearness(question, P, seen)] if seen is not P else []

    def exceeds(h: Output, g: Output, threshold: Fraction) -> z3.BoolRef:
        if question.ratio:
            return replace(question, rate=threshold).objective(P, h, g) > 0
        return question.objective(P, h, g) > threshold

    def query(threshold: Fraction, expected: Answer) -> Query:
        beaten = {h: any_of([exceeds(h, g, threshold) for g in outputs]) for h in outputs}
        ways = [z3.And(condition, beaten[h]) for (h, _, _), condition in admissible.items()]
        comment = f"Can the worst case of {question} exceed {threshold}?\nExpected: {expected}"
        logic = "QF_NRA" if rule.uses_votes or question.independent else "QF_LRA"
        script = smt_lib([*shared, any_of(ways)], logic, comment)
        answer = _any_way(shared, ways, clock.within(SECONDS), f"n = {n}: asking Z3")
        return Query(threshold, expected, answer, script)

    queries = {"lower": query(1 / GAP if lower == UNBOUNDED else lower - GAP, "sat")}
    if upper is not None and upper != UNBOUNDED:
        queries["upper"] = query(upper, "unsat")
    return SecondOpinion(queries)


def _assumed(question: Question, P: Z3Statistics) -> Iterator[Truth]:
    for assumption in question.given:
        choices = all_labellings(question.n) if assumption.has_choice else [()]
        yield any_of(all_of(m.value >= 0 for m in assumption.margins(P, x)) for x in choices)


def _nearness(question: Question, P: Z3Statistics, Q: Z3Statistics) -> list[Truth]:
    if question.error and question.error.kind == "tv":
        distance = z3.Sum([z3.Abs(mass - Q.mass[y]) for y, mass in P.mass.items()])
        return [distance <= 2 * question.tolerance]
    return [z3.Abs(P.marginal(i) - Q.marginal(i)) <= question.tolerance for i in range(P.n)]


def _any_way(shared: list[z3.BoolRef], ways: list[z3.BoolRef], clock: Clock, task: str) -> Answer:
    """Ask whether any of the ways is possible. One at a time is many times faster for Z3."""
    ruled_out = 0
    for way in clock.each(ways, task):
        answer, _ = ask([*shared, way], clock.allowance(SECONDS / 4))
        if answer == "sat":
            return answer
        ruled_out += answer == "unsat"
    return "unsat" if ruled_out == len(ways) else "unknown"

"""Z3's opinion on a worst case, from the plain definitions: no symmetry and no relaxation."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product, starmap
from typing import Any

import z3

from proofcheck.errors import LimitError
from proofcheck.model.outputs import all_labellings
from proofcheck.model.rules import Decision
from proofcheck.model.tree import Tree
from proofcheck.progress import Clock
from proofcheck.smt import Answer, all_of, any_of, ask, smt_lib

from .problem import Problem
from .unknown import Z3Statistics

SECONDS = 30  # for each question
GAP = Fraction(1, 10**6)  # a supremum need not be attained, so ask for a little less


@dataclass(frozen=True)
class Question:
    """Can the regret exceed `threshold`?"""

    threshold: Fraction
    expected: Answer
    answer: Answer
    script: str = field(repr=False)

    def to_json(self) -> dict[str, str]:
        return {"exceeds": str(self.threshold), "expected": self.expected, "answer": self.answer}


@dataclass(frozen=True)
class SecondOpinion:
    questions: dict[str, Question]  # about "lower", and about "upper" if there is one

    @property
    def agrees(self) -> bool | None:
        """None if Z3 left a question open, and contradicted nothing."""
        if any(q.answer not in (q.expected, "unknown") for q in self.questions.values()):
            return False
        return None if any(q.answer == "unknown" for q in self.questions.values()) else True

    def to_json(self) -> dict[str, Any]:
        return {"agrees": self.agrees, **{side: q.to_json() for side, q in self.questions.items()}}


def require_small_enough(problem: Problem) -> None:
    limit = 5 if problem.rule.ranks or problem.rule.two_stages else 6
    if problem.n > limit:
        raise LimitError(
            f"the plain SMT encoding of {problem.rule.name} is limited to n <= {limit}; "
            f"got n = {problem.n}. The certificate does not need it"
        )


def second_opinion(
    problem: Problem, lower: Fraction, upper: Fraction | None, clock: Clock
) -> SecondOpinion:
    require_small_enough(problem)
    rule, n = problem.rule, problem.n
    P, firsts = Z3Statistics(n), list(all_labellings(n)) if rule.two_stages else [()]
    risks = {output: P.risk(problem.loss, output) for output in rule.outputs(n)}
    decisions = (
        rule.leaves() if isinstance(rule, Tree) else starmap(Decision, product(risks, firsts))
    )
    admissible = {
        decision: all_of(
            m.value > 0 if m.strict else m.value >= 0 for m in rule.margins(P, decision)
        )
        for decision in decisions
    }
    shared = [*P.definitions, *(value >= 0 for value in problem.constraints(P).values())]

    def question(threshold: Fraction, expected: Answer) -> Question:
        beaten = {
            h: any_of([risks[h] - risk > threshold for risk in risks.values()]) for h in risks
        }
        ways = [z3.And(condition, beaten[h]) for (h, _, _), condition in admissible.items()]
        comment = f"Can the regret of {problem} exceed {threshold}?\nExpected: {expected}"
        logic = "QF_NRA" if rule.uses_votes else "QF_LRA"
        script = smt_lib([*shared, any_of(ways)], logic, comment)
        answer = _any_way(shared, ways, clock.within(SECONDS), f"n = {n}: asking Z3")
        return Question(threshold, expected, answer, script)

    questions = {"lower": question(lower - GAP, "sat")}
    if upper is not None:
        questions["upper"] = question(upper, "unsat")
    return SecondOpinion(questions)


def _any_way(shared: list[z3.BoolRef], ways: list[z3.BoolRef], clock: Clock, task: str) -> Answer:
    """Z3 settles a disjunction many times faster when it is given one part at a time."""
    ruled_out = 0
    for way in clock.each(ways, task):
        answer, _ = ask([*shared, way], clock.allowance(SECONDS / 4))
        if answer == "sat":
            return answer
        ruled_out += answer == "unsat"
    return "unsat" if ruled_out == len(ways) else "unknown"

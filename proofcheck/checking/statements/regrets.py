"""Statements about the worst-case regret of a rule. Certificates prove them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal

from proofcheck.checking.certified import Dossier
from proofcheck.checking.results import Counterexample, Finding
from proofcheck.checking.run import Run
from proofcheck.coq import CoqTheorem
from proofcheck.coq.suprema import supremum_of
from proofcheck.errors import InputError
from proofcheck.kernel.limits import MAX_START
from proofcheck.kernel.names import Topic, subject_in_words
from proofcheck.kernel.verdict import RegretStatement
from proofcheck.model.arithmetic import bound_at, formula_in_n
from proofcheck.model.conventions import OWN_TIES
from proofcheck.model.distribution import Distribution
from proofcheck.model.losses import LossLike
from proofcheck.model.question import Question, Setting, pose
from proofcheck.model.rules import RuleLike
from proofcheck.progress import Clock
from proofcheck.prover.evidence import judged_by_theorems
from proofcheck.prover.obstacles import obstacle_to_any_proof
from proofcheck.prover.prover import SOLVED_UP_TO, Prover
from proofcheck.prover.theorem import Theorem
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.checked import RejectedCertificate
from proofcheck.worstcase.examples import found_on, with_example
from proofcheck.worstcase.lp.feasible import Unsatisfiable
from proofcheck.worstcase.result import WorstCase, judged_by
from proofcheck.worstcase.supremum import certify
from proofcheck.worstcase.witness import witness_at

from .statement import Statement, without_proof

Relation = Literal["==", "<=", ">="]

WORDS = {"==": "exactly", "<=": "at most", ">=": "at least"}
SIDES: dict[str, tuple[Relation, ...]] = {"==": ("<=", ">="), "<=": ("<=",), ">=": (">=",)}


def require_relation(relation: str) -> None:
    if relation not in WORDS:
        raise InputError(f"a relation is one of {', '.join(WORDS)}; got {relation!r}")


def require_fitting_bound(relation: str, formula: str, *, ratio: bool, strict: bool) -> None:
    if formula == "unbounded" and (not ratio or relation == "<="):
        raise InputError("only a ratio can be unbounded; give ratio = true and the relation ==")
    if strict and (relation == ">=" or formula == "unbounded"):
        raise InputError("only an upper bound can be strict")


def stated_bound(bound: str) -> str:
    """Return a formula in n as a certificate spells it, or "unbounded"."""
    return "unbounded" if str(bound).strip().lower() == "unbounded" else formula_in_n(bound)


@dataclass(frozen=True)
class Regret(Statement):
    """For every n >= start, the supremum of the regret stands in this relation to a formula in n.

    If `strict`, no distribution on which the rule has no tie reaches the bound. If `tie_free`,
    the supremum is over those distributions alone.
    """

    rule: RuleLike
    loss: LossLike
    relation: Relation
    bound: str
    given: Sequence[str] = ()
    start: int = 2
    error: str | None = None
    ratio: bool = False
    strict: bool = False
    tie_free: bool = False
    splits: int | None = None  # how many splits may be spent on closing a gap at one n

    def __post_init__(self) -> None:
        require_relation(self.relation)
        require_fitting_bound(self.relation, self.formula, ratio=self.ratio, strict=self.strict)
        if self.question.n > MAX_START // 2:
            raise InputError(f"a proof starts at n = {MAX_START // 2} at most; got {self.start}")
        bound_at(self.formula, self.start)

    @cached_property
    def question(self) -> Question:
        return pose(self.rule, self.loss, self.start, self.given, self.error, self.ratio)

    @cached_property
    def formula(self) -> str:
        return stated_bound(self.bound)

    @property
    def is_unbounded(self) -> bool:
        return self.formula == "unbounded"

    @property
    def text(self) -> str:
        question = self.question
        given = f" and given {' and '.join(question.assumed)}" if question.given else ""
        given += ", over distributions on which the rule has no tie" if self.tie_free else ""
        measure = "ratio" if self.ratio else "regret"
        strict = f" Where the rule has no tie, its {measure} is less." if self.strict else ""
        subject = subject_in_words(
            question.rule.name, question.loss.name, question.names["error"], self.ratio
        )
        relation = self.formula if self.is_unbounded else f"{WORDS[self.relation]} {self.formula}"
        return f"For every n >= {self.start}{given}, {subject} is {relation}.{strict}"

    @property
    def scope(self) -> str:
        return f"for every n >= {self.start}"

    @property
    def conventions(self) -> tuple[str, ...]:
        found = self.question.conventions
        if self.question.rule.code:
            return (*found, OWN_TIES) if self.tie_free or self.strict else found
        return found[1:] if self.tie_free else found  # the first says that every tie counts

    @property
    def allowed_sizes(self) -> range:
        return range(self.start, max(self.question.max_n, self.start) + 1)

    @property
    def quick_sizes(self) -> Sequence[int]:
        question = self.question.on_top_sets() or self.question
        is_slow = question.rule.uses_votes or question.disjunctions
        last = 5 if question.can_average and not is_slow else 4
        return range(self.start, max(last, self.start) + 1)

    @cached_property
    def for_the_gate(self) -> RegretStatement:
        topic = Topic(**self.question.names)
        return RegretStatement(
            topic, self.relation, self.formula, self.start, self.tie_free, self.strict
        )

    @property
    def in_coq(self) -> CoqTheorem | None:
        known = supremum_of(self.for_the_gate.topic)
        if not known or self.strict or self.tie_free or self.start < known.start:
            return None
        return known.theorem if known.is_within(self.formula, self.relation, self.start) else None

    def at_sizes(self, run: Run) -> Finding:
        return self._told(self._solved(run))

    def check(self, run: Run) -> Finding:
        self.question.require_meaning_from(self.start, self.formula)
        dossier = self._solved(run)
        if dossier.judgement.failure or self.question.functions:
            return without_proof(self._told(dossier), "a function is known at one n at a time")
        if self.in_coq and self.relation == "==":  # the library has it, as no certificate does
            return self._told(dossier)
        theorems = list(self._theorems(run.clock))
        reasons = next((x.reason for x in reversed(theorems) if x.reason), None)
        gap = f"the prover is stuck. {reasons or 'The certificates do not cover every n'}"
        return without_proof(self._told(replace(dossier, theorems=theorems)), gap.rstrip("."))

    def _told(self, dossier: Dossier) -> Finding:
        return replace(dossier.finding(self.established), flaw=self.broken_by)

    def _solved(self, run: Run) -> Dossier:
        sizes = [n for n in run.sizes if self.start <= n <= self.question.max_n]
        task = f"{self.question.rule.name} under {self.question.loss.name} loss"
        cases = [worst for n in run.clock.each(sizes, task) for worst in self._cases_at(run, n)]
        return Dossier(self.for_the_gate, self.question.loss, sizes, cases)

    def _cases_at(self, run: Run, n: int) -> Iterator[WorstCase]:
        """Yield the worst case, and the same without ties if the first does not settle this n."""
        question, is_about_ties = self.question.at(n), self.tie_free or self.strict
        if is_about_ties and question.rule.code:
            question = replace(question, ties="shown")
        yield (worst := self._worst_case(run, question))
        may_help = is_about_ties and question.can_exclude_ties and worst.certified
        if (
            may_help
            and judged_by(self.for_the_gate, [worst], sizes=[n]).verdict == Verdict.UNDECIDED
        ):
            with suppress(Unsatisfiable):  # then every distribution has a tie
                yield self._worst_case(run, replace(question, ties="excluded"))

    def _worst_case(self, run: Run, question: Question) -> WorstCase:
        n, bound = question.n, bound_at(self.formula, question.n)
        if run.solver and question.functions:
            return run.solver(question, bound, self.splits)
        is_plain = n <= SOLVED_UP_TO and self.splits is None and question.ties == "counted"
        if is_plain and not obstacle_to_any_proof(question):  # the prover needs these sizes too
            known = self._prover(run.clock).solved(n)
            if known and known.upper == known.lower <= bound:
                return with_example(question, replace(known, bound=bound)) if self.strict else known
        return _certified(question, run.clock, bound, self.splits)

    def _theorems(self, clock: Clock) -> Iterator[Theorem]:
        """Yield a theorem for each side that needs one, until a side is refuted."""
        found: list[Theorem] = []
        for relation in (">=",) if self.is_unbounded else SIDES[self.relation]:
            side = replace(self.for_the_gate, relation=relation)
            side = side if relation == "<=" else replace(side, strict=False)
            if judged_by_theorems(side, found).verdict != Verdict.PROVED:
                found.append(self._prover(clock).settle(side))
                yield found[-1]
                if found[-1].verdict == Verdict.REFUTED:
                    return

    def _prover(self, clock: Clock) -> Prover:
        return _prover(self.question.setting, clock, self.strict)

    def broken_by(self, known: Distribution | WorstCase | Theorem) -> Counterexample | None:
        """Ask the gate whether another statement's counterexample refutes this one too."""
        dossier = Dossier(self.for_the_gate, self.question.loss, (), ())
        if self.question.rule.code and (self.tie_free or self.strict):
            return None  # the other tree may hide a tie, and `check` traces the same n again
        if isinstance(known, Theorem):
            dossier = replace(dossier, theorems=[known])
        elif known.n >= self.start:
            question, cases = self.question.at(known.n), []
            if isinstance(known, WorstCase):
                cases, witness = [known], known.counterexample or known.witness
            else:
                witness = witness_at(question, known)
            with suppress(RejectedCertificate):  # then it lies outside this statement's scope
                cases += [] if question.functions else filter(None, [found_on(question, witness)])
            dossier = replace(dossier, cases=cases)
        failure = dossier.judgement.failure
        return dossier.counterexample(failure) if failure else None


@lru_cache(maxsize=32)  # a claim and its extensions often ask about the same worst cases
def _certified(question: Question, clock: Clock, bound: Fraction, splits: int | None) -> WorstCase:
    return certify(question, clock, bound=bound, splits=splits)


@lru_cache(maxsize=4)  # and they often share their witnesses
def _prover(setting: Setting, clock: Clock, strict: bool) -> Prover:
    return Prover(setting, clock, strict=strict)

"""Statements about a worst case for every value of some parameters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofcheck.checking.certified import counterexample_at_values
from proofcheck.checking.results import Finding
from proofcheck.checking.run import Run
from proofcheck.errors import InputError
from proofcheck.kernel.names import subject_in_words
from proofcheck.kernel.verdict import RegretStatement
from proofcheck.prover.evidence import judged_by_theorems
from proofcheck.prover.parameters.proving import RangeProver
from proofcheck.prover.parameters.reading import conventions_of, formula_on, range_of, setting_at
from proofcheck.prover.ranges import Range
from proofcheck.prover.theorem import Theorem, scope_in_words
from proofcheck.verdicts import Verdict

from .regrets import SIDES, WORDS, Relation, require_fitting_bound, require_relation
from .statement import Statement


@dataclass(frozen=True)
class RangedRegret(Statement):
    """This is `Regret` with letters in its names or its bound. `where` narrows their range."""

    rule: str
    loss: str
    relation: Relation
    bound: str
    given: Sequence[str] = ()
    start: int = 2
    error: str | None = None
    ratio: bool = False
    strict: bool = False
    tie_free: bool = False
    where: Sequence[str] = ()

    def __post_init__(self) -> None:
        require_relation(self.relation)
        require_fitting_bound(self.relation, self.formula, ratio=self.ratio, strict=self.strict)

    @cached_property
    def span(self) -> Range:
        names = self.rule, self.loss, self.given, self.error, self.ratio
        found = range_of(*names, bound=self.bound, where=self.where, start=self.start)
        if not found:
            raise InputError("this statement needs a parameter or a condition")
        return found

    @cached_property
    def formula(self) -> str:
        is_unbounded = self.bound.strip().lower() == "unbounded"
        return "unbounded" if is_unbounded else formula_on(self.span, self.bound)

    @property
    def scope(self) -> str:
        return f"for {scope_in_words(self.span.topic, self.span.start)}"

    @property
    def text(self) -> str:
        topic = self.span.topic
        given = f", given {' and '.join(topic.given)}" if topic.given else ""
        given += ", over distributions on which the rule has no tie" if self.tie_free else ""
        measure = "ratio" if self.ratio else "regret"
        strict = f" Where the rule has no tie, its {measure} is less." if self.strict else ""
        subject = subject_in_words(topic.rule, topic.loss, topic.error, self.ratio)
        value = "" if self.formula == "unbounded" else f"{WORDS[self.relation]} "
        return f"F{self.scope[1:]}{given}, {subject} is {value}{self.formula}.{strict}"

    @property
    def conventions(self) -> tuple[str, ...]:
        return conventions_of(self.span)[self.tie_free :]  # the first says that every tie counts

    @property
    def allowed_sizes(self) -> range:
        point = self.span.points[0]
        largest = setting_at(self.span, point).at(int(point["n"])).max_n
        return range(self.span.start, max(largest, self.span.start) + 1)

    @property
    def quick_sizes(self) -> Sequence[int]:
        return self.allowed_sizes[:3]

    @cached_property
    def for_the_gate(self) -> RegretStatement:
        span = self.span
        return RegretStatement(
            span.topic, self.relation, self.formula, span.start, self.tie_free, self.strict
        )

    def at_sizes(self, run: Run) -> Finding:
        """Look for a proof too, since no size is checked for all values by itself."""
        return self.check(run)

    def check(self, run: Run) -> Finding:
        prover = RangeProver(self.span, run.clock, run.sizes)
        theorems = list(self._theorems(prover))
        verdict, _, failure = judged_by_theorems(self.for_the_gate, theorems)
        if failure:
            worst, values = theorems[-1].counterexample, dict(theorems[-1].values)
            assert worst
            found = counterexample_at_values(self.for_the_gate, failure, worst, values)
            where = ", ".join(f"{name} = {x}" for name, x in {"n": failure.n, **values}.items())
            shown = Finding(verdict=verdict, scope=f"at {where}", counterexample=found)
            cases = (replace(worst, bound=None),)
            return replace(shown, evidence=("certificate",), sizes=(failure.n,), worst_cases=cases)
        if verdict == Verdict.PROVED:
            proofs = {"upper" if x.upper else "lower": str(x.certificate) for x in theorems}
            proved = Finding(verdict=verdict, scope=self.scope, established=self.established)
            return replace(proved, evidence=("certificate",), certificates=proofs)
        reason = next((x.reason for x in theorems if x.reason), "The witnesses have a tie.")
        return Finding(verdict=verdict, scope=f"as the prover is stuck. {reason.rstrip('.')}")

    def _theorems(self, prover: RangeProver) -> Iterator[Theorem]:
        """Yield a theorem for each side, until one is refuted."""
        relations = (">=",) if self.formula == "unbounded" else SIDES[self.relation]
        sides = [
            replace(self.for_the_gate, relation=x, strict=self.strict and x == "<=")
            for x in relations
        ]
        if refuted := next(filter(None, map(prover.small_refutation, sides)), None):
            yield refuted
            return
        for side in sides:
            yield (found := prover.settle(side))
            if found.verdict == Verdict.REFUTED:
                return

"""Statements about the worst-case regret of a rule. Certificates prove them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial

from proofcheck.checking.certified import Relation, counterexample_to, supremum_is
from proofcheck.checking.results import Finding
from proofcheck.checking.run import Run
from proofcheck.errors import InputError
from proofcheck.kernel.all_n.certificate import RegretClaim
from proofcheck.kernel.limits import MAX_START
from proofcheck.kernel.names import subject_in_words
from proofcheck.kernel.one_n.certificate import ClaimAtOneN
from proofcheck.model.arithmetic import bound_at, formula_in_n
from proofcheck.model.conventions import TIES
from proofcheck.model.losses import LossLike
from proofcheck.model.question import Question, pose
from proofcheck.model.rules import RuleLike
from proofcheck.progress import Clock
from proofcheck.prover.certificates import at_size, verified_claim
from proofcheck.prover.comparing import first_excess
from proofcheck.prover.proving import SOLVED_UP_TO, Prover, obstacle_to_any_proof
from proofcheck.prover.theorem import Theorem
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.lp.feasible import first_possible
from proofcheck.worstcase.result import WorstCase, names_of

from .statement import Attempt, Statement

_WORDS = {"==": "exactly", "<=": "at most", ">=": "at least"}
_SIDES = {"==": ("upper", "lower"), "<=": ("upper",), ">=": ("lower",)}


def require_relation(relation: str) -> None:
    if relation not in _WORDS:
        raise InputError(f"a relation is one of {', '.join(_WORDS)}; got {relation!r}")


def stated_bound(bound: str) -> str:
    """A formula in n as a certificate spells it, or "unbounded"."""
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
    splits: int | None = None  # the effort on a gap at one n

    def __post_init__(self) -> None:
        require_relation(self.relation)
        if self.is_unbounded and (not self.ratio or self.relation == "<="):
            raise InputError("only a ratio can be unbounded; give ratio = true and the relation ==")
        if self.strict and (self.relation == ">=" or self.is_unbounded):
            raise InputError("only an upper bound can be strict")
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
        strict = " Where the rule has no tie, its regret is less." if self.strict else ""
        subject = subject_in_words(
            question.rule.name, question.loss.name, question.names["error"], self.ratio
        )
        relation = self.formula if self.is_unbounded else f"{_WORDS[self.relation]} {self.formula}"
        return f"For every n >= {self.start}{given}, {subject} is {relation}.{strict}"

    @property
    def scope(self) -> str:
        return f"for every n >= {self.start}"

    @property
    def conventions(self) -> tuple[str, ...]:
        return tuple(x for x in self.question.conventions if x != TIES or not self.tie_free)

    @property
    def allowed_sizes(self) -> range:
        return range(self.start, max(self.question.max_n, self.start) + 1)

    @property
    def quick_sizes(self) -> Sequence[int]:
        question = self.question.on_top_sets() or self.question
        is_slow = question.rule.uses_votes or question.disjunctions
        last = 5 if question.can_average and not is_slow else 4
        return range(self.start, max(last, self.start) + 1)

    def at_sizes(self, run: Run) -> Finding:
        sizes = [n for n in run.sizes if self.start <= n <= self.question.max_n]
        solved = partial(self._solved_for_the_proof, run.clock)
        checked = supremum_is(
            run.at(sizes), self.question, self.relation, self.formula, self.splits, solved
        )
        if self.strict and checked.verdict == Verdict.VERIFIED:
            scope = "as a certificate for one n does not show strictness"
            return replace(checked, verdict=Verdict.UNDECIDED, scope=scope)
        if self._leans_on_a_tie(checked):
            scope = "as the worst case that was found has a tie"
            return replace(checked, verdict=Verdict.UNDECIDED, scope=scope, counterexample=None)
        return checked

    def _solved_for_the_proof(self, clock: Clock, n: int) -> WorstCase | None:
        """The prover solves the small sizes too, and once is enough."""
        if n > SOLVED_UP_TO or self.splits is not None or obstacle_to_any_proof(self.question):
            return None
        return _prover(first_possible(self.question), clock, self.strict).solved(n)

    def _leans_on_a_tie(self, finding: Finding) -> bool:
        """An upper bound for all distributions holds for those without a tie. A witness may not."""
        if not self.tie_free:
            return False
        if found := finding.counterexample:
            return "upper" not in found.details and found.details.get("tied") is not False
        return self.relation != "<=" and not all(w.tie_free for w in finding.worst_cases)

    def for_all_n(self, run: Run) -> Attempt:
        if self.question.rule.code or any(loss.is_tabled for loss in self.question.losses):
            return Attempt(gap="a function is known at one n at a time")
        prover = _prover(first_possible(self.question), run.clock, self.strict)
        certificates: dict[str, str] = {}
        for side in ["lower"] if self.is_unbounded else _SIDES[self.relation]:
            if self._follows(side, certificates.values()):
                continue
            search = prover.at_most if side == "upper" else prover.at_least
            theorem = search(self.formula, self.start)
            if theorem.certificate:
                certificates[side] = theorem.certificate
            certificates |= {f"n{w.n}": w.certificate for w in theorem.smaller if w.certificate}
            if not self._follows(side, certificates.values()):
                return self._failure(prover, theorem)
        return Attempt(gap=None, evidence=("certificate",), certificates=certificates)

    def _follows(self, side: str, certificates: Iterable[str]) -> bool:
        """Whether what the kernel says of these certificates adds up to one side of the claim."""
        needs_strict = self.strict and side == "upper"
        needs_tie_free = self.tie_free and side == "lower"
        starts, singles = [], set()
        for claim in map(verified_claim, certificates):
            if not isinstance(claim, RegretClaim | ClaimAtOneN):
                continue
            if names_of(claim) != self.question.names:
                continue
            if isinstance(claim, RegretClaim):
                is_as_strong = claim.strict >= needs_strict and claim.tie_free >= needs_tie_free
                if getattr(claim, side) == self.formula and is_as_strong:
                    starts.append(claim.start)
            elif needs_strict or needs_tie_free:
                continue
            elif _holds(side, claim, bound_at(self.formula, claim.n)):
                singles.add(claim.n)
        return bool(starts) and singles >= set(range(self.start, min(starts)))

    def _failure(self, prover: Prover, theorem: Theorem) -> Attempt:
        worst = theorem.counterexample or self._falls_short(prover)
        found = worst and counterexample_to(
            self.question, worst, bound_at(self.formula, worst.n), self.relation
        )
        if not worst or not found:
            reason = theorem.reason or "The certificates do not cover every n."
            return Attempt(gap=f"the prover is stuck. {reason}".rstrip("."))
        refutation = Finding(
            verdict=Verdict.REFUTED,
            scope=f"at n = {worst.n}",
            evidence=("certificate",),
            sizes=(worst.n,),
            worst_cases=(replace(worst, bound=None),),
            counterexample=found,
        )
        if self._leans_on_a_tie(refutation):
            return Attempt(gap=f"it fails at n = {worst.n} where the rule has a tie")
        return Attempt(gap="it is false", refutation=refutation)

    def _falls_short(self, prover: Prover) -> WorstCase | None:
        """An n at which a proved upper bound is below the claimed lower one."""
        if self.relation == "<=" or self.is_unbounded or not prover.lower:
            return None
        if first_excess(self.formula, prover.lower.formula, self.start) is None:
            return None
        theorem = prover.supremum(self.start)
        n = theorem.upper and first_excess(self.formula, theorem.upper, theorem.start)
        return at_size(theorem, n) if n and theorem.lower and n <= MAX_START else None


def _holds(side: str, claim: ClaimAtOneN, bound: Fraction) -> bool:
    if side == "lower":
        return claim.lower >= bound
    return claim.upper is not None and claim.upper <= bound


@lru_cache(maxsize=4)  # a claim and its extensions often share their witnesses
def _prover(question: Question, clock: Clock, strict: bool) -> Prover:
    return Prover(question, clock, strict=strict)

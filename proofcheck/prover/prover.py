"""The prover for a question whose levels are numbers: it finds a formula in n, and proves it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from proofcheck.errors import LimitError
from proofcheck.kernel.all_n.definitions import Subject
from proofcheck.kernel.names import Topic
from proofcheck.kernel.verdict import RegretStatement
from proofcheck.model.arithmetic import bound_at
from proofcheck.model.question import Setting
from proofcheck.model.rules.labelwise import Threshold
from proofcheck.progress import Clock
from proofcheck.verdicts import Verdict
from proofcheck.worstcase.certificate import subject_json
from proofcheck.worstcase.checked import verified
from proofcheck.worstcase.lp.feasible import first_possible
from proofcheck.worstcase.result import WorstCase, about_rounding
from proofcheck.worstcase.supremum import certify

from .at_size import at_size
from .certificates import certificate_text
from .comparing import ServedBound, compared, first_excess
from .evidence import judged_by_theorems
from .guessing import guess_within
from .lower import LowerBound, prove_lower_bound
from .obstacles import NOT_CONVEX, obstacle_to_any_proof
from .ranges import Cuts, Range
from .sandwich import find_sandwich
from .splitting import Stuck
from .theorem import Theorem
from .upper import NoWeights, Target, prove_upper_bound

SOLVED_UP_TO = 5  # the sizes that are always solved one by one
SEARCHED_UP_TO = 14  # those that are solved in the search for a counterexample
LATEST_START = 8  # of a proof of an upper bound; each smaller n has its own leaves
MAX_N = 100_000  # of a witness, whose prediction is written out
SPLITS = 60  # of votes, for a small n


class Prover:
    """It gathers evidence about one setting, for every n from `question.n` on.

    It gives no verdict itself. Each theorem that it proposes goes to the kernel's gate.
    """

    def __init__(self, setting: Setting, clock: Clock, *, strict: bool = False) -> None:
        self.question, self.clock = first_possible(setting), clock
        self.obstacle_to_any_proof = obstacle_to_any_proof(setting)
        self.strict = (
            strict and not self.obstacle_to_any_proof and Subject(**setting.names).may_be_strict
        )
        self.obstacles: list[str] = []
        self.solved = cache(self._solve)
        self._upper_bound = cache(self._search_upper_bound)

    def supremum(self, start: int) -> Theorem:
        """Return the best bounds that can be proved. They are `proved` if they meet."""
        theorem = self._best_bounds(max(start, self.question.n))
        if theorem.lower:
            claim = RegretStatement(theorem.topic, "==", theorem.lower, theorem.start)
            if judged_by_theorems(claim, [theorem]).verdict == Verdict.PROVED:
                return replace(theorem, verdict=Verdict.PROVED)
        if not theorem.smaller:  # what is known there is better than a bound for all n
            sizes = range(max(start, self.question.n), SOLVED_UP_TO + 1)
            theorem = replace(theorem, smaller=tuple(filter(None, map(self.solved, sizes))))
        return replace(theorem, reason=self._reason())

    def settle(self, claim: RegretStatement) -> Theorem:
        """Return the first theorem by which the gate proves or refutes one side of a claim."""
        start, is_upper = max(claim.start, self.question.n), claim.relation == "<="
        for theorem in (self._about_upper if is_upper else self._about_lower)(claim.bound, start):
            verdict, _, failure = judged_by_theorems(claim, [theorem])
            if failure and not (theorem.counterexample or theorem.fails_at):
                found = next((worst for worst in theorem.smaller if worst.n == failure.n), None)
                theorem = replace(theorem, counterexample=found, fails_at=failure.n)
            if verdict != Verdict.UNDECIDED:
                return replace(theorem, verdict=verdict)
            if worst := theorem.counterexample:
                tie = f"It fails at n = {worst.n} where the rule has a tie."
                self.obstacles.append(about_rounding(worst, worst.bound) or tie)
        first = max(start, self.lower.start) if self.lower else start
        known = self._theorem(start, first, bound=claim.bound) if is_upper else self.outline(start)
        return replace(known, reason=self._reason())

    # The theorems to try

    def _best_bounds(self, start: int) -> Theorem:
        first = max(start, self.lower.start) if self.lower else start
        if self.lower and self.lower.formula == "unbounded":
            return self._theorem(start, first, upper="unbounded")
        if self.lower and (proof := self._exact_upper_bound()):
            first = max(first, proof["from"])
            return self._theorem(start, first, proof=proof, upper=self.lower.formula)
        conjecture = None if self.lower else self._conjecture()
        is_provable = conjecture and not (self.obstacle_to_any_proof or self.question.independent)
        if conjecture and is_provable and (proof := self._upper_bound(conjecture, start)):
            return self._theorem(start, proof["from"], proof=proof, upper=conjecture)
        return replace(self._theorem(start, first), conjecture=conjecture)

    def _about_upper(self, bound: str, start: int) -> Iterator[Theorem]:
        yield from self._exceeding(bound, start, SOLVED_UP_TO)
        if sandwich := self._sandwich(bound, start):
            yield self._theorem(start, start, proof=sandwich, upper=bound, bound=bound)
        yield from self._exceeding_by_family(bound, start)
        exact = self._exact_upper_bound() if self.lower else None
        # Without the supremum, a formula may fail late: gfm under jaccard leaves 6/35 at n = 12.
        yield from () if exact else self._exceeding(bound, start, SEARCHED_UP_TO)
        for first, proof in self._upper_bounds_below(bound, start, exact):
            yield from self._exceeding(bound, start, first - 1)
            yield self._theorem(start, first, proof=proof, upper=bound, bound=bound)
            self.obstacles.append(f"The bound is proved from n = {first} on, but not below.")

    def refutations(self, bound: str, start: int) -> Iterator[Theorem]:
        """Yield worst cases above a bound, without an attempt to prove it."""
        yield from self._exceeding(bound, start, SOLVED_UP_TO)
        yield from self._exceeding_by_family(bound, start)
        yield from self._exceeding(bound, start, SEARCHED_UP_TO)

    def _about_lower(self, bound: str, start: int) -> Iterator[Theorem]:
        for n in range(start, SOLVED_UP_TO + 1):
            worst = self.solved(n)
            if worst and worst.upper is not None and worst.upper < bound_at(bound, n):
                yield replace(self.outline(start), counterexample=worst)
        if not (lower := self.lower):
            return
        for first in (max(start, lower.start) + extra for extra in (0, 1, 2, 4, 8)):
            if lower.reaches(bound, first):
                yield self._theorem(start, first, lower_formula=bound)
        self.obstacles.append(f"The witnesses are only seen to reach {lower.formula}.")
        if first_excess(bound, lower.formula, start) is not None:
            theorem = self._best_bounds(start)
            if theorem.upper and (late := first_excess(bound, theorem.upper, theorem.start)):
                yield self._failing_at(theorem, late, None)

    # One n at a time

    def _solve(self, n: int) -> WorstCase | None:
        if n > self.question.max_n or self.clock.is_up:
            return None
        question = self.question.at(n)
        with suppress(LimitError):  # such as one on the number of cases
            return certify(question, self.clock, splits=SPLITS if n <= SOLVED_UP_TO else 0)
        return None

    def judged(self, n: int, bound: str | None) -> WorstCase | None:
        worst = self.solved(n)
        if not worst or bound is None:
            return worst
        worst = replace(worst, bound=bound_at(bound, n))
        if worst.verdict == Verdict.VERIFIED:
            return worst
        splits = None if worst.verdict == Verdict.UNDECIDED and n <= SOLVED_UP_TO else SPLITS
        return certify(replace(self.question, n=n), self.clock, bound=worst.bound, splits=splits)

    @property
    def _has_choices(self) -> bool:
        return bool(self.question.disjunctions or self.question.independent)

    def _conjecture(self) -> str | None:
        is_slow = self.obstacle_to_any_proof or self._has_choices
        sizes = range(self.question.n, (SOLVED_UP_TO if is_slow else 9) + 1)
        return guess_within({w.n: (w.lower, w.upper) for w in map(self.solved, sizes) if w})

    def _exceeding(self, bound: str, start: int, last: int) -> Iterator[Theorem]:
        """Yield each worst case that the solver finds above the bound, from the least n on."""
        for n in range(start, min(last, self.question.max_n) + 1):
            if (worst := self.solved(n)) and worst.lower > bound_at(bound, n):
                counterexample = self.judged(n, bound)
                yield replace(self.outline(start), bound=bound, counterexample=counterexample)

    def _failing_at(self, theorem: Theorem, n: int, bound: Fraction | None) -> Theorem:
        """Point the gate at one n of a theorem, with a witness if that is not too long to write."""
        witness = at_size(theorem, n, bound) if theorem.lower and n <= MAX_N else None
        return replace(theorem, counterexample=witness, fails_at=n)

    # The lower bound

    @cached_property
    def lower(self) -> LowerBound | None:
        self.solved(self.question.n)  # it reports a loss that has no value somewhere
        if self.obstacle_to_any_proof or self.question.independent:
            self.obstacles.append(self.obstacle_to_any_proof or NOT_CONVEX)
            return None
        try:
            return prove_lower_bound(
                self.question.on_top_sets() or self.question, self.solved, self.clock
            )
        except Stuck as error:
            self.obstacles.append(f"No lower bound is proved: {error}.")
            return None

    def _exceeding_by_family(self, bound: str, start: int) -> Iterator[Theorem]:
        if not (lower := self.lower):
            return
        first = max(start, lower.start)
        if (n := first_excess(lower.formula, bound, first)) is None:
            return
        # The solver may know a worse distribution than the family, and so a smaller n.
        limit = self.question.max_n
        yield from self._exceeding(
            bound, start, n if n <= limit else limit if limit <= SEARCHED_UP_TO else 0
        )
        yield self._failing_at(self._theorem(first, first, bound=bound), n, bound_at(bound, n))

    # The upper bound

    @property
    def _latest_start(self) -> int:
        """Under a loss at K, a prediction and a rival can first be disjoint at n = 2K."""
        top_set = self.question.loss.on_top_set()
        return max(LATEST_START, 2 * (top_set.size or 0) if top_set else 0)

    def _search_upper_bound(self, bound: str, start: int) -> dict[str, Any] | None:
        """Return a proof from `start` on, or from a little later if it fails at a small n."""
        while True:
            try:
                is_inside = bool(self.lower and self.lower.has_a_mixed_block)
                is_inside &= isinstance(self.question.rule, Threshold)
                target = Target(self.question.names, bound, start, self.strict, is_inside)
                return prove_upper_bound(target, self.clock)
            except Stuck as error:
                if not isinstance(error, NoWeights) or error.n >= self._latest_start:
                    self.obstacles.append(f"The upper bound {bound} is not proved: {error}.")
                    return None
                start = error.n + 1

    def _sandwich(self, bound: str, start: int) -> dict[str, Any] | None:
        if self.obstacle_to_any_proof or self.strict or self._has_choices:
            return None
        if Subject(**self.question.names).rule.is_mode:  # it has a sharper argument of its own
            return None
        return find_sandwich(Range(Topic(**self.question.names), start), {}, bound, self.clock)

    def _exact_upper_bound(self) -> dict[str, Any] | None:
        """Prove that the lower bound is the supremum, from the n at which the solver agrees."""
        assert self.lower
        formula, start = self.lower.formula, self.lower.start
        if self.lower.has_a_mixed_block:  # below the block's size the worst case is only smaller
            start = self.question.n
        last = self._latest_start if self._latest_start > LATEST_START else SOLVED_UP_TO
        for worst in filter(None, map(self.solved, range(start, last + 1))):
            start = worst.n + 1 if worst.lower > bound_at(formula, worst.n) else start
        if start > self._latest_start:
            self.obstacles.append(
                f"The lower bound holds only from n = {start}, too late for an upper bound."
            )
            return None
        return self._upper_bound(formula, start)

    def _upper_bounds_below(
        self, bound: str, start: int, exact: dict[str, Any] | None
    ) -> Iterator[ServedBound]:
        """Yield proofs of the bound, direct or through the supremum, the earliest start first."""
        if self.obstacle_to_any_proof:
            return
        through = compared(exact, bound, start) if exact else None
        if through and through.start == start:
            yield through
        self.obstacles = [NOT_CONVEX] if self.question.independent else []
        proof = self._upper_bound(bound, min(start, SOLVED_UP_TO))
        direct = compared(proof, bound, start) if proof else None
        yield from sorted(filter(None, [direct, through]), key=lambda found: found.start)

    # The result

    def outline(self, start: int) -> Theorem:
        names, terms = self.question.names, self.question.conventions
        return Theorem(**names, verdict=Verdict.UNDECIDED, start=start, conventions=terms)

    def _theorem(
        self,
        asked: int,
        start: int,
        *,
        proof: dict[str, Any] | None = None,
        upper: str | None = None,
        bound: str | None = None,
        lower_formula: str | None = None,
    ) -> Theorem:
        """Return what is proved from `start` on, with the solver's results back to `asked`."""
        lower = self.lower if self.lower and self.lower.start <= start else None
        tie_free = bool(lower and lower.tie_free_from and lower.tie_free_from <= start)
        claim = subject_json(self.question) if lower or proof else {}
        claim |= {
            "from": start,
            "lower": lower and (lower_formula or lower.formula),
            "upper": upper,
            "tie_free": tie_free,
        }
        claim |= {"strict": True} if proof and self.strict else {}
        certificate = None
        if lower or proof:
            cuts: Cuts | None = {} if proof and "rate" in proof else None
            claim |= {} if cuts is None else {"parameters": {}, "where": []}
            witnesses = lower.witnesses_from(start) if lower else []
            certificate = certificate_text(claim, witnesses, proof, cuts)
            verified(certificate)
        smaller = (self.judged(n, bound) for n in range(asked, start))
        return replace(
            self.outline(start),
            lower=claim["lower"],
            upper=upper,
            tie_free=tie_free or None,
            smaller=tuple(filter(None, smaller)),
            certificate=certificate,
            bound=bound,
        )

    def _reason(self) -> str:
        return " ".join(dict.fromkeys(self.obstacles)) or "Time ran out."

"""Bound every case from above, and reach the largest bound from below."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from proofcheck.kernel.one_n.shapes import MAX_N_UNAVERAGED
from proofcheck.model.named_losses import HAMMING, RANK
from proofcheck.model.question import Question
from proofcheck.model.rule import Case
from proofcheck.progress import Clock
from proofcheck.worstcase.lp.approach import Approach
from proofcheck.worstcase.lp.best_found import BestFound
from proofcheck.worstcase.lp.feasible import require_satisfiable, unsatisfiable
from proofcheck.worstcase.lp.program import Leaf, Program
from proofcheck.worstcase.lp.region import Region, Symmetry
from proofcheck.worstcase.search import climb
from proofcheck.worstcase.votes.branching import Branching, GroupBranching, Proof
from proofcheck.worstcase.votes.groups import search_groups

GROUP_SPLITS = 40  # each tries every cut, so they are slow
GROUPS_FIRST_FROM = 7  # at a smaller n it is quicker to split single labels


@dataclass(frozen=True)
class Solution:
    best: Approach
    best_tie_free: Approach | None
    upper: Fraction | None  # None if time ran out before every case was bounded
    proofs: dict[Case, tuple[Symmetry, Proof]]
    tie_free: bool | None


def default_splits(n: int) -> int:
    """Return about half a minute's worth of splits; a program doubles in size with each label."""
    return 7000 if n <= 5 else 2400 >> (n - 5) if n <= MAX_N_UNAVERAGED else GROUP_SPLITS


def solve(
    question: Question,
    clock: Clock,
    splits: int,
    *,
    reduced: bool = True,
    known: Approach | None = None,
) -> Solution:
    """Bound the worst case. Without `reduced` no symmetry is used, which serves as a check.

    With a witness that is `known`, only a better one is looked for.
    """
    return _Solver(question, clock, reduced).run(splits, known)


class _RecentLeaves:
    """A cache of weights. Neighbouring cases are alike, so one's weights often serve the next."""

    def __init__(self) -> None:
        self._leaves: dict[Hashable, deque[tuple[bool, dict[int, Fraction]]]] = {}

    def remember(self, case: Case, program: Program, leaf: Leaf) -> None:
        places = {name: place for place, name in enumerate(program.constraints)}
        weights = {places[name]: weight for name, weight in leaf.weights.items()}
        recent = self._leaves.setdefault(self._kind(case, program), deque(maxlen=2))
        recent.appendleft((leaf.bound is None, weights))

    def reuse(self, case: Case, program: Program, target: Fraction) -> Leaf | None:
        names = list(program.constraints)
        for is_ray, weights in self._leaves.get(self._kind(case, program), ()):
            named = {names[place]: weight for place, weight in weights.items()}
            if leaf := program.leaf(named, None if is_ray else target):
                return leaf
        return None

    @staticmethod
    def _kind(case: Case, program: Program) -> Hashable:
        return frozenset(case.columns()), len(program.constraints)


class _Solver:
    def __init__(self, question: Question, clock: Clock, reduced: bool) -> None:
        self.question, self.clock = question, clock
        self.averaged = reduced and question.can_average
        self.symmetry: Symmetry = "average" if self.averaged else "none"
        if self.averaged and question.rule.uses_votes and question.loss == HAMMING:
            self.symmetry = "rival"  # a best rival shows on which side of 1/2 each marginal is
        self.cases = sorted(question.cases(reduced=reduced), key=self._priority)
        self.best_found, self.recent = BestFound(), _RecentLeaves()
        self.proofs: dict[Case, tuple[Symmetry, Proof]] = {}
        self.upper: Fraction | None = None  # a readable bound on the cases that were split

    def run(self, splits: int, known: Approach | None) -> Solution:
        best_found = self.best_found
        require_satisfiable(self.question)
        best_found.best = known
        if not known:
            self._find_any_witness()
        for case in self.clock.each(self.cases, f"n = {self.question.n}: bounding cases"):
            self.proofs[case] = self.symmetry, self._bound(case)
        complete = len(self.proofs) == len(self.cases)
        if complete and self.question.rule.uses_votes:
            self._narrow(splits, may_search=not known)
        bounds = [proof.bound for _, proof in self.proofs.values() if proof.bound is not None]
        upper = max([self.upper or Fraction(0), *bounds]) if complete else None
        if not best_found.best:
            raise unsatisfiable(self.question)
        asks_for_ties = not known and not self.question.tolerates_regret
        tie_free = self._is_tie_free() if upper == best_found.lower and asks_for_ties else None
        proofs = self.proofs if complete else {}
        return Solution(best_found.best, best_found.tie_free, upper, proofs, tie_free)

    def _priority(self, case: Case) -> tuple[int, int]:
        """Put cases with few groups first, as they often hold the supremum's simplest witness."""
        return len(case.groups()) if self.averaged else 0, -case.disagreement()

    def _find_any_witness(self) -> None:
        """Find some witness first, so that there is one to show even if time runs out at once."""
        for case in (case for case in self.cases if not case.disagreement()):
            region = Region(self.question, case, self.symmetry)
            if self.question.rule.uses_votes:
                self.best_found.try_votes(region, {})
            elif (program := region.program()).solution[0].bound is not None:
                self.best_found.learn_from(region, program)
            if self.best_found.best:
                return
        if not self.question.rule.uses_votes:
            raise unsatisfiable(self.question)

    def _bound(self, case: Case) -> Leaf:
        region, lower = Region(self.question, case, self.symmetry), self.best_found.lower
        if region.space.compare_maximum(region.objective, lower) <= 0:
            return Leaf(lower, {})
        program = region.program()
        leaf = self.recent.reuse(case, program, lower)
        if not leaf:
            leaf = program.bound(lower)
            self.recent.remember(case, program, leaf)
        if leaf.exceeds(lower):
            self.best_found.learn_from(region, program)
        if region.strict and leaf.exceeds(self.best_found.lower):
            return region.ray_by_strictness() or leaf
        return leaf

    def _cases_above(self, value: Fraction) -> list[Case]:
        bounds = {case: proof.bound for case, (_, proof) in self.proofs.items()}
        return [case for case, bound in bounds.items() if bound is not None and bound > value]

    def _narrow(self, splits: int, *, may_search: bool) -> None:
        """Narrow the gap that the plain relaxation leaves: on groups, and then on single labels."""
        question, best = self.question, self.best_found
        if self.averaged and question.n > MAX_N_UNAVERAGED and may_search:
            above = self._cases_above(best.lower)
            above.sort(key=lambda case: -(self.proofs[case][1].bound or 0))
            search_groups(question, best, self.clock, near=above)
        effort = min(splits, GROUP_SPLITS) if question.n >= GROUPS_FIRST_FROM else 0
        if self.averaged and 0 < len(self._cases_above(best.lower)) <= effort // 2:
            self._split(GroupBranching(best), self.symmetry, effort)
        if question.n <= MAX_N_UNAVERAGED:
            symmetry: Symmetry = "sort" if self.averaged else "none"
            symmetry = "rival" if question.loss == RANK else symmetry
            self._split(Branching(best), symmetry, splits, climbs=min(splits, 2400))

    def _split(
        self, branching: Branching, symmetry: Symmetry, splits: int, climbs: int = 0
    ) -> None:
        """Split the cases that are open, and keep each proof that improves on the one before."""
        task, roots = f"n = {self.question.n}: splitting votes", {}
        for case in self.clock.each(above := self._cases_above(self.best_found.lower), task):
            roots[case] = branching.start(Region(self.question, case, symmetry))
        for _ in self.clock.each(range(splits), task):
            if not branching.step():
                break
        if climbs and branching.ceiling() > self.best_found.lower:
            climb(self.question, self.best_found, self.clock, examples=climbs, seed=0)
        ceiling = branching.ceiling()
        if len(roots) == len(above):
            self.upper = ceiling if self.upper is None else min(self.upper, ceiling)
        for case, root in roots.items():
            proof, before = root.proof(ceiling), self.proofs[case][1].bound
            if proof.bound is None or (before is not None and proof.bound < before):
                self.proofs[case] = symmetry, proof

    def _is_tie_free(self) -> bool | None:
        """Return whether distributions without a tie approach the supremum, or None if unknown."""
        best_found, rule = self.best_found, self.question.rule
        if not rule.uses_votes and self._tie_free_value() < best_found.lower:
            # A region with any point free of ties has such points close to all its others.
            task = f"n = {self.question.n}: looking past ties"
            for case in self.clock.each(self._cases_above(self._tie_free_value()), task):
                if (case.decision, case.choices) not in best_found.always_tied:
                    region = Region(self.question, case, self.symmetry)
                    program, value = region.program(), self._tie_free_value()
                    if program.bound(value).exceeds(value):
                        best_found.learn_from(region, program)
                if self._tie_free_value() == best_found.lower:
                    break
        if self._tie_free_value() == best_found.lower:
            return True
        # With two stages, say, a tie in the first need not show in the output.
        return None if rule.uses_votes or rule.hides_ties or self.clock.cuts else False

    def _tie_free_value(self) -> Fraction:
        found = self.best_found.tie_free
        return found.value if found else Fraction(-1)

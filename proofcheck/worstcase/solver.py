"""Bound every case from above, and reach the largest bound from below."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from proofcheck.kernel.check import MAX_N_UNAVERAGED
from proofcheck.progress import Clock

from .approach import Approach
from .branching import Branching, Proof
from .feasible import require_satisfiable
from .hunt import hunt
from .incumbents import Incumbents
from .problem import Case, Problem
from .program import Leaf, Program
from .region import Region, Symmetry


@dataclass(frozen=True)
class Solution:
    best: Approach
    best_tie_free: Approach | None
    upper: Fraction | None  # None if time ran out before every case was bounded
    proofs: dict[Case, tuple[Symmetry, Proof]]
    tie_free: bool | None


def default_splits(n: int) -> int:
    """About half a minute's work: a program doubles in size with each label."""
    return 2400 >> max(n - 5, 0)


def solve(problem: Problem, clock: Clock, splits: int, *, reduced: bool = True) -> Solution:
    """Without `reduced` no symmetry is used, which is only of use as a check."""
    return _Solver(problem, clock, reduced).run(splits)


class _RecentLeaves:
    """Neighbouring cases have similar programs, so the weights for one often serve the next."""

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
    def __init__(self, problem: Problem, clock: Clock, reduced: bool) -> None:
        self.problem, self.clock = problem, clock
        self.averaged = reduced and problem.rule.symmetric and not problem.rule.ranks
        self.symmetry: Symmetry = "average" if self.averaged else "none"
        self.cases = sorted(problem.cases(reduced=reduced), key=self._priority)
        self.incumbents, self.recent = Incumbents(), _RecentLeaves()
        self.proofs: dict[Case, tuple[Symmetry, Proof]] = {}
        self.upper = Fraction(0)

    def run(self, splits: int) -> Solution:
        incumbents = self.incumbents
        require_satisfiable(self.problem)
        self._find_any_witness()
        for case in self.clock.each(self.cases, f"n = {self.problem.n}: bounding cases"):
            self.proofs[case] = self.symmetry, self._bound(case)
        complete = len(self.proofs) == len(self.cases)
        if complete and self.problem.rule.uses_votes and self.problem.n <= MAX_N_UNAVERAGED:
            self._split_votes(splits)
        bounds = [proof.bound for _, proof in self.proofs.values() if proof.bound is not None]
        upper = max([self.upper, *bounds]) if complete else None
        tie_free = self._is_tie_free() if upper == incumbents.lower else None
        assert incumbents.best is not None
        proofs = self.proofs if complete else {}
        return Solution(incumbents.best, incumbents.tie_free, upper, proofs, tie_free)

    def _priority(self, case: Case) -> tuple[int, int]:
        """Few groups first: they often hold the supremum, and the simplest witness of it."""
        return len(case.groups()) if self.averaged else 0, -case.disagreement()

    def _find_any_witness(self) -> None:
        """So that there is one to show even if time runs out at once."""
        for case in (case for case in self.cases if not case.disagreement()):
            region = Region(self.problem, case, self.symmetry)
            if self.problem.rule.uses_votes:
                self.incumbents.freeze(region, {})
            elif (program := region.program({})).solution[0].bound is not None:
                self.incumbents.learn_from(region, program)
            if self.incumbents.best:
                return

    def _bound(self, case: Case) -> Leaf:
        region, lower = Region(self.problem, case, self.symmetry), self.incumbents.lower
        if region.space.compare_maximum(region.regret, lower) <= 0:
            return Leaf(lower, {})
        program = region.program(region.widest_intervals())
        leaf = self.recent.reuse(case, program, lower)
        if not leaf:
            leaf = program.bound(lower)
            self.recent.remember(case, program, leaf)
        if leaf.exceeds(lower):
            self.incumbents.learn_from(region, program)
        return leaf

    def _cases_above(self, value: Fraction) -> list[Case]:
        bounds = {case: proof.bound for case, (_, proof) in self.proofs.items()}
        return [case for case, bound in bounds.items() if bound is not None and bound > value]

    def _split_votes(self, splits: int) -> None:
        """Where the plain relaxation leaves a gap, give up averaging and split the votes."""
        symmetry: Symmetry = "sort" if self.averaged else "none"
        branching, roots = Branching(self.incumbents), {}
        task = f"n = {self.problem.n}: splitting votes"
        for case in self.clock.each(self._cases_above(self.incumbents.lower), task):
            roots[case] = branching.start(Region(self.problem, case, symmetry))
        for _ in self.clock.each(range(splits), task):
            if not branching.step():
                break
        if splits and branching.ceiling() > self.incumbents.lower:
            hunt(self.problem, self.incumbents, self.clock, examples=splits, seed=0)
        self.upper = branching.ceiling()
        for case, root in roots.items():
            self.proofs[case] = symmetry, root.proof(self.upper)

    def _is_tie_free(self) -> bool | None:
        """Whether distributions without a tie approach the supremum, once that is known."""
        incumbents, rule = self.incumbents, self.problem.rule
        if not rule.uses_votes and self._tie_free_value() < incumbents.lower:
            # A region with any point free of ties has such points close to all its others.
            task = f"n = {self.problem.n}: looking past ties"
            for case in self.clock.each(self._cases_above(self._tie_free_value()), task):
                if case.decision not in incumbents.always_tied:
                    region = Region(self.problem, case, self.symmetry)
                    program, value = region.program({}), self._tie_free_value()
                    if program.bound(value).exceeds(value):
                        incumbents.learn_from(region, program)
                if self._tie_free_value() == incumbents.lower:
                    break
        if self._tie_free_value() == incumbents.lower:
            return True
        # With two stages, a tie in the first need not show in the output.
        return None if rule.uses_votes or rule.two_stages or self.clock.cuts else False

    def _tie_free_value(self) -> Fraction:
        found = self.incumbents.tie_free
        return found.value if found else Fraction(-1)

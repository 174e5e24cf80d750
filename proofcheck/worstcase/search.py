"""`search`: a lower bound on the worst case, found without solving it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from counterexamples import SearchError, shrink
from proofcheck.errors import InputError, LimitError
from proofcheck.model.arithmetic import Number, bound_at, tidy
from proofcheck.model.assumptions import Assumption
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import satisfies
from proofcheck.model.losses import Loss, warn_of_zero_over_zero
from proofcheck.model.outputs import Labelling
from proofcheck.model.rules import RuleLike
from proofcheck.progress import Clock, Progress

from .approach import simplified
from .feasible import require_satisfiable, spread_out
from .hunt import as_independent, hunt
from .incumbents import Incumbents
from .problem import Problem, pose
from .result import WorstCase
from .witness import CLOSENESS, MAX_SHRUNK, Witness, best_rival, simplest, witness_at, witness_of

MAX_N, MAX_N_RANKED, MAX_N_INDEPENDENT = 12, 7, 8
SECONDS = 10


@dataclass(frozen=True)
class SearchBudget:
    seconds: float | None = None
    examples: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.seconds is not None and not 0 <= self.seconds < 10**9:
            raise InputError(f"seconds must be a finite number, at least 0; got {self.seconds}")
        if self.examples is not None and self.examples < 1:
            raise InputError(f"examples must be at least 1; got {self.examples}")


def search(
    rule: RuleLike,
    loss: str | Loss,
    n: int,
    *,
    given: str | Iterable[str | Assumption] = (),
    bound: Number | None = None,
    seconds: float | None = None,
    examples: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> WorstCase:
    """Search for a distribution of large regret. The result's `upper` is None.

    It runs for 10 seconds unless told otherwise. With `examples` and no `seconds`, the seed settles
    the result. `given` may also hold "independent".
    """
    problem = pose_search(rule, loss, n, given)
    claimed = None if bound is None else bound_at(bound, problem.n)
    budget = SearchBudget(seconds, examples, seed)
    return searched(problem, Clock(None, progress), budget, bound=claimed)


def pose_search(
    rule: RuleLike, loss: str | Loss, n: int, given: str | Iterable[str | Assumption]
) -> Problem:
    listed = [given] if isinstance(given, str) else list(given)
    linear = [a for a in listed if not (isinstance(a, str) and tidy(a) == "independent")]
    problem = replace(pose(rule, loss, n, linear, limited=False), independent=linear != listed)
    limit = MAX_N_RANKED if problem.rule.ranks else MAX_N_INDEPENDENT if linear != listed else MAX_N
    if n > limit:
        raise LimitError(f"this search is limited to n <= {limit}; got n = {n}. Try a smaller n")
    warn_of_zero_over_zero(problem.loss, n)
    return problem


def searched(
    problem: Problem, clock: Clock, budget: SearchBudget, bound: Fraction | None = None
) -> WorstCase:
    feasible, incumbents = spread_out(*require_satisfiable(problem)), Incumbents()
    seconds = SECONDS if budget.seconds is None and budget.examples is None else budget.seconds
    climbed = hunt(
        problem, incumbents, clock, examples=budget.examples, seconds=seconds, seed=budget.seed
    )
    witness = _evaluated(problem, climbed) or _evaluated(problem, feasible)
    if witness is None:
        raise InputError(f"the search found no distribution with {' and '.join(problem.assumed)}")
    lower = witness.regret
    if incumbents.best and incumbents.lower > lower - CLOSENESS / 1000:
        found = simplified(incumbents.best)
        lower = best_rival(found)[1]
        witness = witness_of(found, lower, beyond=bound)
    elif witness.distribution != feasible:
        floor = lower - lower * CLOSENESS - CLOSENESS / 1000
        if bound is not None and lower > bound:
            floor = max(floor, bound)
        witness = _tidied(problem, climbed, floor) or witness
        lower = witness.regret
    counterexample = None
    if bound is not None and lower > bound:
        counterexample = witness if problem.independent else simplest(problem, witness, bound)
    return WorstCase(
        rule=problem.rule.name,
        loss=problem.loss.name,
        n=problem.n,
        given=problem.assumed,
        lower=lower,
        upper=None,
        certified=False,
        tie_free=None,
        timed_out=False,
        witness=witness,
        certificate=None,
        bound=bound,
        counterexample=counterexample,
    )


def _evaluated(problem: Problem, table: Distribution) -> Witness | None:
    P = as_independent(table) if problem.independent else table
    return witness_at(problem, P) if satisfies(P, problem.given) else None


def _tidied(problem: Problem, table: Distribution, floor: Fraction) -> Witness | None:
    """Give up a trace of the regret for masses that can be read."""

    def is_above(masses: dict[Labelling, Fraction]) -> bool:
        witness = _evaluated(problem, Distribution(masses))
        return witness is not None and witness.regret > floor

    if len(table.masses) > MAX_SHRUNK:
        return None
    try:
        return _evaluated(problem, Distribution(shrink(table.masses, is_above)))
    except SearchError:  # a rule that draws random numbers need not do the same again
        return None

"""One worst case: solve, then let the kernel and the plain definitions check the answer."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

from proofcheck.errors import InputError, InternalError, OutOfTime
from proofcheck.model.distribution import Distribution
from proofcheck.model.evaluation import predict
from proofcheck.model.question import Question
from proofcheck.progress import Clock

from .certificate import cases_json, claim_json, witness_json, written
from .checked import verified
from .concrete import best_rival, witness_of
from .examples import with_example
from .independent import Corners, obstacle_to_corners
from .lp.approach import simplified
from .ratios import solve_ratio
from .result import WorstCase
from .search import SearchBudget, require_searchable, searched
from .solver import default_splits, solve
from .tracing.replay import ACTS_OTHERWISE, NotTraceable
from .tracing.tracer import trace
from .witness import as_rankings, simplest

FALLBACK_EXAMPLES = 10_000
GRACE = 2.0  # seconds that the kernel may take once the time is up


def certify(
    question: Question,
    clock: Clock,
    *,
    bound: Fraction | None = None,
    splits: int | None = None,
    reduced: bool = True,
) -> WorstCase:
    if splits is not None and splits < 0:
        raise InputError(f"splits must be at least 0; got {splits}")
    question.require_solvable()
    if question.rule.code:
        return certify_own(question, clock, bound)[0]
    question.check_losses()
    return with_example(question, _solved(question, clock, bound, splits, reduced))


def _solved(
    question: Question, clock: Clock, bound: Fraction | None, splits: int | None, reduced: bool
) -> WorstCase:
    if question.independent:
        return _on_independent_labels(question, clock, bound)
    effort = default_splits(question.n) if splits is None else splits
    if not (on_sets := question.on_top_sets()):
        return _by_linear_programs(question, clock, bound, effort, reduced)
    worst = _by_linear_programs(on_sets, clock, bound, effort, reduced)
    counterexample = worst.counterexample and as_rankings(question, worst.counterexample)
    return replace(
        worst, witness=as_rankings(question, worst.witness), counterexample=counterexample
    )


def certify_own(
    question: Question, clock: Clock, bound: Fraction | None
) -> tuple[WorstCase, Question]:
    """Return the result and its question, in which the rule is a tree if it could be traced."""
    if question.independent:
        return _on_independent_labels(question, clock, bound), question
    try:
        # The assumptions do not narrow what an estimate can be, and pruning by them hides ties.
        may_prune = not question.error and question.ties == "counted"
        tree = trace(question if may_prune else replace(question, given=()), clock)
        (traced := replace(question, rule=tree)).require_meaning()
        worst = certify(traced, clock, bound=bound)
        for witness in filter(None, (worst.witness, worst.counterexample)):
            estimate = getattr(witness, "estimate", None)
            seen = estimate if isinstance(estimate, Distribution) else witness.distribution
            if predict(question.rule, seen).output != witness.prediction:
                raise NotTraceable(ACTS_OTHERWISE)
    except NotTraceable as reason:
        return _only_searched(question, clock, bound, f"not traced: {reason}"), question
    return with_example(question, replace(worst, traced=True)), traced


def checked_by_kernel(certificate: str, question: Question, clock: Clock) -> Any:
    """Verify a certificate. Raise `OutOfTime` if that lasts long past the clock's deadline."""

    task = f"n = {question.n}: verifying"

    def hear(done: int, total: int) -> None:
        clock.report(task, done, total)
        if done < total and clock.is_late(GRACE):
            raise OutOfTime.during(task)

    return verified(certificate, hear)


def _by_linear_programs(
    question: Question, clock: Clock, bound: Fraction | None, splits: int, reduced: bool
) -> WorstCase:
    cuts = clock.cuts
    solution = (solve_ratio if question.ratio else solve)(question, clock, splits, reduced=reduced)
    found = solution.best if question.ratio else simplified(solution.best)
    rival, lower = best_rival(found)
    reaching, cases = witness_json(found, rival), cases_json(question, solution.proofs)
    try:
        certificate = written(claim_json(question, lower, solution.upper), reaching, cases)
        _require_verified(certificate, question, clock, solution.tie_free)
    except OutOfTime:  # an upper bound that was not checked is no bound
        clock.cuts += 1
        solution = replace(solution, upper=None, tie_free=None)
        certificate = written(claim_json(question, lower, None), reaching)
        _require_verified(certificate, question, clock, None)

    witness, counterexample = witness_of(found, lower, beyond=bound), None
    if bound is not None and lower > bound:
        start, untied = witness, solution.best_tie_free
        if witness.tied and untied and untied.value > bound:
            untied = simplified(untied)  # a refutation should not rest on a tie if it need not
            start = witness_of(untied, best_rival(untied)[1], beyond=bound)
        counterexample = simplest(question, start, bound)
    return WorstCase(
        **question.names,
        n=question.n,
        lower=lower,
        upper=solution.upper,
        certified=solution.upper is not None,
        tie_free=solution.tie_free,
        timed_out=clock.cuts > cuts,
        witness=witness,
        certificate=certificate,
        bound=bound,
        counterexample=counterexample,
        without_ties=question.ties == "excluded",
    )


def _on_independent_labels(question: Question, clock: Clock, bound: Fraction | None) -> WorstCase:
    if obstacle := obstacle_to_corners(question):
        return _only_searched(question, clock, bound, f"not certified: {obstacle}")
    corners = Corners(question)
    claim = claim_json(question, corners.value, corners.value)
    certificate, witness = written(claim, corners.witness_json()), corners.witness(bound)
    _require_verified(certificate, question, clock, corners.tie_free)
    return WorstCase(
        **question.names,
        n=question.n,
        lower=corners.value,
        upper=corners.value,
        certified=True,
        tie_free=corners.tie_free,
        timed_out=False,
        witness=witness,
        certificate=certificate,
        bound=bound,
        counterexample=witness if bound is not None and corners.value > bound else None,
    )


def _require_verified(
    certificate: str, question: Question, clock: Clock, tie_free: bool | None
) -> None:
    if not checked_by_kernel(certificate, question, clock).witness_is_tie_free and tie_free:
        raise InternalError("the kernel finds a tie in a witness that should have none")


def _only_searched(question: Question, clock: Clock, bound: Fraction | None, why: str) -> WorstCase:
    if question.error or question.ratio:
        raise InputError(f"{question.rule.name} is {why}; and a search takes no error or ratio")
    require_searchable(question)
    budget = SearchBudget(examples=FALLBACK_EXAMPLES)
    found = searched(replace(question, ties="counted"), clock, budget, bound=bound)
    return replace(found, note=f"searched, {why}")

"""The worst case at one n: from the solver, or past its limit from a proof for all n."""

from proofcheck.errors import LimitError
from proofcheck.model.arithmetic import Number, bound_at
from proofcheck.model.assumptions import Given
from proofcheck.model.losses import LossLike
from proofcheck.model.own.running import stopping_users_code
from proofcheck.model.question import Question, pose
from proofcheck.model.rules import RuleLike
from proofcheck.progress import Clock, Progress
from proofcheck.worstcase.result import WorstCase, warn_of_sizes
from proofcheck.worstcase.supremum import certify

from .at_size import at_size
from .obstacles import obstacle_to_any_proof
from .prover import MAX_N, Prover
from .theorem import Theorem


def worst_case(
    rule: RuleLike,
    loss: LossLike,
    n: int,
    *,
    given: Given = (),
    error: str | None = None,
    ratio: bool = False,
    bound: Number | None = None,
    splits: int | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> WorstCase:
    """Return the worst-case regret of a rule on n labels: `worst_case("clr", "subset", 4)`.

    `given` holds assumptions such as "marginal <= 1/2". `bound` is a number or a formula in n to
    judge. `splits` is the effort spent on closing a gap for `clr` and `rpc`. After `timeout`
    seconds the search stops, and the bounds found so far are checked and returned.

    With `error`, such as "marginal:1/10" or "tv:1/10", the rule sees an estimate that is so far
    off. With `ratio` the bounds are on the risk over the least risk.

    The rule may be your own function. If it cannot be traced, the result is a searched lower bound.
    Past the solver's limit on n, the result comes from a proof for all n where there is one.
    """
    clock = Clock(timeout, progress)
    with stopping_users_code(timeout):
        question = pose(rule, loss, n, given, error, ratio)
        claimed = None if bound is None else bound_at(bound, question.n)
        require_answerable(question)
        if question.n > question.max_n:
            worst = at_size(theorem_for(question, clock), question.n, claimed)
        else:
            worst = certify(question, clock, bound=claimed, splits=splits)
    warn_of_sizes([worst])
    return worst


def require_answerable(question: Question) -> None:
    if question.n <= question.max_n or obstacle_to_any_proof(question) or question.independent:
        question.require_solvable()
    if question.n > MAX_N:
        raise LimitError(f"a witness is limited to n <= {MAX_N:,}; `prove` gives the formula")


def theorem_for(question: Question, clock: Clock) -> Theorem:
    """Return what can be proved for all large n, with a lower bound at the question's n."""
    theorem = Prover(question, clock).supremum(2)
    if not theorem.lower or theorem.start > question.n:
        raise LimitError(
            f"the solver is limited to n <= {question.max_n} for {question.rule.name}, and "
            f"there is no proof for larger n. {theorem.reason or ''}".strip()
        )
    return theorem

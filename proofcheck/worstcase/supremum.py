"""`worst_case`: solve, then let the kernel and the plain definitions check the answer."""

import re
import warnings
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from proofcheck import kernel
from proofcheck.errors import InputError, InternalError
from proofcheck.model.arithmetic import STRICT, Formula, Number, exact, named_values
from proofcheck.model.assumptions import Assumption
from proofcheck.model.losses import Loss, SetLoss, is_typed
from proofcheck.model.rules import Optimal, Rule
from proofcheck.progress import Clock, Progress
from proofcheck.verdicts import Verdict

from .approach import simplified
from .certificate import certificate_text
from .problem import Problem, pose
from .solver import default_splits, solve
from .witness import Witness, best_rival, witness_of


@dataclass(frozen=True)
class WorstCase:
    """lower <= the supremum of the regret <= upper, over all distributions and tie-breaks.

    `tie_free` is True if distributions without a tie approach the supremum, False if they do not,
    and None if that is not established. `certificate` is JSON text that `verify` accepts.
    """

    rule: str
    loss: str
    n: int
    given: tuple[str, ...]
    lower: Fraction
    upper: Fraction | None
    certified: bool
    tie_free: bool | None
    timed_out: bool
    witness: Witness = field(repr=False)
    certificate: str = field(repr=False)
    bound: Fraction | None = None

    @property
    def verdict(self) -> Verdict | None:
        """On the claim that the regret never exceeds `bound`, if one was given."""
        if self.bound is None:
            return None
        if self.lower > self.bound:
            return Verdict.REFUTED
        holds = self.upper is not None and self.upper <= self.bound
        return Verdict.VERIFIED if holds else Verdict.UNDECIDED

    def to_json(self) -> dict[str, Any]:
        judged = {} if self.bound is None else {"bound": str(self.bound), "verdict": self.verdict}
        return {
            "n": self.n,
            "lower": str(self.lower),
            "upper": None if self.upper is None else str(self.upper),
            "certified": self.certified,
            "tie_free": self.tie_free,
            "timed_out": self.timed_out,
            "witness": self.witness.to_json(),
            **judged,
        }


def file_stem(worst: WorstCase) -> str:
    """A name for its files that differs whenever the problem does."""
    words = [worst.rule, worst.loss, *worst.given]
    stem = re.sub("[^a-z0-9]+", "-", "-".join(words)).strip("-")
    if stem != "-".join(words):
        stem = f"{stem[:60]}-{zlib.crc32(repr(words).encode()):08x}"
    return f"{stem}-n{worst.n}"


def worst_case(
    rule: str | Rule,
    loss: str | Loss,
    n: int,
    *,
    given: str | Iterable[str | Assumption] = (),
    bound: Number | None = None,
    splits: int | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> WorstCase:
    """The worst-case regret of a rule on n labels: `worst_case("clr", "subset", 4)`.

    `given` holds assumptions such as "marginal <= 1/2". `bound` is a number or a formula in n to
    judge. `splits` is the effort spent on closing a gap for `clr` and `rpc`. After `timeout`
    seconds the search stops, and the bounds found so far are checked and returned.
    """
    problem = pose(rule, loss, n, given)
    claimed = None if bound is None else bound_at(bound, problem.n)
    return certify(problem, Clock(timeout, progress), bound=claimed, splits=splits)


def bound_at(bound: Number, n: int) -> Fraction:
    """The value of a number, or of a formula in n."""
    if isinstance(bound, str) and re.search("[a-z]", bound.lower()):
        return Fraction(Formula.parse(bound, ["n"]).evaluate({"n": n}, STRICT))
    return exact(bound)


def certify(
    problem: Problem,
    clock: Clock,
    *,
    bound: Fraction | None = None,
    splits: int | None = None,
    reduced: bool = True,
) -> WorstCase:
    if splits is not None and splits < 0:
        raise InputError(f"splits must be at least 0; got {splits}")
    _warn_of_zero_over_zero(problem)
    effort = default_splits(problem.n) if splits is None else splits
    cuts = clock.cuts
    solution = solve(problem, clock, effort, reduced=reduced)
    found = simplified(solution.best)
    rival, lower = best_rival(found)
    certificate = certificate_text(problem, solution, found, rival, lower)
    try:
        verified = kernel.verify(certificate, partial(clock.report, f"n = {problem.n}: verifying"))
    except kernel.Rejected as error:
        raise InternalError(f"the kernel rejects the solver's certificate: {error}") from error
    if solution.tie_free and not verified.witness_is_tie_free:
        raise InternalError("the kernel finds a tie in a witness that should have none")

    shown, value, untied = found, lower, solution.best_tie_free
    if bound is not None and not found.tie_free and untied and untied.value > bound:
        shown = simplified(untied)  # a refutation should not rest on a tie if it need not
        value = best_rival(shown)[1]
    return WorstCase(
        rule=problem.rule.name,
        loss=problem.loss.name,
        n=problem.n,
        given=verified.claim.given,
        lower=verified.claim.lower,
        upper=verified.claim.upper,
        certified=verified.claim.upper is not None,
        tie_free=solution.tie_free,
        timed_out=clock.cuts > cuts,
        witness=witness_of(shown, value, beyond=bound),
        certificate=certificate,
        bound=bound,
    )


def _warn_of_zero_over_zero(problem: Problem) -> None:
    losses = [problem.loss, *([problem.rule.loss] if isinstance(problem.rule, Optimal) else [])]
    for loss in dict.fromkeys(losses):
        found = (
            loss.zero_over_zero(problem.n) if isinstance(loss, SetLoss) and is_typed(loss) else []
        )
        if found:
            others = f" and at {len(found) - 1} other counts" if len(found) > 1 else ""
            message = f"{loss.name} meets 0/0, taken as 0, at {named_values(found[0])}{others}"
            warnings.warn(message, stacklevel=4)

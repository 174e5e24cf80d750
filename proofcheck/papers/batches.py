"""Checking many claims, in this process or in several."""

from collections.abc import Iterator, Sequence
from functools import partial

from proofcheck.checking import Claim, Result
from proofcheck.jobs.runner import saying_how_to_resume
from proofcheck.jobs.workers import Workers
from proofcheck.model.own.running import stopping_users_code
from proofcheck.progress import Clock

from .index import find


def outcomes(
    claims: Sequence[Claim],
    workers: Workers,
    clock: Clock,
    *,
    sizes: Sequence[int] | None = None,
    coq: bool = False,
) -> Iterator[Result | Exception]:
    """Yield each claim's result in order, or its error, so that one cannot hide the others."""
    if workers.jobs == 1:
        yield from (_outcome(claim, sizes, clock, coq) for claim in claims)
        return
    # A worker finds a built-in claim by its id, since Z3's terms cannot be sent to it.
    subjects = (claim if claim.origin.file else claim.id for claim in claims)
    with saying_how_to_resume(None), workers.started(len(claims)) as call_all:
        yield from call_all(partial(_in_a_worker, x, sizes, clock.quiet(), coq) for x in subjects)


def _in_a_worker(
    subject: Claim | str, sizes: Sequence[int] | None, clock: Clock, coq: bool
) -> Result | Exception:
    with stopping_users_code(clock.seconds_left):
        return _outcome(find(subject) if isinstance(subject, str) else subject, sizes, clock, coq)


def _outcome(
    claim: Claim, sizes: Sequence[int] | None, clock: Clock, coq: bool
) -> Result | Exception:
    try:
        return claim.check(sizes and claim.nearest(sizes), clock, coq=coq)
    except Exception as error:
        return error
